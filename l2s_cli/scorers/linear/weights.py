"""The weight table, and the one scorer.

A feature's hash, cut to the bits that `-b` allows, is the key of a row. Rows are made when first updated, so
memory follows the features seen. A row holds planes of `width` floats, one float a class: the weights, then
two planes of the update rule's state. Row 0 stands for every feature that has no row.

For narrow rows, finding one costs more than using it. So once such a table is full enough, it can `spread`:
every key then has a row, at the key's own place. Results are the same either way.
"""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import OptionError
from l2s_cli.features.hashing import MASK, mix, uniform
from l2s_cli.features.numbering import Numbering
from l2s_cli.features.vectors import Features
from l2s_cli.native import Float32, Struct, Vector, inline, kernel
from l2s_cli.native.lanes import HALF, WIDE, Lanes, count, half, load, narrow, store, where, wide
from l2s_cli.native.primitives import float_bits, prefetch

TRAINING_PLANES = 3
_FEWEST_TO_SPREAD = 1_000
# For a table up to each size in bytes, how many times the memory of its rows it may take once it has spread.
_SPARSEST = {16 << 20: math.inf, 256 << 20: 32, math.inf: 8}
_BYTES_TO_FIND_A_ROW = 32
_FLOATS_A_LINE = 16
_MOST_FETCHED = 64  # Of a row when it is located. Scoring fetches the rest, this far ahead.


