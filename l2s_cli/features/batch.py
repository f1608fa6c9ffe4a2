"""The unit of work between Python and a learner's kernel: examples to visit, and what came of each."""

from collections.abc import Sequence

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.block import Block, Example, Line
from l2s_cli.native import Float32, Int32, Struct, Vector, inline
from l2s_cli.native.primitives import prefetch


class Score(Struct):
    """The score of one choice, as a batch keeps it."""

    decision: Int32  # Under search; otherwise 0.
    action: Int32
    value: Float32
    taken: bool  # Under search, whether the decision went to this action.


class Visit(Struct):
    """One run of the learner on one example, and what came of it."""

    block: Block
    example_index: Int32  # In the block.
    learn: bool
    serial: int  # The example's place in the whole of training, which seeds its random draws.

    # Set by the learner.
    labelled: bool
    unlabelled_lines: Int32
    weight: float
    loss: float  # Already multiplied by the weight.
    label: float
    prediction: float
    score: float
    features: int
    first_output: Int32
    stop_output: Int32
    first_score: Int32
    stop_score: Int32
    decisions: int
    memo_hits: int
    problems: int  # The cost-sensitive examples that search made of it.

    @inline
    def example(self) -> Example:
        return self.block.examples[self.example_index]

    @inline
    def first_line(self) -> Line:
        return self.block.lines[self.example().first]

    def error(self, cause: str) -> DataError:
        """An error at the example's file and first line. Python only."""
        return DataError.at(self.block.source, self.first_line().number, cause)


class Batch(Struct):
    """Iterating takes the visits not yet done, in `order` if there is one, until `interrupted` is set."""

    visits: Vector[Visit]  # In the order of the input.
    order: Vector[Int32]
    done: int
    interrupted: bool
    keeps_scores: bool
    scored: bool  # Whether anything will judge the answers: training or an evaluation, not bare prediction.
    offsets: Vector[Float32]  # Added to the scores of actions 1…K, by a learner that has `labels_of_actions`.
    outputs: Vector[int]
    scores: Vector[Score]
    feature_keys_wanted: int  # Under search, so many of the features that the task itself gives go in `feature_keys`.
    feature_keys: Vector[int]

    def __init__(self, parts: Sequence[tuple[Block, int, int]]) -> None:
        """Visit a range of examples of each block."""
        super().__init__()
        self.blocks = [block for block, _, _ in parts]
        self.visits.resize(sum(stop - first for _, first, stop in parts))
        visits, at = self.visits.array(), 0
        for block, first, stop in parts:
            visits["block"][at : at + stop - first] = block.address
            visits["example_index"][at : at + stop - first] = np.arange(first, stop)
            at += stop - first

    @classmethod
    def of(cls, block: Block) -> "Batch":
        return cls([(block, 0, len(block.examples))])

    def located(self, error: DataError) -> DataError:
        """An error that a kernel raised, with the file and line of the example that it was on. Python only."""
        return self[self.done].error(str(error))

    @inline
    def following(self, position: int) -> int:
        if position >= 0:
            self.done = position + 1
            prefetch(self.visits, position + 4)
        return -1 if self.interrupted or self.done >= len(self.visits) else self.done

    @inline
    def __getitem__(self, position: int) -> Visit:
        return self.visits[self.order[position] if len(self.order) else position]

    @inline
    def add_score(self, visit: Visit, decision: int, action: int, value: float) -> None:
        if visit.first_score == visit.stop_score:
            visit.first_score = len(self.scores)
        score = self.scores.add()
        score.decision, score.action, score.value = decision, action, value
        visit.stop_score = len(self.scores)
