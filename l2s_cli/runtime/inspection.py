"""What a model holds, as JSON values."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from l2s_cli.runtime.model import Model
from l2s_cli.scorers import Scorer

NamesByKey = Callable[[int], Mapping[int, str]]  # Given a scorer's `key_mask`.


def _load(scorer: Scorer) -> dict[str, Any]:
    """The load is the chance, in percent, that a new feature collides with one already there."""
    keys = scorer.weights().keys
    features = len(np.unique(keys))
    load = 100 * features / (scorer.key_mask + 1)
    return {"classes": scorer.classes, "features": features, "weights": len(keys), "load": load}


def overview(model: Model) -> dict[str, Any]:
    """Of a model that has started for prediction."""
    return {
        "options": {name: value for name, value in model.settings.stored.items() if value not in (None, [], ())},
        "labels": labels.names() if (labels := model.answers.labels) else [],
        "passes": model.last.passes,
        "examples": model.last.examples,
        "curve": model.last.curve,
        "tables": [_load(scorer) for scorer in model.learner.scorers()],
    }


def strongest_features(model: Model, names_by_key: NamesByKey, count: int) -> dict[str, dict[str, float]]:
    """For each class, the named features that speak most for it. With one class, those that weigh most either way."""
    scorers, labels, strongest = model.learner.scorers(), model.format.labels, {}
    sign = -1 if model.learner.scores_are_costs else 1
    for number, scorer in enumerate(scorers):
        names, (keys, classes, values) = names_by_key(scorer.key_mask), scorer.weights()
        strength = sign * values if scorer.classes > 1 else np.abs(values)
        shown = np.flatnonzero(np.isin(keys, list(names)) & (strength > 0))
        shown = shown[np.lexsort((-strength[shown], classes[shown]))]  # By class, the strongest first.
        starts = np.searchsorted(classes[shown], np.arange(1, scorer.classes))
        titles = labels.names() if scorer.classes == labels.count else range(1, scorer.classes + 1)
        for cells, label in zip(np.split(shown, starts), titles if scorer.classes > 1 else ["all"]):
            title = f"learner {number}: {label}" if len(scorers) > 1 else str(label)
            strongest[title] = {names[int(keys[cell])]: sign * float(values[cell]) for cell in cells[:count]}
    return {title: features for title, features in strongest.items() if features}
