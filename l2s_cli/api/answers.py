"""What a learner left in a batch, as Python values."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.api.labels import Spellings
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.reductions.flat_costs import CandidateCosts
from l2s_cli.reductions.learner import Learner
from l2s_cli.reductions.regression import Regression
from l2s_cli.search.task_learner import TaskLearner

Scores = dict[Any, float]


def softmax(scores: Scores, sharpness: float) -> Scores:
    values = np.fromiter(scores.values(), float) * sharpness
    shares = np.exp(values - values.max())
    return dict(zip(scores, (shares / shares.sum()).tolist()))


class Answers:
    """`of(batch, visit)` is a visit's prediction. It is chosen once, for the sake of callers with one example."""

    def __init__(self, learner: Learner, spellings: Spellings) -> None:
        self.learner, self._spellings = learner, spellings
        has_classes = not isinstance(learner, Regression | CandidateCosts)
        self.classes = spellings.classes(learner.labels) if has_classes else []
        self._labels = dict(enumerate(self.classes, 1))
        self.of: Callable[[Batch, Visit], Any] = self._class
        if isinstance(learner, TaskLearner):
            self.of = self._structure
        elif isinstance(learner, Regression):
            self.of = self._value

    def of_all(self, batch: Batch) -> list[Any]:
        """Each visit's prediction, read a column at a time."""
        visits = batch.visits.array()
        if isinstance(self.learner, TaskLearner):
            outputs, ranges = batch.outputs.array().tolist(), visits[["first_output", "stop_output"]].tolist()
            return [self.structure(outputs[first:stop]) for first, stop in ranges]
        if isinstance(self.learner, Regression):
            return list(visits["prediction"].tolist())
        return list(map(self.label, visits["prediction"].astype(int).tolist()))

    def label(self, action: int) -> Any:
        return self._labels.get(action, action)

    def _value(self, batch: Batch, visit: Visit) -> float:
        return visit.prediction

    def _class(self, batch: Batch, visit: Visit) -> Any:
        return self.label(int(visit.prediction))

    def _structure(self, batch: Batch, visit: Visit) -> Any:
        return self.structure(batch.outputs.array()[visit.first_output : visit.stop_output].tolist())

    def structure(self, outputs: list[int]) -> Any:
        assert isinstance(self.learner, TaskLearner)
        return self.learner.task.answer(outputs, self.label)

    @functools.cached_property
    def _actions(self) -> dict[int, Any]:
        """The names that `-r` gives to actions. One that has none goes by its number."""
        if not isinstance(self.learner, TaskLearner):
            return self._labels
        task = self.learner.task
        if task.action_names is not None:
            return dict(enumerate(self._spellings.classes(task.action_names), 1))
        return self._labels if list(task.actions()) == [len(self.classes)] else {}

    def scores(self, batch: Batch, visit: Visit) -> list[Scores]:
        """For each decision, the score of each action."""
        kept: NDArray[Any] = batch.scores.array()[visit.first_score : visit.stop_score]
        return [
            {self._actions.get(action, action): value for _, action, value in scores}
            for _, scores in itertools.groupby(kept[["decision", "action", "value"]].tolist(), lambda one: one[0])
        ]
