"""The few complete paths of least loss that a search has found."""

from l2s_cli.native import Struct, Vector, kernel
from l2s_cli.search.trajectory import Step


class Completion(Struct):
    first: int  # Its range of `steps`.
    stop: int
    loss: float


class Completions(Struct):
    width: int
    ranked: Vector[Completion]  # Best first. Of equals, the earlier stays ahead.
    steps: Vector[Step]

    @kernel
    def clear(self) -> None:
        self.ranked.size = self.steps.size = 0

    @kernel
    def longest(self) -> int:
        length = 0
        for completion in self.ranked:
            length = max(length, completion.stop - completion.first)
        return length

    @kernel
    def offer(self, path: Vector[Step], length: int, loss: float) -> None:
        at = len(self.ranked)
        if at == self.width and loss >= self.ranked[at - 1].loss:
            return
        at = min(at, self.width - 1)
        self.ranked.resize(at + 1)
        while at > 0 and loss < self.ranked[at - 1].loss:
            self.ranked[at] = self.ranked[at - 1]
            at -= 1
        completion = self.ranked[at]
        completion.first, completion.stop, completion.loss = len(self.steps), len(self.steps) + length, loss
        for time in range(length):
            self.steps.push(path[time])

    @kernel
    def copy(self, rank: int, path: Vector[Step]) -> None:
        path.size = 0
        for at in range(self.ranked[rank].first, self.ranked[rank].stop):
            path.push(self.steps[at])
