"""The share of labels that are right: of tokens, or of whole examples."""

from typing import Any

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import MISSING
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.answers import answers
from l2s_cli.metrics.confusion import Confusion, name_of
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.sketch import Mark, Sketch, Structure, words_of


class Accuracy(Metric):
    """For a task with one output a token. Tokens without a label are left out."""

    headline = "accuracy"
    confusion: Confusion

    def __init__(self, labels: Labels, unit: str = "tokens") -> None:
        self.confusion, self.unit = Confusion(labels.all_names), unit

    def add(self, batch: Batch) -> None:
        gold, predicted, _ = answers(batch)
        self.confusion.add(gold[gold != MISSING], predicted[gold != MISSING])

    def results(self) -> dict[str, Any]:
        confusion = self.confusion
        scores = {"accuracy": confusion.accuracy(), "macro_f1": confusion.macro_f1()}
        return scores | {self.unit: confusion.total(), "labels": confusion.by_label()}

    def sketch(self, batch: Batch, visit: Visit) -> Sketch | None:
        names, (gold, predicted, _) = self.confusion.names(), answers(batch, only=visit)
        known = [at for at in range(len(gold)) if gold[at, 0] != MISSING]
        sides = ([Mark(at, at, name_of(names, side[at, 0])) for at in known] for side in (gold, predicted))
        return Sketch(words_of(visit)[: len(gold)], *map(Structure, sides))


class ClassAccuracy(Accuracy):
    """For a learner with one class an example."""

    def add(self, batch: Batch) -> None:
        visits = batch.visits.array()
        self.confusion.add(visits["label"][visits["labelled"]], visits["prediction"][visits["labelled"]])

    def results(self) -> dict[str, Any]:
        return {name: value for name, value in super().results().items() if name != self.unit}

    def sketch(self, batch: Batch, visit: Visit) -> None:
        return None
