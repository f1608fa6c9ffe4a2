"""What a model holds, as JSON values."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from l2s_cli.errors import OptionError
from l2s_cli.formats.template_names import AFTER, BEFORE, TemplateNames
from l2s_cli.formats.templates import Templated
from l2s_cli.formats.vw_names import FeatureNames
from l2s_cli.formats.vw_text import VwText
from l2s_cli.reductions.learner import END
from l2s_cli.runtime.dataset import AnySource, Dataset
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.stage import Stage
from l2s_cli.scorers import Scorer
from l2s_cli.sdk.tagger import Tagger
from l2s_cli.search.answers import Structures

TOP = 5
UNNAMED = "only the features of VW text and of a tagger's templates have names"


def _tagger(stage: Stage) -> Tagger | None:
    task = stage.answers.task if isinstance(stage.answers, Structures) else None
    return task if isinstance(task, Tagger) else None


def has_names(stage: Stage) -> bool:
    return isinstance(stage.format, VwText) or (isinstance(stage.format, Templated) and _tagger(stage) is not None)


def feature_names(stage: Stage) -> FeatureNames | TemplateNames:
    """What names the features of a stage that has started and `has_names`, once it has been shown the data."""
    if isinstance(stage.format, VwText):
        return FeatureNames(stage.format)
    tagger = _tagger(stage)
    assert tagger is not None
    assert isinstance(stage.format, Templated)
    actions = [BEFORE, *tagger.names_of_actions()]
    known = {
        index: f"label@1={AFTER}" if action == END else f"label@-1={actions[action]}"
        for index, action in stage.learner.transition_features().items()
    }
    return TemplateNames(stage.format, known, actions if stage.learner.mixing() else ())


def _load(scorer: Scorer) -> dict[str, Any]:
    """The load is the chance, in percent, that a new feature collides with one already there."""
    keys = scorer.weights().keys
    features = len(np.unique(keys))
    load = 100 * features / (scorer.key_mask + 1)
    return {"classes": scorer.classes, "features": features, "weights": len(keys), "load": load}


def _transitions(stage: Stage, tagger: Tagger) -> list[dict[str, Any]]:
    """The weight of each allowed pair of neighbouring labels that has one, the likeliest first."""
    scorer, names = stage.learner.scorers()[0], [BEFORE, *tagger.names_of_actions()]
    previous = {index & scorer.key_mask: action for index, action in stage.learner.transition_features().items()}
    weights, sign, found = scorer.weights(), -1 if stage.learner.scores_are_costs else 1, []
    cells = np.isin(weights.keys, list(previous))
    for index, of_class, value in zip(*(column[cells].tolist() for column in weights)):
        first, second = (of_class + 1, 0) if previous[index] == END else (previous[index], of_class + 1)
        if tagger.follows is None or tagger.follows[first, second]:
            found.append({"from": names[first], "to": names[second] if second else AFTER, "weight": sign * value})
    return sorted(found, key=lambda transition: -transition["weight"])


def _total_weights(scorer: Scorer, shared: Mapping[int, int], twins: Mapping[int, int]) -> tuple[Any, Any, Any]:
    """Keys, classes and what each feature adds to each class's score, where several weights may make that up."""
    keys, classes, values = scorer.weights()
    cells = [np.arange(len(keys)), *(np.flatnonzero(classes == other) for other in shared.values())]
    classes = np.concatenate([classes, *(np.full(len(some), one) for one, some in zip(shared, cells[1:]))])
    keys, values = keys[np.concatenate(cells)], values[np.concatenate(cells)]
    masked = {one & scorer.key_mask: other & scorer.key_mask for one, other in twins.items()}
    has_twin = np.isin(keys, list(masked))
    keys[has_twin] = [masked[one] for one in keys[has_twin].tolist()]
    pairs, pair_of = np.unique(keys * scorer.classes + classes, return_inverse=True)
    return *np.divmod(pairs, scorer.classes), np.bincount(pair_of, values)


def _strongest(stage: Stage, sources: Sequence[AnySource], count: int) -> dict[str, dict[str, float]]:
    """For each class, the named features that speak most for it. With one class, those that weigh most either way."""
    learned, tagger, scorers, strongest = feature_names(stage), _tagger(stage), stage.learner.scorers(), {}
    for block in Dataset(stage.format, sources, rereads=False):
        learned.learn(block)
    twins = learned.twins if isinstance(learned, TemplateNames) else {}
    labels = tagger.names_of_actions() if tagger else stage.format.labels.names()
    sign = -1 if stage.learner.scores_are_costs else 1
    for number, scorer in enumerate(scorers):
        names = learned.by_key(scorer.key_mask)
        keys, classes, values = _total_weights(scorer, stage.learner.shared_classes(), twins)
        strength = sign * values if scorer.classes > 1 else np.abs(values)
        transitions = [index & scorer.key_mask for index in stage.learner.transition_features()]
        shown = np.flatnonzero(np.isin(keys, list(names)) & ~np.isin(keys, transitions) & (strength > 0))
        shown = shown[np.lexsort((-strength[shown], classes[shown]))]  # By class, the strongest first.
        starts = np.searchsorted(classes[shown], np.arange(1, scorer.classes))
        titles = labels if scorer.classes == len(labels) else range(1, scorer.classes + 1)
        for cells, label in zip(np.split(shown, starts), titles if scorer.classes > 1 else ["all"]):
            title = f"learner {number}: {label}" if len(scorers) > 1 else str(label)
            strongest[title] = {names[int(keys[cell])]: sign * float(values[cell]) for cell in cells[:count]}
    return {title: features for title, features in strongest.items() if features}


def _of_stage(stage: Stage, sources: Sequence[AnySource], top: int) -> dict[str, Any]:
    facts = {
        "options": {name: value for name, value in stage.settings.stored.items() if value not in (None, [], ())},
        "labels": labels.names() if (labels := stage.answers.labels) else [],
        "passes": stage.passes,
        "examples": stage.examples,
        "curve": stage.curve,
        "tables": [_load(scorer) for scorer in stage.learner.scorers()],
    }
    if isinstance(stage.format, Templated):
        facts["templates"] = stage.format.templates
    if tagger := _tagger(stage):
        facts["transitions"] = _transitions(stage, tagger)
    if sources and has_names(stage):
        facts["strongest"] = _strongest(stage, sources, top)
    return facts


def inspect_model(model: Model, sources: Sequence[AnySource] = (), top: int = TOP) -> dict[str, Any]:
    """The facts of a model that has started for prediction: of its last stage, with any others in `earlier_stages`.

    Given data, they include each label's `top` strongest features among those in it.
    """
    if sources and not any(map(has_names, model.stages)):
        raise OptionError(f"{UNNAMED}; leave out the data")
    *earlier, last = (_of_stage(stage, sources, top) for stage in model.stages)
    return last | {"earlier_stages": earlier} if earlier else last
