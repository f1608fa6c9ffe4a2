"""Fetching the next example's rows a few at a time during an update, which hides the wait for memory."""

from l2s_cli.features.batch import Batch
from l2s_cli.features.vectors import Features
from l2s_cli.native import Struct, inline
from l2s_cli.scorers.linear.weights import Weights

BURST = 16  # As many rows as can be on their way during a stretch of work that fetches none.


class Coming(Struct):
    """Only in a table that has spread is a row's place known without waiting for memory."""

    weights: Weights
    features: Features
    left: int  # How many of them, at the end, are yet to be fetched.

    @inline
    def can_follow(self, batch: Batch) -> bool:
        """Whether it can be told of the visit after the current one."""
        return self.weights.has_spread and batch.done + 1 < len(batch.visits)

    @inline
    def expect(self, features: Features) -> None:
        """Locate the features, which must then stay as they are."""
        self.weights.place(features, 0, len(features))
        self.features, self.left = features, len(features)
        self.fetch(BURST)

    @inline
    def fetch(self, count: int) -> None:
        if self.left >= count:
            first = len(self.features) - self.left
            self.weights.fetch(self.features, first, first + count)
            self.left -= count

    @inline
    def arrive(self) -> None:
        """Fetch what is left."""
        if self.left:
            self.fetch(self.left)
