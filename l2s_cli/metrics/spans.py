"""Precision, recall and F1 of exact spans, by the rules of conlleval and seqeval.

Those rules read IOB1, IOB2, BIOES and BILOU alike: a span opens at B, S or U, and wherever a tag cannot continue
the one before it.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import MISSING
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.accuracy import Accuracy
from l2s_cli.metrics.answers import Answers, Numbers, answers
from l2s_cli.metrics.confusion import Confusion, f1_by_name
from l2s_cli.metrics.metric import Metric, f1_scores
from l2s_cli.metrics.sketch import Mark, Sketch, Structure, words_of

SPAN_TAG = re.compile(r"([BIESLU])(?:-(.*))?")
_UNTYPED = "_"


class _Scheme:
    """Tables by action, from 0, which is outside any span. Type 0 is that of the outside."""

    def __init__(self, tags: list[str]) -> None:
        matches = [SPAN_TAG.fullmatch(tag) for tag in ["O", *tags]]
        parts = [(match[1], match[2] or _UNTYPED) if match else ("O", "") for match in matches]
        self.type_names, self.type = np.unique([kind for _, kind in parts], return_inverse=True)
        self.opens = np.array([prefix in "BSU" for prefix, _ in parts])
        self.closes = np.array([prefix in "ELSU" for prefix, _ in parts])

    def spans(self, actions: Numbers, opens_example: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The first token, the last token and the type of each span."""
        kind = self.type[actions]
        breaks = opens_example | self.opens[actions] | np.roll(self.closes[actions], 1) | (kind != np.roll(kind, 1))
        first, last = np.flatnonzero(breaks & (kind > 0)), np.flatnonzero(np.roll(breaks, -1) & (kind > 0))
        return first, last, kind[first]

    def count(self, types: Numbers) -> Counter[str]:
        return +Counter(dict(zip(self.type_names.tolist(), np.bincount(types).tolist())))


class Spans(Metric):
    """Numbered labels are VW's: 1 is outside, an even one begins a span, and the next continues it."""

    headline = "f1"
    confusion: Confusion

    def __init__(self, labels: Labels, tag_of: Callable[[str], str] | None = None) -> None:
        """`tag_of` gives the span tag in a label's name, if the name holds more than that."""
        self.labels, self.tag_of = labels, tag_of or (str if labels.named else tag_of_number)
        self.confusion = Confusion(labels.all_names)
        self.correct, self.predicted, self.gold = Counter[str](), Counter[str](), Counter[str]()

    def _spans(self, given: Answers) -> tuple[_Scheme, list[tuple[Numbers, Numbers, Numbers]]]:
        """The gold and the predicted spans. A token without a label is outside both."""
        scheme = _Scheme([self.tag_of(name) for name in self.labels.all_names()])
        sides = (np.where(given.gold != MISSING, side, 0)[:, 0] for side in (given.gold, given.predicted))
        return scheme, [scheme.spans(actions, given.opens) for actions in sides]

    def add(self, batch: Batch) -> None:
        given = answers(batch)
        self.confusion.add(given.gold[given.gold != MISSING], given.predicted[given.gold != MISSING])
        scheme, ((first, last, kind), (found_first, found_last, found_kind)) = self._spans(given)
        _, gold, found = np.intersect1d(first, found_first, assume_unique=True, return_indices=True)
        matched = gold[(last[gold] == found_last[found]) & (kind[gold] == found_kind[found])]
        self.correct += scheme.count(kind[matched])
        self.predicted += scheme.count(found_kind)
        self.gold += scheme.count(kind)

    def results(self) -> dict[str, Any]:
        return f1_scores(self.correct.total(), self.predicted.total(), self.gold.total()) | {
            "accuracy": self.confusion.accuracy(),
            "spans": self.gold.total(),
            "tokens": self.confusion.total(),
            "types": f1_by_name(self.correct, self.predicted, self.gold),
        }

    def sketch(self, batch: Batch, visit: Visit) -> Sketch:
        scheme, sides = self._spans(answers(batch, only=visit))
        marks = (
            list(map(Mark, first.tolist(), last.tolist(), scheme.type_names[kind].tolist()))
            for first, last, kind in sides
        )
        return Sketch(words_of(visit), *map(Structure, marks))


def tag_of_number(name: str) -> str:
    number = int(name)
    return "O" if number < 2 else f"{'BI'[number % 2]}-{number - number % 2}"


def tagging_metric(labels: Labels) -> Metric:
    """Spans if the labels are span tags, such as O and B-PER; otherwise accuracy."""
    tags = [name for name in labels.names() if name != "O"]
    typed = any("-" in tag for tag in tags)
    return Spans(labels) if typed and all(map(SPAN_TAG.fullmatch, tags)) else Accuracy(labels)
