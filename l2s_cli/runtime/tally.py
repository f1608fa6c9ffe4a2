"""Running totals over visits."""

import math
from typing import Any

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.native import Struct, entry, inline


class Tally(Struct):
    examples: int
    weight: float
    labelled_weight: float
    label_sum: float
    loss: float
    features: int
    unlabelled_lines: int  # In examples that have labels on other lines.
    decisions: int
    memo_hits: int
    problems: int

    def __reduce__(self) -> tuple[Any, ...]:
        return Tally, (), {name: getattr(self, name) for name in self._kinds}

    def __setstate__(self, totals: dict[str, float]) -> None:
        self.set(**totals)

    @inline
    def add_visit(self, visit: Visit) -> None:
        self.examples += 1
        self.weight += visit.weight
        self.features += visit.features
        self.decisions += visit.decisions
        self.memo_hits += visit.memo_hits
        self.problems += visit.problems
        if visit.labelled:
            self.labelled_weight += visit.weight
            self.label_sum += visit.weight * visit.label
            self.loss += visit.loss
            self.unlabelled_lines += visit.unlabelled_lines

    def add(self, batch: Batch, held_out: "Tally | None" = None) -> None:
        """Add a batch that has run. Given `held_out`, the visits that were not learned from go there."""
        count(batch, 0, self, self if held_out is None else held_out, math.inf)

    def merge(self, other: "Tally") -> None:
        self.set(**{name: getattr(self, name) + getattr(other, name) for name in self._kinds})

    def average_since(self, earlier: "Tally | None" = None) -> float | None:
        """The mean loss of the labelled examples added since an earlier copy; None if there were none."""
        earlier = earlier or Tally()
        weight = self.labelled_weight - earlier.labelled_weight
        return (self.loss - earlier.loss) / weight if weight > 0 else None


@entry
def count(batch: Batch, first: int, learned: Tally, others: Tally, until: float) -> int:
    """Add the visits from a position on, in the order that they ran, each to the tally for its sort.

    Stops at the position where the weight of `learned` reaches `until`, and returns it; otherwise returns -1.
    """
    for position in range(first, len(batch.visits)):
        visit = batch[position]
        (learned if visit.learn else others).add_visit(visit)
        if learned.weight >= until:
            return position
    return -1
