"""The decoder of spans: a tag for each token, among those that keep the sequence legal."""

import numpy as np
from numpy.typing import NDArray

from l2s_cli.sdk import MISSING, Search, Sentence, Struct, inline, kernel
from l2s_cli.sdk.tag_set import UNLABELLED, TagAction, TagSet, span_errors, span_loss
from l2s_cli.tasks.sequencespan.costs import hamming_cost, span_errors_ahead


class Errors(Struct):
    """The spans got wrong so far."""

    matching: bool  # The span at the last token agrees with a gold one so far.
    missed: int
    wrong: int


@inline
def _cost(tags: TagSet, action: TagAction, gold: NDArray[np.int64], at: int, spans: int, errors: Errors) -> float:
    if not tags.by_spans:
        return float(hamming_cost(action, gold[at], gold[at + 1], gold[at + 2]))
    missed, wrong = span_errors_ahead(errors.matching, action, gold[at], gold[at + 1])
    return span_loss(spans, errors.missed + missed, errors.wrong + wrong)


@inline
def _added_span_loss(code: int, gold: int, spans: int, errors: Errors) -> float:
    before = span_loss(spans, errors.missed, errors.wrong)
    errors.matching, missed, wrong = span_errors(errors.matching, code, gold)
    errors.missed += missed
    errors.wrong += wrong
    return span_loss(spans, errors.missed, errors.wrong) - before


@kernel
def find_spans(search: Search, sentence: Sentence, tags: TagSet) -> None:
    gold, spans = search.scratch(len(sentence) + 2, UNLABELLED), search.scratch(1)
    costs, errors = search.scratch(len(tags.actions), 0.0), search.state(Errors)
    if search.first_run:
        spans[0] = tags.read_gold(sentence, gold)
    for position in search.steps(len(sentence)):
        token, previous = sentence[position], search.action_at(position - 1)
        allowed = tags.allowed(sentence, position, previous)
        known = 0
        if search.needs_reference and token.labelled:
            known = len(allowed)
            for place in range(known):
                costs[place] = _cost(tags, tags.actions[allowed[place]], gold, position, spans[0], errors)
        tags.add_label_features(search, token, previous)
        action = search.predict(token, reference=MISSING, allowed=allowed, costs=costs[:known])
        if tags.by_spans:
            search.loss(_added_span_loss(tags.actions[action].code, gold[position], spans[0], errors))
        else:
            search.loss(token.labelled and tags.actions[action].code != gold[position])
        if tags.looks_ahead and position > 0:  # Only now is the last token's label known.
            search.output(tags.label(0, previous, action))
        if not tags.looks_ahead or position == len(sentence) - 1:
            search.output(tags.label(previous, action, 0))
