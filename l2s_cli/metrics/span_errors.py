"""The ways in which spans are wrong. A gold span is right, mistyped, misplaced or missed.

It is mistyped if a predicted span has its bounds but another type, misplaced if one only overlaps it, and missed if
none does. A predicted span that overlaps no gold one is spurious.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import Any

Span = tuple[int, int, str]  # Its start, its end, which is not in it, and its type.
KINDS = ("missed", "spurious", "mistyped", "misplaced")


def _overlapping(spans: Collection[Span], others: Collection[Span]) -> Iterator[tuple[Span, bool]]:
    """Each span, and whether any of the others overlaps it."""
    ordered = sorted(others)
    starts = [start for start, _, _ in ordered]
    furthest = list(accumulate((end for _, end, _ in ordered), max, initial=-1))
    return ((span, furthest[bisect_left(starts, span[1])] > span[0]) for span in spans)


class SpanErrors:
    """Counts errors by their kind and by the type of the gold span, or of a spurious one."""

    def __init__(self) -> None:
        self.counts = Counter[tuple[str, str]]()

    def add(self, gold: set[Span], predicted: set[Span]) -> None:
        if gold == predicted:
            return
        bounds = {span[:2] for span in predicted}
        for span, overlaps in _overlapping(gold - predicted, predicted):
            self.counts["mistyped" if span[:2] in bounds else "misplaced" if overlaps else "missed", span[2]] += 1
        for span, overlaps in _overlapping(predicted - gold, gold):
            if not overlaps:
                self.counts["spurious", span[2]] += 1

    def results(self) -> dict[str, Any]:
        """The total of each kind, and a table of them by type."""
        names = sorted({name for _, name in self.counts})
        table = {name: {kind: self.counts[kind, name] for kind in KINDS} for name in names}
        return {kind: sum(row[kind] for row in table.values()) for kind in KINDS} | {"errors": table}
