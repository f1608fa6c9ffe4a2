"""Precision, recall and F1 of exact spans, by the rules of conlleval and seqeval.

Those rules read all schemes alike: a span opens at B or at a tag for one token, and wherever a tag cannot continue the
one before it.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import MISSING
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.span_tags import CLOSING, CONTINUING, OUTSIDE, Notation, Tag
from l2s_cli.metrics.accuracy import Accuracy
from l2s_cli.metrics.answers import Answers, Numbers, answers
from l2s_cli.metrics.confusion import Confusion, f1_by_name
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.percentages import f1_scores
from l2s_cli.metrics.sketch import Mark, Sketch, Structure, words_of
from l2s_cli.metrics.span_errors import Span, SpanErrors

_UNTYPED = "_"
_NO_SPAN = Tag(OUTSIDE, "")


class TagTable:
    """What each label's tag says, by label from 0, which is outside any span. Type 0 is that of the outside."""

    def __init__(self, tags: Sequence[Tag]) -> None:
        tags = [_NO_SPAN, *tags]
        kinds = ["" if tag.letter == OUTSIDE else tag.kind or _UNTYPED for tag in tags]
        self.type_names, self.type = np.unique(kinds, return_inverse=True)
        self.opens = np.array([tag.letter not in CONTINUING for tag in tags])
        self.closes = np.array([tag.letter in CLOSING for tag in tags])

    def spans(self, actions: Numbers, opens_example: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The first token, the last token and the type of each span."""
        kind = self.type[actions]
        breaks = opens_example | self.opens[actions] | np.roll(self.closes[actions], 1) | (kind != np.roll(kind, 1))
        first, last = np.flatnonzero(breaks & (kind > 0)), np.flatnonzero(np.roll(breaks, -1) & (kind > 0))
        return first, last, kind[first]

    def as_set(self, first: Numbers, last: Numbers, types: Numbers) -> set[Span]:
        return set(zip(first.tolist(), (last + 1).tolist(), self.type_names[types].tolist()))

    def count(self, types: Numbers) -> Counter[str]:
        return +Counter(dict(zip(self.type_names.tolist(), np.bincount(types).tolist())))


class Spans(Metric):
    """Numbered labels are VW's: 1 is outside, an even one begins a span, and the next continues it."""

    headline = "f1"
    confusion: Confusion

    def __init__(self, labels: Labels) -> None:
        self.labels, self.notation = labels, Notation(labels)
        self.confusion, self.errors = Confusion(labels.all_names), SpanErrors()
        self.correct, self.predicted, self.gold = Counter[str](), Counter[str](), Counter[str]()

    def _spans(self, given: Answers) -> tuple[TagTable, list[tuple[Numbers, Numbers, Numbers]]]:
        """The gold and the predicted spans. A token without a label is outside both."""
        table = TagTable([self.notation.read(name) or _NO_SPAN for name in self.labels.all_names()])
        sides = (np.where(given.gold != MISSING, side, 0)[:, 0] for side in (given.gold, given.predicted))
        return table, [table.spans(actions, given.opens) for actions in sides]

    def _refuse_bad_tags(self, batch: Batch, gold: Numbers) -> None:
        names = self.labels.all_names()
        unseen = np.unique(gold[gold > self.labels.count]).tolist()
        bad = [label for label in unseen if self.notation.read(names[label - 1]) is None]
        if not bad:
            return
        for visit in batch.visits:
            example = visit.example()
            for line in map(visit.block.lines.__getitem__, range(example.first, example.stop)):
                if line.action in bad:
                    raise DataError.at(visit.block.source, line.number, self.notation.fault(names[line.action - 1]))

    def add(self, batch: Batch) -> None:
        given = answers(batch)
        self._refuse_bad_tags(batch, given.gold)
        self.confusion.add(given.gold[given.gold != MISSING], given.predicted[given.gold != MISSING])
        table, ((first, last, kind), (found_first, found_last, found_kind)) = self._spans(given)
        _, gold, found = np.intersect1d(first, found_first, assume_unique=True, return_indices=True)
        matched = gold[(last[gold] == found_last[found]) & (kind[gold] == found_kind[found])]
        self.correct += table.count(kind[matched])
        self.predicted += table.count(found_kind)
        self.gold += table.count(kind)
        # Tags cannot overlap, so a span that is right touches no wrong one.
        right = np.isin(found_first, first[matched])
        self.errors.add(
            table.as_set(*(np.delete(part, matched) for part in (first, last, kind))),
            table.as_set(found_first[~right], found_last[~right], found_kind[~right]),
        )

    def results(self) -> dict[str, Any]:
        return f1_scores(self.correct.total(), self.predicted.total(), self.gold.total()) | {
            "accuracy": self.confusion.accuracy(),
            "spans": self.gold.total(),
            "tokens": self.confusion.total(),
            "types": f1_by_name(self.correct, self.predicted, self.gold),
            **self.errors.results(),
        }

    def sketch(self, batch: Batch, visit: Visit) -> Sketch:
        table, sides = self._spans(answers(batch, only=visit))
        marks = (
            list(map(Mark, first.tolist(), last.tolist(), table.type_names[kind].tolist()))
            for first, last, kind in sides
        )
        return Sketch(words_of(visit), *map(Structure, marks))


def tagging_metric(labels: Labels) -> Metric:
    """Spans if the labels are span tags, such as O and B-PER; otherwise accuracy."""
    if not labels.named or labels.parts > 1:
        return Accuracy(labels)
    notation = Notation(labels)
    are_spans = notation.has_lettered_types() and all(map(notation.read, labels.names()))
    return Spans(labels) if are_spans else Accuracy(labels)