class Weights(Struct):
    classes: int
    width: int
    planes: int
    mask: int
    rows: Numbering  # Empty once it has spread.
    has_spread: bool
    values: Vector[Float32]
    updates_whole_rows: bool  # A score is usually followed by an update of every class. Only fetching heeds it.

    # Regularisation is lazy: a weight counts as `shrinkage` times itself moved `threshold` towards zero.
    shrinkage: float
    threshold: float
    # Averaging is too: the mean weight over time is the weight minus its third plane over `clock`.
    clock: float
    reads_average: bool
    # The chance that an update leaves a new feature without a row, so that most rare ones never get one.
    reluctance: float
    is_selective: bool  # Some updates make no rows, so it matters which features have one, and it cannot spread.

    def __init__(self, classes: int, bits: int | None, planes: int = TRAINING_PLANES) -> None:
        """As in VW, 2^bits weights are shared among the classes. With no `bits`, the whole hash is the key."""
        row_bits = 32 if bits is None else bits - (classes - 1).bit_length()
        if row_bits < 0:
            raise OptionError(f"-b {bits} has no room for {classes} classes; raise it")
        width = 1 if classes == 1 else HALF if classes <= HALF else -(-classes // WIDE) * WIDE
        super().__init__(classes=classes, width=width, planes=planes, mask=(1 << row_bits) - 1)
        self.set(rows=Numbering(), values=np.zeros(width * planes), shrinkage=1.0, clock=1.0)

    @property
    @inline
    def can_spread(self) -> bool:
        return self.width <= HALF and self.mask < MASK and not self.is_selective

    @functools.cached_property
    def rows_to_spread(self) -> float:
        """With this many rows, a row for every key takes little memory, or not much more than they do."""
        row_bytes = 4 * self.stride()
        size = self.mask * row_bytes
        sparsest = next(times for most, times in _SPARSEST.items() if size <= most)
        needed = size / (sparsest * (row_bytes + _BYTES_TO_FIND_A_ROW))
        return max(needed, _FEWEST_TO_SPREAD) if self.can_spread else math.inf

    def spread_if_it_pays(self) -> None:
        if self.rows_to_spread < math.inf and not self.has_spread and self.rows.keys.size >= self.rows_to_spread:
            self.spread()

    def spread(self) -> None:
        """Give every key a row. What has been located is then stale."""
        before, keys = self.values.array().reshape(-1, self.stride()), self.rows.keys.array()
        self.start_spread(before[0])
        self.values.array().reshape(-1, self.stride())[keys + 1] = before[1:]

    def copy(self, other: "Weights") -> None:
        """Take on the contents of a table of the same shape, with room to grow."""
        for ours, theirs in ((self.values, other.values), (self.rows.keys, other.rows.keys)):
            ours.reserve(len(theirs) + len(theirs) // 2 * (not other.has_spread))
            ours.assign(theirs.array())
        self.rows.slots.assign(other.rows.slots.array())
        self.set(has_spread=other.has_spread, shrinkage=other.shrinkage, threshold=other.threshold, clock=other.clock)

    def in_use(self) -> tuple[NDArray[Any], NDArray[np.float32]]:
        """The keys that training has touched, and their rows."""
        rows = self.values.array().reshape(-1, self.stride())
        if not self.has_spread:
            return self.rows.keys.array(), rows[1:]
        keys = np.flatnonzero((rows[1:] != rows[0]).any(axis=1))
        return keys, rows[keys + 1]

    def start_spread(self, initial: NDArray[np.float32]) -> None:
        """Become a row for every key, all as given."""
        self.values.renew((self.mask + 2) * self.stride())
        self.values.array().reshape(-1, self.stride())[: None if initial.any() else 0] = initial
        self.set(rows=Numbering(), has_spread=True)

    @inline
    def stride(self) -> int:
        return self.width * self.planes

    @kernel
    def add_row(self, key: int) -> int:
        row = self.rows.add(key)
        self.values.resize((row + 1) * self.stride())
        for at in range(self.stride()):
            self.values[row * self.stride() + at] = self.values[at]
        return row

    @inline
    def place(self, features: Features, first: int, stop: int) -> None:
        """Set `features.at` in a table that has spread."""
        for i in range(first, stop):
            features.at[i] = ((features.index[i] & self.mask) + 1) * (self.stride() & MASK)

    @inline
    def fetch(self, features: Features, first: int, stop: int) -> None:
        """Start bringing narrow rows into the processor's cache. One may straddle two lines."""
        for step in range(stop - first):
            prefetch(self.values, features.at[first + step])
            prefetch(self.values, features.at[first + step] + self.stride() - 1)

    @inline
    def fetch_along(self, features: Features, first: int, stop: int, lane: int) -> None:
        """While wide rows are scored, fetch what lies further on, and by turns each plane that an update needs."""
        turn = lane // WIDE % 2
        for i in range(first, stop if not turn and lane + _MOST_FETCHED < self.width else 0):
            prefetch(self.values, features.at[i] + lane + _MOST_FETCHED)
        for i in range(first, stop if self.updates_whole_rows else 0):
            prefetch(self.values, features.at[i] + lane + (1 + turn) * self.width)

    @kernel
    def locate(self, features: Features, first: int, stop: int, create: bool) -> None:
        """Set `features.at` to each feature's row, making those that are missing if asked."""
        rows, mask, stride, missing = self.rows, self.mask, self.stride(), False
        if self.has_spread:
            self.place(features, first, stop)
            self.fetch(features, first, stop)
            return
        for i in range(first, stop):
            rows.prepare(features.index[i] & mask)
        for i in range(first, stop):
            at = features.at[i] = rows.find_short(features.index[i] & mask) * stride
            missing |= at == 0
            prefetch(self.values, at)
        if self.width == HALF:
            self.fetch(features, first, stop)
        elif self.width > _FLOATS_A_LINE:
            for i in range(first, stop):
                for lane in range(_FLOATS_A_LINE, min(self.width, _MOST_FETCHED), _FLOATS_A_LINE):
                    prefetch(self.values, features.at[i] + lane)
        if create and missing:
            for i in range(first, stop):
                if features.at[i] == 0:
                    key = features.index[i] & mask
                    row = rows.find_short(key)
                    if not row and uniform(mix(key, float_bits(self.clock))) >= self.reluctance:
                        row = self.add_row(key)
                    features.at[i] = row * stride


@inline
def truncated(weight: Lanes, threshold: float) -> Lanes:
    return where(weight > threshold, weight - threshold, where(weight < -threshold, weight + threshold, 0.0))


@inline
def _accumulate(
    weights: Weights, features: Features, first: int, stop: int, sums: Vector[Float32], to: int, zero: Lanes
) -> None:
    for lane in range(0, weights.width if count(zero) > 1 else 1, count(zero)):
        if count(zero) == WIDE:
            weights.fetch_along(features, first, stop, lane)
        total, other = zero, zero  # They take turns, so that an addition need not wait for the one before.
        for i in range(first, stop):
            weight = load(weights.values, features.at[i] + lane, zero)
            if weights.reads_average:
                weight = weight - load(weights.values, features.at[i] + lane + 2 * weights.width, zero) / weights.clock
            elif weights.threshold > 0:
                weight = truncated(weight, weights.threshold)
            total, other = other, total + weight * features.value[i]
        store(sums, to + lane, load(sums, to + lane, zero) + (total + other) * weights.shrinkage)


@kernel
def add_single_score(
    weights: Weights, features: Features, first: int, stop: int, sums: Vector[Float32], to: int
) -> None:
    """sums[to] += Σᵢ wᵢ·xᵢ, over the single weights that `features.at` points to."""
    _accumulate(weights, features, first, stop, sums, to, narrow())


@kernel
def add_scores(weights: Weights, features: Features, first: int, stop: int, sums: Vector[Float32], to: int) -> None:
    """sums[to + k] += Σᵢ wᵢₖ·xᵢ for each class k, over a range of features that have been located."""
    if weights.width == 1:
        add_single_score(weights, features, first, stop, sums, to)
    elif weights.width == HALF:
        _accumulate(weights, features, first, stop, sums, to, half())
    else:
        _accumulate(weights, features, first, stop, sums, to, wide())


@kernel
def settle(weights: Weights) -> None:
    """Apply the pending regularisation to every weight."""
    for row in range(0, len(weights.values), weights.stride()):
        for at in range(row, row + weights.width):
            store(
                weights.values,
                at,
                truncated(load(weights.values, at, narrow()), weights.threshold) * weights.shrinkage,
            )
    weights.shrinkage, weights.threshold = 1.0, 0.0
