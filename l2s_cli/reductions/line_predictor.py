"""Scoring one line, as regression and one-against-all both do."""

import math

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.vectors import NO_LINE, FeaturePipeline, gather
from l2s_cli.formats.labels import Labels
from l2s_cli.native import Float32, Struct, Vector, inline, kernel
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.scorers import Inputs, Scorer, Targets, sigmoid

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


class LinePredictor(Struct):
    """A scorer with what it needs to score a line and to learn from it."""

    scorer: Scorer
    targets: Targets
    pipeline: FeaturePipeline
    link: int
    inputs: Inputs
    next_inputs: Inputs
    has_next: bool  # Whether `next_inputs` hold the next visit's features. Each run of a batch starts by clearing it.
    scores: Vector[Float32]
    class_weights: Vector[ClassWeight]

    def __init__(self, settings: Settings, scorer: Scorer, targets: Targets, pipeline: FeaturePipeline) -> None:
        super().__init__(scorer=scorer, targets=targets, pipeline=pipeline, inputs=Inputs(), next_inputs=Inputs())
        self.link = _LINKS[LinkOptions(settings).link]

    def weigh(self, given: tuple[str, ...], labels: Labels | None, zero_is_negative: bool = False) -> None:
        for label, factor in _class_weights(given, labels).items():
            self.class_weights.add().set(label=-1 if zero_is_negative and label == 0 else label, factor=factor)

    @kernel
    def _gather(self, visit: Visit, inputs: Inputs) -> None:
        inputs.features.resize(0)
        gather(self.pipeline, visit.block, visit.example().first, NO_LINE, inputs.features)

    @inline
    def _prepare(self, batch: Batch, learns: bool) -> None:
        """Take up the current visit's features, and gather the next one's if the update can prepare them."""
        if self.has_next:
            self.scorer.finish_preparing()
            self.inputs, self.next_inputs = self.next_inputs, self.inputs
        else:
            self._gather(batch[batch.done], self.inputs)
            self.scorer.prepare(self.inputs, 0, len(self.inputs.features), learns)
        self.has_next = learns and self.scorer.can_prepare_ahead() and batch.done + 1 < len(batch.visits)
        if self.has_next:
            self._gather(batch[batch.done + 1], self.next_inputs)
            self.scorer.prepare_ahead(self.next_inputs)

    @inline
    def learn(self, importance: float) -> None:
        """Fit the targets that have been aimed at, for the line that was scored last."""
        self.scorer.fit(self.inputs, self.targets)
        self.scorer.end_example(importance)

    @inline
    def score(self, batch: Batch, label: float) -> None:
        """Fill `scores` for the current visit's one line, and begin its record."""
        visit = batch[batch.done]
        line = visit.first_line()
        self._prepare(batch, visit.learn and line.labelled)
        features = self.inputs.features
        self.scores.zeros(self.scorer.width)
        self.scorer.add_scores(self.inputs, 0, len(features), self.scores, 0)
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
