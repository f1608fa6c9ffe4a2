"""Multiclass by one regressor a class, each learning +1 for its own examples and −1 for the others."""

import math

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats import vw_labels
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_layouts import write_class_scores, write_classes
from l2s_cli.linear.regressor import update_all
from l2s_cli.native import Byte, Vector, entry
from l2s_cli.options import Settings
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.reductions.regression import Scorer


@entry
def _classify(scorer: Scorer, batch: Batch) -> None:
    regressor, classes = scorer.regressor, scorer.regressor.weights.classes
    for visit in batch:
        line = visit.first_line()
        scorer.score(visit)
        best, highest = 0, -math.inf
        for place in range(classes):  # In the order of the written classes, since the lowest wins a tie.
            action = (place or classes) if line.zero_based else place + 1
            score = scorer.scores[action - 1] = regressor.clip(scorer.scores[action - 1])
            if score > highest:
                best, highest = action, score
            if batch.keeps_scores:
                batch.add_score(visit, 0, action, scorer.linked(score))
        visit.label, visit.prediction = line.action, best
        if line.labelled:
            visit.loss = line.weight * (best != line.action)
            if visit.learn:
                for lane in range(classes):
                    regressor.aim(lane, scorer.scores[lane], 1.0 if lane + 1 == line.action else -1.0, line.weight)
                update_all(regressor, scorer.features, 0, len(scorer.features))
                regressor.time += line.weight


class OneAgainstAll(FlatLearner):
    title = "--oaa"

    def __init__(self, settings: Settings, classes: int) -> None:
        super().__init__(settings, vw_labels.CLASS, Labels.from_options(settings, classes))

    def build(self) -> None:
        self.scorer = Scorer(self.settings, self.regressor, self.recipe)

    def process(self, batch: Batch) -> None:
        _classify(self.scorer, batch)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_classes(batch, self.labels, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        write_class_scores(batch, self.labels, True, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        label = self.class_name(visit, int(visit.label)) if visit.labelled else "unknown"
        return label, self.class_name(visit, int(visit.prediction))
