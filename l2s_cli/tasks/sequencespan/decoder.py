"""The decoder of spans: a tag for each token, among those that keep the sequence legal."""

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.block import MISSING
from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks._tagger import allowed_at, cross_with_label
from l2s_cli.tasks._transitions import Transitions
from l2s_cli.tasks.sequencespan.costs import (
    CONTINUES,
    FOREIGN,
    UNLABELLED,
    Move,
    hamming_cost,
    kind_of,
    opens,
    span_errors,
    span_errors_ahead,
    span_loss,
)

Numbers = NDArray[np.int64]
MATCHING, MISSED, WRONG = range(3)


class GoldTag(Struct):
    code: int  # As if it continued a span wherever its letter can.
    closes: bool


class Rules(Struct):
    moves: Vector[Move]  # By action; 0 stands before the sentence.
    gold_tags: Vector[GoldTag]  # By label, likewise.
    transitions: Transitions
    templated: bool
    by_spans: bool  # The loss is 1 − F1, not Hamming's.


@kernel
def read_gold(sentence: Sentence, rules: Rules, gold: Numbers, spans: Numbers) -> None:
    """As in conlleval, a tag that cannot continue the span before it opens one."""
    open_kind = 0
    for token in sentence:
        code, closes = FOREIGN if token.labelled else UNLABELLED, True
        if 0 < token.label < len(rules.gold_tags):
            code, closes = rules.gold_tags[token.label].code, rules.gold_tags[token.label].closes
            code = code if kind_of(code) == open_kind else code & ~CONTINUES
        gold[token.index], open_kind = code, 0 if closes else kind_of(code)
        spans[0] += opens(code)


@inline
def _cost(rules: Rules, move: Move, gold: Numbers, at: int, spans: int, state: Numbers) -> float:
    if not rules.by_spans:
        return float(hamming_cost(move, gold[at], gold[at + 1], gold[at + 2]))
    missed, wrong = span_errors_ahead(state[MATCHING] != 0, move, gold[at], gold[at + 1])
    return span_loss(spans, state[MISSED] + missed, state[WRONG] + wrong)


@inline
def _added_span_loss(code: int, gold: int, spans: int, state: Numbers) -> float:
    before = span_loss(spans, state[MISSED], state[WRONG])
    matching, missed, wrong = span_errors(state[MATCHING] != 0, code, gold)
    state[MATCHING], state[MISSED], state[WRONG] = matching, state[MISSED] + missed, state[WRONG] + wrong
    return span_loss(spans, state[MISSED], state[WRONG]) - before


@kernel
def find_spans(search: Search, sentence: Sentence, rules: Rules) -> None:
    gold, spans = search.scratch(len(sentence) + 2, UNLABELLED), search.scratch(1)
    costs, state = search.scratch(len(rules.moves), 0.0), search.array(3)
    if search.first_run:
        read_gold(sentence, rules, gold, spans)
    for position in search.steps(len(sentence)):
        token, previous = sentence[position], search.action_at(position - 1)
        allowed = allowed_at(rules.transitions, sentence, position, previous)
        known = len(allowed) if search.needs_reference and token.labelled else 0
        for place in range(known):
            costs[place] = _cost(rules, rules.moves[allowed[place]], gold, position, spans[0], state)
        if rules.templated:
            cross_with_label(search, token, previous)
        move = rules.moves[search.predict(token, reference=MISSING, allowed=allowed, costs=costs[:known])]
        if rules.by_spans:
            search.loss(_added_span_loss(move.code, gold[position], spans[0], state))
        else:
            search.loss(token.labelled and move.code != gold[position])
        search.output(move.touching if kind_of(move.code) == kind_of(rules.moves[previous].code) else move.alone)
