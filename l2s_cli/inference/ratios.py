"""Ratios between outputs over a whole corpus, kept by Lagrangian relaxation (Zhao et al., 2017).

With a and b the counts of a ratio's two sides, r its share and γ the margin, |a/(a+b) − r| ≤ γ is two rows

    (r − γ)(a + b) − a ≤ 0        a − (r + γ)(a + b) ≤ 0

Stacked, they are A·counts ≤ 0. Given multipliers λ ≥ 0, each example is decoded alone with −λᵀA added to its labels'
scores. A·counts is the dual's slope, but only its sign is used, because scores have no known scale: each λ has a
step of its own, which doubles until the sign first changes and halves whenever it does. At most one of a ratio's
rows is tight, so the two share a multiplier: positive for the second row, and negative for the first.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]  # One for each label.

MOST_ROUNDS = 100
_PATIENCE = 15  # Rounds to go on for without finding gentler offsets, once some keep every ratio.
_FIRST_STEP, _LEAST_STEP, _LONGEST_STEP = 0.125, 1e-6, 1e6
_SLACK = 0.001  # A row is tight within this part of its ratio's outputs, or within one output.
_ROUNDING = 1e-9


class Ratio(NamedTuple):
    name: str
    first: NDArray[np.bool_]  # Whether each label is on this side.
    second: NDArray[np.bool_]
    share: float  # The first side's part of the two.

    def share_in(self, counts: Numbers) -> float | None:
        total = counts[self.first | self.second].sum()
        return float(counts[self.first].sum() / total) if total else None

    def amplification(self, counts: Numbers) -> float | None:
        """By how much the side that `share` favours has gained on it."""
        found = self.share_in(counts)
        return None if found is None else found - self.share if self.share >= 0.5 else self.share - found

    def holds(self, counts: Numbers, margin: float) -> bool:
        return abs(self.amplification(counts) or 0.0) <= margin + _ROUNDING

    def rows(self, margin: float) -> list[Numbers]:
        both = (self.first | self.second).astype(np.float64)
        return [(self.share - margin) * both - self.first, self.first - (self.share + margin) * both]


class Relaxed(NamedTuple):
    offsets: Numbers
    before: Numbers  # The counts without offsets,
    after: Numbers  # and with them.
    rounds: int


class _Round(NamedTuple):
    """The least is the best."""

    violation: float
    force: float
    number: int
    offsets: Numbers
    counts: Numbers


def relax(ratios: Sequence[Ratio], margin: float, decode: Callable[[Numbers], Numbers]) -> Relaxed:
    """The least offsets found that keep every ratio or, if none do, those that come nearest.

    `decode` predicts the whole corpus with an offset for each label, and counts the labels.
    """
    lower, upper = np.array([ratio.rows(margin) for ratio in ratios]).swapaxes(0, 1)
    members = np.array([ratio.first | ratio.second for ratio in ratios])
    multipliers, steps, last = np.zeros(len(ratios)), np.full(len(ratios), _FIRST_STEP), np.zeros(len(ratios))
    turned = np.zeros(len(ratios), np.bool_)
    tried: list[_Round] = []
    while True:
        offsets = np.minimum(multipliers, 0) @ lower - np.maximum(multipliers, 0) @ upper
        counts = decode(offsets)
        under, over, sizes = lower @ counts, upper @ counts, members @ counts
        broken = np.sign(over - under) * (np.maximum(under, over) > _ROUNDING * sizes)
        emptied = (sizes == 0) & (multipliers != 0)  # That satisfies the rows, but is not what a ratio asks for.
        violation = (np.maximum(under, over) / np.maximum(sizes, 1)) @ abs(broken) + emptied.sum()
        tried.append(_Round(violation, abs(multipliers).sum(), len(tried), offsets, counts))
        slack = -np.where(multipliers > 0, over, under)
        loose = (broken == 0) & (steps > _LEAST_STEP) & (emptied | (slack >= np.maximum(1, _SLACK * sizes) - _ROUNDING))
        signs, best = broken - loose * np.sign(multipliers), min(tried)
        stale = not best.violation and len(tried) - best.number > _PATIENCE
        if stale or not signs.any() or len(tried) == MOST_ROUNDS:
            return Relaxed(best.offsets, tried[0].counts, best.counts, len(tried))
        turned |= signs * last < 0
        # Other ratios move a multiplier's target, so a step that has shrunk must be able to grow again.
        growth = np.select([signs * last < 0, signs * last > 0], [0.5, np.where(turned, 1.2, 2.0)], 1.0)
        steps, last = np.minimum(steps * growth, _LONGEST_STEP), np.where(signs, signs, last)
        multipliers += signs * np.where(loose, np.minimum(steps, abs(multipliers)), steps)
