"""`--audit`: for each class or candidate, its score and then `name:slot:value:weight@G` for each feature."""

import sys

import numpy as np

from l2s_cli.features.batch import Visit
from l2s_cli.features.block import Block
from l2s_cli.features.vectors import NO_LINE, FeaturePipeline, Features, gather
from l2s_cli.formats.vw_names import FeatureNames
from l2s_cli.native import entry
from l2s_cli.reductions.flat import FlatLearner


@entry
def _gather(pipeline: FeaturePipeline, block: Block, line: int, shared: int, out: Features) -> None:
    gather(pipeline, block, line, shared, out)


class Audit:
    def __init__(self, learner: FlatLearner, names: FeatureNames) -> None:
        self.learner, self.names = learner, names
        self.block: Block | None = None

    def __call__(self, visit: Visit) -> None:
        if visit.block is not self.block:
            self.block = visit.block
            self.names.learn(visit.block)
        example = visit.example()
        shared = example.first if visit.first_line().shared else NO_LINE
        for line in range(example.first + (shared != NO_LINE), example.stop):
            self._show(visit.block, line, shared)

    def _lanes(self, block: Block, at: int) -> list[int]:
        """The classes that the line lists, or else all."""
        line, classes = block.lines[at], self.learner.scorer.classes
        listed = block.costs.array()["action"][line.first_cost : line.stop_cost].tolist() if classes > 1 else []
        return [action - 1 for action in listed if action <= classes] or list(range(classes))

    def _show(self, block: Block, at: int, shared: int) -> None:
        scorer, targets, features, line = self.learner.scorer, self.learner.targets, Features(), block.lines[at]
        _gather(self.learner.pipeline, block, at, shared, features)
        weights, squares = scorer.explain(features)
        indices, values = features.index.array().tolist(), features.value.array()
        names = [self.names.of(index) for index in indices]
        tag = block.text.array()[line.tag_start : line.tag_stop].tobytes()
        for lane in self._lanes(block, at):
            column = weights[:, lane]
            score = min(max(float(column @ values) + line.base, targets.lowest), targets.highest)
            shown = [b"%d" % score if score.is_integer() else b"%f" % score, b" " + tag if tag else b"", b"\n"]
            for i in np.argsort(-np.abs(column * values), kind="stable").tolist():
                shown.append(b"\t%s:%d:%g:%g" % (names[i], scorer.slot(indices[i], lane), values[i], column[i]))
                if squares is not None:
                    shown.append(b"@%g" % squares[i, lane])
            sys.stdout.buffer.write(b"".join([*shown, b"\n"]))
