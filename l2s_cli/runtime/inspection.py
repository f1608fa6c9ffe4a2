"""What a model holds, as JSON values."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.reductions.flat_costs import CandidateCosts, ListedCosts
from l2s_cli.reductions.regression import Regression
from l2s_cli.runtime.model import Model
from l2s_cli.scorers.linear.weights import Weights
from l2s_cli.search.learner import SearchLearner
from l2s_cli.search.task_learner import TaskLearner

NamesByKey = Callable[[int], Mapping[int, str]]  # Given a table's mask.


def _tables(model: Model) -> list[Weights]:
    if isinstance(model.learner, TaskLearner):
        return model.learner.tables()
    assert isinstance(model.learner, FlatLearner)
    return [model.learner.regressor.weights]


def _contents(weights: Weights) -> tuple[Any, Any]:
    """The keys in use, and for each a row with a weight for each class, pending regularisation applied."""
    keys, rows = weights.in_use()
    stored = rows.reshape(-1, weights.stride())[:, : weights.classes]
    return keys, np.sign(stored) * np.maximum(np.abs(stored) - weights.threshold, 0) * weights.shrinkage


def _load(weights: Weights) -> dict[str, Any]:
    """The load is the chance, in percent, that a new feature collides with one already there."""
    keys, values = _contents(weights)
    return {
        "classes": weights.classes,
        "features": len(keys),
        "weights": int(np.count_nonzero(values)),
        "load": 100 * len(keys) / (weights.mask + 1),
    }


def overview(model: Model) -> dict[str, Any]:
    """Of a model that has started for prediction."""
    unlabelled = isinstance(model.learner, Regression | CandidateCosts)
    return {
        "options": {name: value for name, value in model.settings.stored.items() if value not in (None, [], ())},
        "labels": [] if unlabelled else model.learner.format.labels.names(),
        "passes": model.last.passes,
        "examples": model.last.examples,
        "curve": model.last.curve,
        "tables": [_load(weights) for weights in _tables(model)],
    }


def strongest_features(model: Model, names_by_key: NamesByKey, count: int) -> dict[str, dict[str, float]]:
    """For each class, the named features that speak most for it. With one class, those that weigh most either way."""
    tables, labels, strongest = _tables(model), model.learner.format.labels, {}
    sign = -1 if isinstance(model.learner, SearchLearner | ListedCosts | CandidateCosts) else 1  # These learn costs.
    for number, weights in enumerate(tables):
        names, (keys, values) = names_by_key(weights.mask), _contents(weights)
        named = np.isin(keys, list(names))
        keys, values = keys[named], sign * values[named]
        classes = labels.names() if weights.classes == labels.count else range(1, weights.classes + 1)
        for column, label in zip(values.T, classes if weights.classes > 1 else ["all"]):
            strength = column if weights.classes > 1 else np.abs(column)
            rows = [row for row in np.argsort(-strength, kind="stable")[:count] if strength[row] > 0]
            title = f"learner {number}: {label}" if len(tables) > 1 else str(label)
            strongest[title] = {names[int(keys[row])]: float(column[row]) for row in rows}
    return {title: features for title, features in strongest.items() if features}
