"""Scores for one number an example: its error, or whether its sign is right."""

from typing import Any

import numpy as np

from l2s_cli.features.batch import Batch
from l2s_cli.metrics.confusion import Confusion
from l2s_cli.metrics.metric import Metric


class Errors(Metric):
    """Root mean squared and mean absolute error, weighted as the examples are."""

    def __init__(self) -> None:
        self.weight = self.squared = self.absolute = 0.0

    def add(self, batch: Batch) -> None:
        visits = batch.visits.array()
        weight, error = visits["weight"] * visits["labelled"], np.abs(visits["prediction"] - visits["label"])
        self.weight += float(weight.sum())
        self.squared += float(weight @ error**2)
        self.absolute += float(weight @ error)

    def results(self) -> dict[str, Any]:
        return {"rmse": (self.squared / self.weight) ** 0.5, "mae": self.absolute / self.weight}


class Signs(Metric):
    """Binary classification: the class is 1 where the score, before any link, is above 0."""

    confusion: Confusion

    def __init__(self) -> None:
        self.confusion = Confusion(lambda: ["-1", "1"])

    def add(self, batch: Batch) -> None:
        visits = batch.visits.array()
        self.confusion.add(*(1 + (visits[side][visits["labelled"]] > 0) for side in ("label", "score")))

    def results(self) -> dict[str, Any]:
        return {"accuracy": self.confusion.accuracy(), "labels": self.confusion.by_label()}
