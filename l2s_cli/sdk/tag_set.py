"""A tagger's actions as its decoder and the chain models see them: what each means, and which may follow which.

Each action and each gold label has a code, which is the same in every scheme of span tags. It packs the label's
other columns, its type, and whether it continues a span. A plain label is coded as a span of one token.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.batch import Batch
from l2s_cli.formats.template_sets import CROSSED_NAMESPACE
from l2s_cli.native import Struct, Vector, entry, inline, kernel
from l2s_cli.sdk.transitions import Transitions
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence, Token

UNLABELLED = -1
CONTINUES = 1
KIND = (1 << 32) - 2  # The bits of a code that hold the type.
UNSEEN = KIND  # The code of a label that training never saw.
GOES_ON, ENDS, UNSAID = range(3)  # What an action says of its span after this token.


def code_of(others: int, kind: Any, continues: bool) -> Any:
    """Type 0 is outside any span. `kind` may be an array of types."""
    return others << 32 | kind << 1 | continues


@inline
def kind_of(code: int) -> int:
    return code & KIND


@inline
def opens(code: int) -> bool:
    return code != UNLABELLED and kind_of(code) != 0 and code & CONTINUES == 0


@inline
def span_errors(matching: bool, code: int, gold: int) -> tuple[bool, int, int]:
    """Compare one more token with the gold. `matching` says that the last token's span agrees with a gold one so far.

    Returns the same for this token, and how many spans it shows to be missed and to be wrong.
    """
    if gold == UNLABELLED:
        return False, 0, 0
    broken = matching and (code ^ gold) & CONTINUES != 0
    found = opens(code) and opens(gold) and kind_of(code) == kind_of(gold)
    matching = found or (matching and code & gold & CONTINUES != 0)
    return matching, int(broken) + int(opens(gold) and not found), int(broken) + int(opens(code) and not found)


@inline
def span_loss(spans: int, missed: int, wrong: int) -> float:
    """1 − F1, where with G gold spans, m of them missed and w wrong ones predicted, F1 = 2(G − m) / (2G − m + w)."""
    return (missed + wrong) / max(2 * spans - missed + wrong, 1)


class TagAction(Struct):
    code: int
    ending: int  # GOES_ON, ENDS or UNSAID.
    alone: int  # The label that it is written as.
    touching: int  # The same beside a token of its own type, which IOB1 and IOE1 write otherwise.


class GoldTag(Struct):
    code: int  # As if it continued a span wherever its letter can.
    closes: bool


class TagSet(Struct):
    """Only read once made, so threads share it."""

    actions: Vector[TagAction]  # Action 0 stands beyond both ends of the sentence.
    gold_tags: Vector[GoldTag]  # By label.
    transitions: Transitions  # Set only if `constrained`.
    constrained: bool
    templated: bool  # Tokens have features of templates that start with `label+`.
    by_spans: bool  # The loss is 1 − F1, not Hamming's.
    looks_ahead: bool  # `touching` is about the next token, not the last.

    @classmethod
    def of_labels(cls, count: int) -> "TagSet":
        """An action for each label. Python only."""
        tags, labels = cls(), np.arange(count + 1)
        tags.actions.renew(count + 1)
        tags.gold_tags.renew(count + 1)
        actions, gold = tags.actions.array(), tags.gold_tags.array()
        actions["code"] = gold["code"] = code_of(0, labels, False)
        actions["alone"] = actions["touching"] = labels
        actions["ending"], gold["closes"] = ENDS, True
        return tags

    @inline
    def label(self, before: int, action: int, after: int) -> int:
        """The label that an action is written as, between two others."""
        own, neighbour = self.actions[action], self.actions[after if self.looks_ahead else before]
        return own.touching if kind_of(own.code) == kind_of(neighbour.code) else own.alone

    @inline
    def allowed(self, sentence: Sentence, position: int, previous: int) -> NDArray[np.int32]:
        """The actions that may follow the previous one and still let the sentence be finished."""
        allowed = self.transitions.after(previous, len(sentence) - position - 1)
        if not len(allowed):
            sentence[position].reject(
                "no sequence of labels as long as this sentence is allowed; allow more transitions"
            )
        return allowed

    @inline
    def add_label_features(self, search: Search, token: Token, previous: int) -> None:
        """Give the next decision the features of the templates that start with `label+`."""
        if self.templated:
            search.token_features(token, previous, CROSSED_NAMESPACE)

    @kernel
    def read_gold(self, sentence: Sentence, gold: NDArray[np.int64]) -> int:
        """Fill in each token's code, and count the spans. As in conlleval, a tag that can continue none opens one."""
        open_kind, spans = 0, 0
        for token in sentence:
            code, closes = UNSEEN if token.labelled else UNLABELLED, True
            if 0 < token.label < len(self.gold_tags):
                code, closes = self.gold_tags[token.label].code, self.gold_tags[token.label].closes
                if kind_of(code) != open_kind:
                    code &= ~CONTINUES
            gold[token.index], open_kind = code, 0 if closes else kind_of(code)
            spans += opens(code)
        return spans


@entry
def label_scores(tags: TagSet, batch: Batch, taken: Vector[int], labels: Vector[int]) -> None:
    """For each of the batch's scores, find the label that its action would be written as between the actions taken."""
    labels.zeros(len(batch.scores))
    for visit in batch.visits:
        taken.zeros(visit.example().stop - visit.example().first + 2)  # From before the first token to after the last.
        for at in range(visit.first_score, visit.stop_score):
            if batch.scores[at].taken:
                taken[batch.scores[at].decision + 1] = batch.scores[at].action
        for at in range(visit.first_score, visit.stop_score):
            token, action = batch.scores[at].decision, batch.scores[at].action
            labels[at] = tags.label(taken[token], action, taken[token + 2]) or tags.actions[action].alone
