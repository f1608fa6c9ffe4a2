"""The decisions made on an example: the actions taken, and the cost-sensitive problems that they posed."""

from l2s_cli.native import Float32, Int32, Struct, Vector
from l2s_cli.reductions.problems import Problem


class Step(Struct):
    """One decision of a path, with all that is needed to replay it."""

    action: Int32
    token: Int32
    learner: Int32
    first_score: Int32  # Its range of the trajectory's `scores`, if the task reads them.
    stop_score: Int32


class ActionScore(Struct):
    action: Int32
    score: Float32


class Decision(Struct):
    """Where a problem arose, and what the task said of its costs."""

    time: int
    token: int
    learner: int
    losses: int  # The calls of `loss` before it.
    knows_best: bool  # It has a reference or costs.
    exact: bool  # Its costs are the true ones, so that following the reference would only confirm them.
    unlabelled: bool
    rolls_out: bool  # Training will find its costs by roll-outs.


class Trajectory(Struct):
    path: Vector[Step]  # By time. Each run overwrites it from the first decision that it does not replay.
    scores: Vector[ActionScore]
    problems: Vector[Problem]
    decisions: Vector[Decision]  # One for each problem.
    guide: Vector[Step]  # The best path found by search, which is the reference where the task gives none.
