"""One real-valued prediction an example: regression and binary classification."""

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.vectors import NO_LINE, Features, Recipe, gather
from l2s_cli.formats import vw_labels
from l2s_cli.formats.vw_layouts import write_values
from l2s_cli.linear.losses import sigmoid
from l2s_cli.linear.regressor import Regressor, UpdateOptions, update_one
from l2s_cli.linear.weights import add_scores
from l2s_cli.native import Byte, Float32, Struct, Vector, entry, kernel
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.reductions.flat import FlatLearner

IDENTITY, LOGISTIC, GLF1 = range(3)
_LINKS = {"identity": IDENTITY, "logistic": LOGISTIC, "glf1": GLF1}
_LABEL_KINDS = {"logistic": vw_labels.PROBABILITY, "hinge": vw_labels.MARGIN}


class LinkOptions(Section):
    title = "Output"
    link = Option(
        "identity",
        "Pass predictions through a function: logistic gives 0 to 1, glf1 gives -1 to 1.",
        choices=list(_LINKS),
        saved=Saved.DEFAULT,
    )


class Scorer(Struct):
    """A regressor with what it needs to score a line."""

    regressor: Regressor
    recipe: Recipe
    link: int
    features: Features
    scores: Vector[Float32]

    def __init__(self, settings: Settings, regressor: Regressor, recipe: Recipe) -> None:
        super().__init__(regressor=regressor, recipe=recipe, features=Features())
        self.link = _LINKS[LinkOptions(settings).link]

    @kernel
    def score(self, visit: Visit) -> None:
        """Fill `features` and `scores` for a visit's one line, and begin its record."""
        features, weights, line = self.features, self.regressor.weights, visit.first_line()
        features.resize(0)
        gather(self.recipe, visit.block, visit.lines().first, NO_LINE, features)
        weights.locate(features, 0, len(features), visit.learn and line.labelled)
        self.scores.zeros(weights.width)
        add_scores(weights, features, 0, len(features), self.scores, 0)
        visit.labelled, visit.weight, visit.features = line.labelled, line.weight, len(features)

    @kernel
    def linked(self, prediction: float) -> float:
        if self.link == IDENTITY:
            return prediction
        return sigmoid(prediction) if self.link == LOGISTIC else 2 * sigmoid(prediction) - 1


@entry
def _regress(scorer: Scorer, batch: Batch) -> None:
    regressor = scorer.regressor
    for visit in batch:
        line = visit.first_line()
        scorer.score(visit)
        visit.label, visit.score = line.label, scorer.scores[0] + line.base
        if visit.learn and line.labelled:
            regressor.aim(0, visit.score, line.label, line.weight)
        prediction = regressor.clip(visit.score)
        visit.prediction = scorer.linked(prediction)
        if line.labelled:
            visit.loss = line.weight * regressor.loss.value(prediction, visit.label)
            if visit.learn:
                update_one(regressor, scorer.features, 0, len(scorer.features))
                regressor.time += line.weight


class Regression(FlatLearner):
    title = "regression"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, _LABEL_KINDS.get(UpdateOptions(settings).loss_function, vw_labels.REAL))

    def build(self) -> None:
        self.scorer = Scorer(self.settings, self.regressor, self.recipe)

    def process(self, batch: Batch) -> None:
        _regress(self.scorer, batch)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_values(batch, False, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        write_values(batch, True, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        return f"{visit.label:.4f}" if visit.labelled else "unknown", f"{visit.prediction:.4f}"
