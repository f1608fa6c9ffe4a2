"""The hypotheses of a beam search: the tree of all that were kept, and the shortlist for the next round."""

import math

from l2s_cli.native import Float32, Int32, Struct, Vector, inline, kernel
from l2s_cli.search.checkpoints import NO_CHECKPOINT
from l2s_cli.search.trajectory import Step

ROOT = 0
NONE = -1


class Node(Struct):
    """A hypothesis: its parent's path and one more action."""

    number: Int32  # In the tree, or NONE while it is only shortlisted.
    parent: Int32
    depth: Int32
    action: Int32
    lane: Int32  # These three are its choice's.
    first: Int32
    stop: Int32
    regret: Float32  # In training, what its actions have cost beyond the cheapest. A good hypothesis has none.
    total: float  # The sum of the estimates: lower is better.
    # Found by running the decoder along it.
    peeked: bool
    pending: Int32  # The number of its next decision's problem, or NONE if the structure is complete.
    token: Int32
    learner: Int32
    step: int
    checkpoint: Int32
    first_score: Int32
    stop_score: Int32


class Tree(Struct):
    nodes: Vector[Node]
    on_path: Vector[int]  # By time, the nodes whose actions the path holds. Valid from `first_written` on.
    first_written: int

    @inline
    def clear(self) -> None:
        """Keep only the empty hypothesis."""
        self.nodes.size = self.on_path.size = 0
        self.nodes.add().checkpoint = NO_CHECKPOINT

    @inline
    def keep(self, node: Node) -> int:
        """The number of a shortlisted hypothesis, which is added if it is new."""
        if node.number == NONE:
            node.number = len(self.nodes)
            self.nodes.push(node)
        return node.number

    @kernel
    def write_path(self, number: int, first: int, path: Vector[Step]) -> None:
        """Fill in a node's path from a time on, stopping where it joins the path that was written last.

        Two hypotheses may have parted long ago, so writing whole paths would take quadratic time.
        """
        depth = self.nodes[number].depth
        reusable = len(self.on_path) if self.first_written <= first else 0
        self.first_written = first
        path.resize(max(len(path), depth))
        self.on_path.resize(depth)
        for time in range(depth - 1, first - 1, -1):
            if time < reusable and self.on_path[time] == number:
                break
            node, step = self.nodes[number], path[time]
            parent = self.nodes[node.parent]
            step.action, step.token, step.learner = node.action, parent.token, parent.learner
            step.first_score, step.stop_score = parent.first_score, parent.stop_score
            self.on_path[time] = number
            number = node.parent


class Shortlist(Struct):
    """The best hypotheses offered in one round; and, in training, the best good one even if it is not among them."""

    width: int
    keeps_good: bool
    ranked: Vector[Node]  # Best first. Of equals, the earlier stays ahead.
    good: Vector[Node]  # Of one element.

    def __init__(self, width: int) -> None:
        super().__init__(width=width)
        self.good.resize(1)

    @inline
    def clear(self) -> None:
        self.ranked.size, self.good[0].total = 0, math.inf

    @inline
    def _is_best_good(self, total: float, regret: float) -> bool:
        return self.keeps_good and regret == 0 and total < self.good[0].total

    @inline
    def wants(self, total: float, regret: float) -> bool:
        has_room = len(self.ranked) < self.width
        return has_room or total < self.ranked[self.width - 1].total or self._is_best_good(total, regret)

    @kernel
    def offer(self, node: Node) -> None:
        if self._is_best_good(node.total, node.regret):
            self.good[0] = node
        at = len(self.ranked)
        if at < self.width:
            self.ranked.resize(at + 1)
        while at > 0 and node.total < self.ranked[at - 1].total:
            if at < self.width:
                self.ranked[at] = self.ranked[at - 1]
            at -= 1
        if at < self.width:
            self.ranked[at] = node
