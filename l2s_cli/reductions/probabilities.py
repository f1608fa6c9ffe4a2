"""Probabilities from scores, as VW makes them: the sigmoids of an example's scores, scaled to sum to 1."""

import math

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.native import Float32, Struct, Vector, entry, inline, kernel
from l2s_cli.scorers import sigmoid

_CLASSES, _CANDIDATES = 1.0, -1.0  # The best class has the highest score, and the best candidate the lowest.
_STEEPEST = 50.0


@inline
def _odds(batch: Batch, at: int, sign: float) -> float:
    return sigmoid(max(sign * batch.scores[at].value, -_STEEPEST))


@kernel
def _normalise_one(batch: Batch, visit: Visit, sign: float, values: Vector[Float32]) -> None:
    """Fill the visit's range of `values`, which run beside the batch's scores."""
    values.resize(len(batch.scores))
    total = 0.0
    for at in range(visit.first_score, visit.stop_score):
        values[at] = _odds(batch, at, sign)
        total += values[at]
    for at in range(visit.first_score, visit.stop_score):
        values[at] /= total


@entry
def _normalise(batch: Batch, sign: float, values: Vector[Float32]) -> None:
    for visit in batch.visits:
        _normalise_one(batch, visit, sign, values)


def _probabilities(batch: Batch, sign: float) -> Vector[Float32]:
    values = Vector[float](Float32)
    _normalise(batch, sign, values)
    return values


def class_probabilities(batch: Batch) -> Vector[Float32]:
    return _probabilities(batch, _CLASSES)


def candidate_probabilities(batch: Batch) -> Vector[Float32]:
    return _probabilities(batch, _CANDIDATES)


class LogLoss(Struct):
    """The weighted mean of −ln p(right answer), over the labelled examples of a run."""

    total: float
    weight: float
    scratch: Vector[Float32]

    def __init__(self) -> None:
        super().__init__()
        self.on_other_threads: list[LogLoss] = []

    def for_another_thread(self) -> "LogLoss":
        """One for another thread, whose examples count here too."""
        self.on_other_threads.append(other := LogLoss())
        return other

    def add_classes(self, batch: Batch, first: int) -> None:
        _add(self, batch, first, _CLASSES)

    def add_candidates(self, batch: Batch, first: int) -> None:
        _add(self, batch, first, _CANDIDATES)

    def average(self) -> float | None:
        weight = sum(one.weight for one in (self, *self.on_other_threads))
        return sum(one.total for one in (self, *self.on_other_threads)) / weight if weight else None


@kernel
def _right_class(batch: Batch, visit: Visit) -> int:
    for at in range(visit.first_score, visit.stop_score):
        if batch.scores[at].action == visit.label:
            return at
    return -1


@kernel
def _right_candidate(visit: Visit) -> int:
    """The first of the cheapest."""
    right, least, block = -1, UNKNOWN_COST, visit.block
    for at in range(visit.first_score, visit.stop_score):
        line = block.lines[visit.example().stop - (visit.stop_score - at)]
        if line.labelled and block.costs[line.first_cost].cost < least:
            right, least = at, block.costs[line.first_cost].cost
    return right


@entry
def _add(loss: LogLoss, batch: Batch, first: int, sign: float) -> None:
    """Count the visits from `first` that are done."""
    for position in range(first, batch.done):
        visit = batch[position]
        right = _right_class(batch, visit) if sign == _CLASSES else _right_candidate(visit)
        if visit.labelled and right >= 0:
            _normalise_one(batch, visit, sign, loss.scratch)
            loss.total -= visit.weight * math.log(loss.scratch[right])
            loss.weight += visit.weight
