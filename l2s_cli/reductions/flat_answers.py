"""The answers of the learners without search: a value, a class or a candidate. Their text is VW's."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats import vw_layouts
from l2s_cli.formats.labels import Labels
from l2s_cli.native import Byte, Vector
from l2s_cli.reductions.answers import Answers, Kind, Label, Scores, by_decision
from l2s_cli.reductions.probabilities import candidate_probabilities, class_probabilities

if TYPE_CHECKING:
    from l2s_cli.metrics.metric import Metric


class Values(Answers):
    """Regression and binary classification. `loss` is the name of the loss function."""

    kind = Kind.VALUE

    def __init__(self, loss: str) -> None:
        self.loss = loss

    def prediction(self, batch: Batch, visit: Visit, label: Label) -> float:
        return visit.prediction

    def predictions(self, batch: Batch, label: Label) -> list[Any]:
        return list(batch.visits.array()["prediction"].tolist())

    def scores(self, batch: Batch, label: Label) -> list[list[Scores]]:
        return [[{1: score}] for score in batch.visits.array()["score"].tolist()]

    def probabilities(self, batch: Batch, label: Label) -> list[list[Scores]]:
        """Of the classes −1 and 1."""
        if self.loss != "logistic":
            return super().probabilities(batch, label)
        leanings = np.tanh(batch.visits.array()["score"] / 2).tolist()
        return [[{-1: (1 - leaning) / 2, 1: (1 + leaning) / 2}] for leaning in leanings]

    def metric(self) -> "Metric":
        from l2s_cli.metrics.values import Errors, Signs

        return Signs() if self.loss in ("logistic", "hinge") else Errors()

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        vw_layouts.write_values(batch, False, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        vw_layouts.write_values(batch, True, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        return f"{visit.label:.4f}" if visit.labelled else "unknown", f"{visit.prediction:.4f}"


class _Choices(Answers):
    """One choice an example, with a score for each that was on offer."""

    def prediction(self, batch: Batch, visit: Visit, label: Label) -> Any:
        return label(int(visit.prediction))

    def predictions(self, batch: Batch, label: Label) -> list[Any]:
        return list(map(label, self.predicted_labels(batch).tolist()))

    def predicted_labels(self, batch: Batch) -> NDArray[np.integer]:
        return np.asarray(batch.visits.array()["prediction"], np.int64)

    def scores(self, batch: Batch, label: Label) -> list[list[Scores]]:
        return self._by_label(batch, label, batch.scores.array()["value"])

    def _by_label(self, batch: Batch, label: Label, values: NDArray[Any]) -> list[list[Scores]]:
        return by_decision(batch, list(map(label, batch.scores.array()["action"].tolist())), values)

    def _normalised(self, batch: Batch, label: Label, shares: NDArray[Any]) -> list[list[Scores]]:
        """Each example's shares, scaled to sum to 1 in double precision."""
        grouped = self._by_label(batch, label, shares)
        for (of_example,) in filter(None, grouped):
            total = sum(of_example.values())
            for choice in of_example:
                of_example[choice] /= total
        return grouped


class CheapestClasses(_Choices):
    """Cost-sensitive multiclass. A score is an estimated cost, so the lowest wins."""

    kind = Kind.CLASS
    labels: Labels

    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    def labels_of_actions(self) -> range:
        return range(1, self.labels.count + 1)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        vw_layouts.write_classes(batch, self.labels, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        vw_layouts.write_class_scores(batch, vw_layouts.values_of(batch), self.labels, False, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        return "known" if visit.labelled else "unknown", self._name(visit, int(visit.prediction))

    def _name(self, visit: Visit, action: int) -> str:
        if self.labels.named:
            return self.labels.names()[action - 1] if action <= self.labels.count else "other"
        return str(self.labels.written(action, visit.first_line().zero_based))


class Classes(CheapestClasses):
    """One against all. The highest score wins, and scores have been through the `link`.

    `shows` is what `write` gives in place of the class: "scores" or "probabilities".
    """

    def __init__(self, labels: Labels, loss: str, link: str, shows: str | None) -> None:
        super().__init__(labels)
        self.loss, self.link, self.shows = loss, link, shows

    def probabilities(self, batch: Batch, label: Label) -> list[list[Scores]]:
        if self.loss != "logistic":
            return super().probabilities(batch, label)
        if self.link == "identity" or self.shows == "probabilities":
            sigmoids = class_probabilities(batch)
            return self._normalised(batch, label, sigmoids.array())
        linked = batch.scores.array()["value"].astype(float)
        return self._normalised(batch, label, linked + 1 if self.link == "glf1" else linked)

    def metric(self) -> "Metric":
        from l2s_cli.metrics.accuracy import ClassAccuracy

        return ClassAccuracy(self.labels)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        if self.shows is None:
            super().write(batch, out)
        else:
            values = class_probabilities(batch) if self.shows == "probabilities" else vw_layouts.values_of(batch)
            vw_layouts.write_class_scores(batch, values, self.labels, False, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        vw_layouts.write_class_scores(batch, vw_layouts.values_of(batch), self.labels, True, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        label = self._name(visit, int(visit.label)) if visit.labelled else "unknown"
        return label, self._name(visit, int(visit.prediction))


class Candidates(_Choices):
    """Label-dependent features. `shows` is what `write` gives for the winner: "csoaa_rank" or "probabilities"."""

    kind = Kind.CANDIDATE

    def __init__(self, loss: str, shows: str | None) -> None:
        self.loss, self.shows = loss, shows

    def probabilities(self, batch: Batch, label: Label) -> list[list[Scores]]:
        if self.loss != "logistic":
            return super().probabilities(batch, label)
        sigmoids = candidate_probabilities(batch)
        return self._normalised(batch, label, sigmoids.array())

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        if self.shows == "probabilities":
            vw_layouts.write_candidate_values(batch, candidate_probabilities(batch), out)
        elif self.shows == "csoaa_rank":
            vw_layouts.write_rankings(batch, out)
        else:
            vw_layouts.write_candidates(batch, False, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        vw_layouts.write_candidates(batch, True, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        return "known" if visit.labelled else "unknown", str(int(visit.prediction))
