"""Multiclass by one regressor a class, each learning +1 for its own examples and −1 for the others."""

import math

from l2s_cli.features.batch import Batch
from l2s_cli.formats import vw_labels
from l2s_cli.formats.labels import Labels
from l2s_cli.native import entry
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.reductions.flat_answers import Classes
from l2s_cli.reductions.line_predictor import IDENTITY, ImportanceOptions, LinePredictor, LinkOptions
from l2s_cli.reductions.probabilities import LogLoss
from l2s_cli.scorers import LossOptions


@entry
def _classify(predictor: LinePredictor, batch: Batch) -> None:
    targets, classes = predictor.targets, predictor.scorer.classes
    predictor.has_next = False
    for visit in batch:
        line = visit.first_line()
        predictor.score(batch, line.action)
        best, highest = 0, -math.inf
        for place in range(classes):  # In the order of the written classes, since the lowest wins a tie.
            action = (place or classes) if line.zero_based else place + 1
            score = predictor.scores[action - 1] = targets.clip(predictor.scores[action - 1])
            if len(batch.offsets):
                score += batch.offsets[action - 1]
            if score > highest:
                best, highest = action, score
            if batch.keeps_scores:
                batch.add_score(visit, 0, action, predictor.linked(score))
        visit.prediction = best
        if line.labelled:
            visit.loss = visit.weight * (best != line.action)
            if visit.learn:
                for lane in range(classes):
                    targets.aim(lane, predictor.scores[lane], 1.0 if lane + 1 == line.action else -1.0, visit.weight)
                predictor.learn(visit.weight)


class OneAgainstAll(FlatLearner):
    title = "--oaa"

    def __init__(self, settings: Settings, classes: int) -> None:
        super().__init__(settings, vw_labels.CLASS, Labels.from_options(settings, classes))
        self.shows = LinkOptions(settings).one_of("scores", "probabilities")
        self.class_weights = ImportanceOptions(settings).classweight
        self.log_loss = LogLoss() if self.shows == "probabilities" else None
        self.answers = Classes(self.labels, LossOptions(settings).loss_function, LinkOptions(settings).link, self.shows)

    def options(self) -> Options:
        outputs: Options = [LinkOptions.link, LinkOptions.scores, LinkOptions.probabilities]
        return [*super().options(), *self.labels.options(), ImportanceOptions, *outputs]

    def build(self) -> None:
        self.predictor = LinePredictor(self.settings, self.scorer, self.targets, self.pipeline)
        self.predictor.weigh(self.class_weights, self.labels)
        if self.log_loss is not None:  # Probabilities have their own link.
            self.predictor.link = IDENTITY

    def process(self, batch: Batch) -> None:
        batch.keeps_scores |= self.shows is not None
        first = batch.done
        _classify(self.predictor, batch)
        if self.log_loss is not None:
            self.log_loss.add_classes(batch, first)
