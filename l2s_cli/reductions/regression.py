"""One real-valued prediction an example: regression and binary classification."""

from l2s_cli.features.batch import Batch
from l2s_cli.formats import vw_labels
from l2s_cli.native import entry
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.reductions.flat_answers import Values
from l2s_cli.reductions.line_predictor import ImportanceOptions, LinePredictor, LinkOptions
from l2s_cli.scorers import LossOptions

_LABEL_KINDS = {"logistic": vw_labels.PROBABILITY, "hinge": vw_labels.MARGIN}


@entry
def _regress(predictor: LinePredictor, batch: Batch, binary: bool) -> None:
    targets, predictor.has_next = predictor.targets, False
    for visit in batch:
        line = visit.first_line()
        predictor.score(batch, line.label)
        visit.score = predictor.scores[0] + line.base
        if visit.learn and line.labelled:
            targets.aim(0, visit.score, line.label, visit.weight)
        prediction = targets.clip(visit.score)
        visit.prediction = (1.0 if prediction > 0 else -1.0) if binary else predictor.linked(prediction)
        if line.labelled:
            loss = visit.prediction != visit.label if binary else targets.loss.value(prediction, visit.label)
            visit.loss = visit.weight * loss
            if visit.learn:
                predictor.learn(visit.weight)


class Regression(FlatLearner):
    title = "regression"

    def __init__(self, settings: Settings) -> None:
        self.binary, self.class_weights = LinkOptions(settings).binary, ImportanceOptions(settings).classweight
        loss = LossOptions(settings).loss_function
        super().__init__(settings, vw_labels.SIGN if self.binary else _LABEL_KINDS.get(loss, vw_labels.REAL))
        self.answers = Values(loss)

    def options(self) -> Options:
        return [*super().options(), ImportanceOptions, LinkOptions.link, LinkOptions.binary]

    def build(self) -> None:
        self.predictor = LinePredictor(self.settings, self.scorer, self.targets, self.pipeline)
        self.predictor.weigh(self.class_weights, None, zero_is_negative=self.label_kind != vw_labels.REAL)

    def process(self, batch: Batch) -> None:
        _regress(self.predictor, batch, self.binary)
