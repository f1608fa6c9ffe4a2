"""One real-valued prediction an example: regression and binary classification."""

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats import vw_labels
from l2s_cli.formats.vw_layouts import write_values
from l2s_cli.native import Byte, Vector, entry
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.reductions.scorer import ImportanceOptions, LinkOptions, Scorer
from l2s_cli.scorers.linear.regressor import UpdateOptions, update_one

_LABEL_KINDS = {"logistic": vw_labels.PROBABILITY, "hinge": vw_labels.MARGIN}


@entry
def _regress(scorer: Scorer, batch: Batch, binary: bool) -> None:
    regressor, scorer.is_ahead = scorer.regressor, False
    for visit in batch:
        line = visit.first_line()
        scorer.score(batch, line.label)
        visit.score = scorer.scores[0] + line.base
        if visit.learn and line.labelled:
            regressor.aim(0, visit.score, line.label, visit.weight)
        prediction = regressor.clip(visit.score)
        visit.prediction = (1.0 if prediction > 0 else -1.0) if binary else scorer.linked(prediction)
        if line.labelled:
            loss = visit.prediction != visit.label if binary else regressor.loss.value(prediction, visit.label)
            visit.loss = visit.weight * loss
            if visit.learn:
                update_one(regressor, scorer.features)
                regressor.time += visit.weight


class Regression(FlatLearner):
    title = "regression"

    def __init__(self, settings: Settings) -> None:
        self.binary, self.class_weights = LinkOptions(settings).binary, ImportanceOptions(settings).classweight
        self.kind = _LABEL_KINDS.get(UpdateOptions(settings).loss_function, vw_labels.REAL)
        self.kind = vw_labels.SIGN if self.binary else self.kind
        super().__init__(settings, self.kind)

    def options(self) -> Options:
        return [*super().options(), ImportanceOptions, LinkOptions.link, LinkOptions.binary]

    def build(self) -> None:
        self.scorer = Scorer(self.settings, self.regressor, self.recipe)
        self.scorer.weigh(self.class_weights, None, zero_is_negative=self.kind != vw_labels.REAL)

    def process(self, batch: Batch) -> None:
        _regress(self.scorer, batch, self.binary)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_values(batch, False, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        write_values(batch, True, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        return f"{visit.label:.4f}" if visit.labelled else "unknown", f"{visit.prediction:.4f}"
