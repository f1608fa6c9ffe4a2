"""Fetching the next example's rows a few at a time during an update, which hides the wait for memory."""

from l2s_cli.native import Struct, inline
from l2s_cli.scorers.inputs import Inputs
from l2s_cli.scorers.linear.table import Table

BURST = 16  # As many rows as can be on their way during a stretch of work that fetches none.


class Prefetcher(Struct):
    """The rows that are yet to be fetched. It serves dense tables, where finding a row needs no wait for memory."""

    table: Table
    inputs: Inputs
    left: int  # How many of the inputs' features, at the end.

    @inline
    def start(self, inputs: Inputs) -> None:
        """Locate the features, which must then stay as they are."""
        self.table.locate_densely(inputs, 0, len(inputs.features))
        self.inputs, self.left = inputs, len(inputs.features)
        self.fetch(BURST)

    @inline
    def fetch(self, count: int) -> None:
        if self.left >= count:
            first = len(self.inputs.features) - self.left
            self.table.fetch(self.inputs, first, first + count)
            self.left -= count

    @inline
    def finish(self) -> None:
        if self.left:
            self.fetch(self.left)
