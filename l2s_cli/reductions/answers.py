"""Typed answers: what a learner has left in a batch, as values, scores, probabilities or text.

The writers, the metrics, `--ratio` and Python all read answers here, so none of them knows a learner's class.
"""

import abc
import enum
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.labels import Labels
from l2s_cli.native import Byte, Vector

if TYPE_CHECKING:
    from l2s_cli.metrics.metric import Metric

Label = Callable[[int], Any]  # Gives the caller's own value for the number of a label.
Scores = dict[Any, float]
NOT_LABELS = "--ratio needs a multiclass model, or a tagger that outputs one label a token"


class Kind(enum.Enum):
    """What one example's answer is."""

    VALUE = enum.auto()  # A number.
    CLASS = enum.auto()  # One of the labels.
    CANDIDATE = enum.auto()  # One of the example's own lines.
    STRUCTURE = enum.auto()  # Whatever a task makes of its outputs.


class Answers(abc.ABC):
    """Reads batches that have run. Scores, probabilities and confidences need a batch that kept its scores.

    A method that returns a list has an entry for each visit. One that the learner cannot serve raises `OptionError`.
    """

    kind: Kind
    labels: Labels | None = None

    @abc.abstractmethod
    def prediction(self, batch: Batch, visit: Visit, label: Label) -> Any: ...

    @abc.abstractmethod
    def predictions(self, batch: Batch, label: Label) -> list[Any]: ...

    @abc.abstractmethod
    def scores(self, batch: Batch, label: Label) -> list[list[Scores]]:
        """For each decision, the score of each choice, as `-r` gives it. Without search there is one decision."""

    def probabilities(self, batch: Batch, label: Label) -> list[list[Scores]]:
        """For each decision, the probability of each choice."""
        raise OptionError("probabilities need a logistic --loss_function, a search task or --structured crf")

    def confidences(self, batch: Batch) -> list[list[float]]:
        """For each decision, the probability of the choice that was made."""
        raise OptionError("--search_confidence needs a task that is trained by search or as a CRF")

    def ranking(self, batch: Batch, label: Label) -> list[list[tuple[Any, float]]]:
        """The best few predictions with their scores, best first, for the batch that ran last."""
        raise OptionError("predict_best needs a search_task")

    def labels_of_actions(self) -> Sequence[int]:
        """The label that each action gives. A batch's `offsets` favour some actions over others."""
        raise OptionError(NOT_LABELS)

    def predicted_labels(self, batch: Batch) -> NDArray[np.integer]:
        """The numbers of all the labels that were predicted."""
        raise OptionError(NOT_LABELS)

    def metric(self) -> "Metric | None":
        """A fresh scorer of these answers. With none, only the loss judges them."""
        return None

    @abc.abstractmethod
    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        """Append the predictions as text."""

    @abc.abstractmethod
    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        """Append the scores as text."""

    @abc.abstractmethod
    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        """The label and the prediction, for the progress table."""


def by_decision(
    batch: Batch, keys: Sequence[Any], values: NDArray[Any], merge: Callable[[float, float], float] = max
) -> list[list[Scores]]:
    """Group a key and a value for each of the batch's scores, by visit and then by decision.

    Where a decision has a key twice, `merge` joins the values.
    """
    decisions, numbers = batch.scores.array()["decision"].tolist(), values.tolist()
    grouped = []
    for first, stop in batch.visits.array()[["first_score", "stop_score"]].tolist():
        of_visit: list[Scores] = []
        for at in range(first, stop):
            if at == first or decisions[at] != decisions[at - 1]:
                of_visit.append({})
            scores, key = of_visit[-1], keys[at]
            scores[key] = merge(scores[key], numbers[at]) if key in scores else numbers[at]
        grouped.append(of_visit)
    return grouped
