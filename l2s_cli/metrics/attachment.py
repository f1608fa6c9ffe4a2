"""Attachment scores as the official UD scorer gives them: punctuation counts, and relations' subtypes do not."""

from typing import Any

import numpy as np

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import MISSING
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.answers import Numbers, answers
from l2s_cli.metrics.confusion import Confusion, f1_by_name, name_of
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.percentages import percent
from l2s_cli.metrics.sketch import Mark, Sketch, Structure, words_of

HEAD, RELATION = range(2)


class Attachment(Metric):
    """For a task that outputs each token's head, 0 for the root, and its relation."""

    headline = "las"
    confusion: Confusion

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.confusion = Confusion(self._relations)
        self.attached = Confusion(self._relations)  # Of the tokens whose head is right.

    def _relations(self) -> list[str]:
        return [name.partition(":")[0] for name in self.labels.all_names()]

    def add(self, batch: Batch) -> None:
        gold, predicted, _ = answers(batch, width=2)
        for confusion, counted in (
            (self.confusion, gold[:, HEAD] != MISSING),
            (self.attached, gold[:, HEAD] == predicted[:, HEAD]),
        ):
            confusion.add(gold[counted, RELATION], predicted[counted, RELATION])

    def results(self) -> dict[str, Any]:
        tokens, (_, predicted, gold) = self.confusion.total(), self.confusion.margins()
        correct, _, _ = self.attached.margins()
        return {
            "uas": percent(self.attached.total(), tokens),
            "las": percent(correct.total(), tokens),
            "tokens": tokens,
            "relations": f1_by_name(correct, predicted, gold),
        }

    def sketch(self, batch: Batch, visit: Visit) -> Sketch:
        names, (gold, predicted, _) = self._relations(), answers(batch, width=2, only=visit)

        def tree(side: Numbers) -> Structure:
            known = np.flatnonzero(gold[:, HEAD] != MISSING).tolist()
            return Structure(
                arcs=[Mark(int(side[at, HEAD]) - 1, at, name_of(names, side[at, RELATION])) for at in known]
            )

        return Sketch(words_of(visit), tree(gold), tree(predicted))
