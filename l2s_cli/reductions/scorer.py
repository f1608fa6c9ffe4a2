"""Scoring one line with a regressor, as regression and one-against-all both do."""

import math

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.vectors import NO_LINE, Features, Recipe, gather
from l2s_cli.formats.labels import Labels
from l2s_cli.native import Float32, Struct, Vector, inline, kernel
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.scorers.linear.losses import sigmoid
from l2s_cli.scorers.linear.regressor import Regressor
from l2s_cli.scorers.linear.weights import add_scores

IDENTITY, LOGISTIC, GLF1 = range(3)
_LINKS = {"identity": IDENTITY, "logistic": LOGISTIC, "glf1": GLF1}


class LinkOptions(Section):
    title = "Output"
    link = Option(
        "identity",
        "Pass predictions through a function: logistic gives 0 to 1, glf1 gives -1 to 1.",
        choices=list(_LINKS),
        saved=Saved.DEFAULT,
    )
    binary = Option(False, "Predict -1 or 1, and report the rate of errors.", saved=Saved.DEFAULT)
    scores = Option(
        False,
        "With --oaa, predict a score for each class.",
        saved=Saved.DEFAULT,
        only=lambda options: not options.asks_for("probabilities"),
    )
    probabilities = Option(
        False,
        "Predict a probability for each class or candidate. Best with logistic loss.",
        saved=Saved.DEFAULT,
        only=lambda options: not options.asks_for("scores", "csoaa_rank"),
    )
    csoaa_rank = Option(
        False,
        "Predict all candidates in order, the cheapest first.",
        saved=Saved.DEFAULT,
        only=lambda options: not options.asks_for("probabilities"),
    )

    def asks_for(self, *names: str) -> bool:
        """Whether this run turns on one of these outputs, which then replaces the one that the model holds."""
        return any(self.settings.given.get(name) for name in names)

    def one_of(self, *names: str) -> str | None:
        """Which of these ways to predict is on. One that is given replaces one that the model holds."""
        on = [name for name in names if getattr(self, name)]
        given = [name for name in on if self.given(name)]
        if len(given) > 1:
            raise OptionError(f"--{given[0]} and --{given[1]} are different outputs; give one")
        return next(iter(given or on), None)


class ImportanceOptions(Section):
    title = "Learner"
    classweight = Option[tuple[str, ...]](
        (), "Multiply the importance of the examples with these labels.", metavar="LABEL:X,…"
    )


class ClassWeight(Struct):
    label: Float32  # Among several classes, the action.
    factor: Float32


def _class_weights(given: tuple[str, ...], labels: Labels | None) -> dict[float, float]:
    """Parse --classweight, for real labels or for classes."""
    actions = {name: action for action, name in enumerate(labels.names(), 1)} if labels else {}
    if labels and not labels.named and labels.base != 1:
        actions["0"] = labels.count
    factors: dict[float, float] = {}
    for pair in ",".join(given).split(",") if given else ():
        name, _, factor = pair.rpartition(":")
        try:
            factors[actions[name] if labels else float(name)] = float(factor)
            fits = 0 <= float(factor) < math.inf
        except (KeyError, ValueError):
            fits = False
        if not fits:
            raise OptionError(f"--classweight takes a label of the data, a colon and a weight; not '{pair}'")
    return factors


class Scorer(Struct):
    """A regressor with what it needs to score a line."""

    regressor: Regressor
    recipe: Recipe
    link: int
    features: Features
    next_features: Features
    is_ahead: bool  # Those are ready. Each run of a batch starts by clearing this.
    scores: Vector[Float32]
    class_weights: Vector[ClassWeight]

    def __init__(self, settings: Settings, regressor: Regressor, recipe: Recipe) -> None:
        super().__init__(regressor=regressor, recipe=recipe, features=Features(), next_features=Features())
        self.link = _LINKS[LinkOptions(settings).link]

    def weigh(self, given: tuple[str, ...], labels: Labels | None, zero_is_negative: bool = False) -> None:
        for label, factor in _class_weights(given, labels).items():
            self.class_weights.add().set(label=-1 if zero_is_negative and label == 0 else label, factor=factor)

    @kernel
    def _gather(self, visit: Visit, features: Features) -> None:
        features.resize(0)
        gather(self.recipe, visit.block, visit.lines().first, NO_LINE, features)

    @inline
    def _locate(self, batch: Batch, learns: bool) -> None:
        """Take up the current visit's features, and gather the next one's if the update can fetch them."""
        coming = self.regressor.coming
        if self.is_ahead:
            coming.arrive()
            self.features, self.next_features = self.next_features, self.features
        else:
            self._gather(batch[batch.done], self.features)
            self.regressor.weights.locate(self.features, 0, len(self.features), learns)
        self.is_ahead = learns and coming.can_follow(batch)
        if self.is_ahead:
            self._gather(batch[batch.done + 1], self.next_features)
            coming.expect(self.next_features)

    @kernel
    def score(self, batch: Batch, label: float) -> None:
        """Fill `features` and `scores` for the current visit's one line, and begin its record."""
        visit = batch[batch.done]
        line = visit.first_line()
        self._locate(batch, visit.learn and line.labelled)
        features, weights = self.features, self.regressor.weights
        self.scores.zeros(weights.width)
        add_scores(weights, features, 0, len(features), self.scores, 0)
        visit.labelled, visit.weight, visit.features = line.labelled, line.weight, len(features)
        visit.label = label
        for one in self.class_weights:
            if one.label == label and line.labelled:
                visit.weight = line.weight * one.factor

    @kernel
    def linked(self, prediction: float) -> float:
        if self.link == IDENTITY:
            return prediction
        return sigmoid(prediction) if self.link == LOGISTIC else 2 * sigmoid(prediction) - 1
