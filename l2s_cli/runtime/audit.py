"""`--audit`: for each class or candidate, its score and then `name:slot:value:weight@G` for each feature."""

import sys

import numpy as np

from l2s_cli.features.batch import Visit
from l2s_cli.features.block import Block
from l2s_cli.features.vectors import NO_LINE, Features, Recipe, gather
from l2s_cli.formats.vw_names import FeatureNames
from l2s_cli.native import Float32, Vector, entry
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.runtime.weight_list import slot_of
from l2s_cli.scorers.linear.weights import Weights, add_scores


@entry
def _weigh(
    recipe: Recipe, weights: Weights, block: Block, line: int, shared: int, out: Features, each: Vector[Float32]
) -> None:
    """A line's features, and in `each` a row of weights for each, as the scorer reads them."""
    out.resize(0)
    gather(recipe, block, line, shared, out)
    weights.locate(out, 0, len(out), False)
    each.zeros(len(out) * weights.width)
    for i in range(len(out)):
        value, out.value[i] = out.value[i], 1.0
        add_scores(weights, out, i, i + 1, each, i * weights.width)
        out.value[i] = value


class Audit:
    def __init__(self, learner: FlatLearner, names: FeatureNames, training: bool) -> None:
        self.learner, self.names, self.training = learner, names, training
        self.block: Block | None = None
        self.features, self.each = Features(), Vector[float](Float32)

    def __call__(self, visit: Visit) -> None:
        if visit.block is not self.block:
            self.block = visit.block
            self.names.learn(visit.block)
        example = visit.lines()
        shared = example.first if visit.first_line().shared else NO_LINE
        for line in range(example.first + (shared != NO_LINE), example.stop):
            self._show(visit.block, line, shared)

    def _lanes(self, block: Block, at: int) -> list[int]:
        """The classes that the line lists, or else all."""
        line, classes = block.lines[at], self.learner.regressor.weights.classes
        listed = block.costs.array()["action"][line.first_cost : line.stop_cost].tolist() if classes > 1 else []
        return [action - 1 for action in listed if action <= classes] or list(range(classes))

    def _show(self, block: Block, at: int, shared: int) -> None:
        regressor, features, line = self.learner.regressor, self.features, block.lines[at]
        weights = regressor.weights
        _weigh(self.learner.recipe, weights, block, at, shared, features, self.each)
        indices, values = features.index.array().tolist(), features.value.array()
        names = [self.names.of(index) for index in indices]
        tag = block.text.array()[line.tag_start : line.tag_stop].tobytes()
        for lane in self._lanes(block, at):
            column = self.each.array()[lane :: weights.width]
            score = min(max(float(column @ values) + line.base, regressor.lowest), regressor.highest)
            shown = [b"%d" % score if score.is_integer() else b"%f" % score, b" " * bool(tag), tag, b"\n"]
            for i in np.argsort(-np.abs(column * values), kind="stable").tolist():
                shown.append(b"\t%s:%d:%g:%g" % (names[i], slot_of(weights, indices[i], lane), values[i], column[i]))
                if self.training and regressor.adaptive:
                    shown.append(b"@%g" % weights.values[features.at[i] + weights.width + lane])
            sys.stdout.buffer.write(b"".join([*shown, b"\n"]))
