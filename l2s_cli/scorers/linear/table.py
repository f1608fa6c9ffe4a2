"""The table of weights, with one weight for each feature and class.

A feature's hash, cut to the bits that `-b` allows, is its key. A row holds three planes of `width` floats, a float
for each class: the weights, their summed squared gradients, and a plane that is the update rule's own. A table for
prediction has the first plane only. A cell is the address of one weight. Row 0 stands for all that have no row.

There are three layouts:

    hashed     A feature gets a row when it is first updated, so memory follows the features seen.
    dense      Every key has a row, at the key's own place. Finding a narrow row costs more than using it, so a
               hashed table of narrow rows is densified once it is full enough. Results do not change.
    in blocks  For many classes of which an update touches few. A row holds a block of `WIDE` neighbouring classes,
               and a feature has a list of the blocks that have been updated.
"""

import math

import numpy as np

from l2s_cli.errors import OptionError
from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import MASK, mix, uniform
from l2s_cli.native import Float32, Int32, Struct, UInt32, Vector, inline, kernel
from l2s_cli.native.lanes import HALF, WIDE, Lanes, half, load, narrow, root, store, where, wide
from l2s_cli.native.primitives import float_bits, prefetch
from l2s_cli.native.room import AMPLE, room
from l2s_cli.scorers.inputs import Inputs

WEIGHTS, SQUARES, OWN = range(3)  # The planes.
TRAINING_PLANES = 3
_FEWEST_TO_DENSIFY = 1_000
# For a dense table up to each size in bytes, how many times the memory of the hashed one it may take.
_SPARSEST = {16 << 20: math.inf, 256 << 20: 32, math.inf: 8}
_BYTES_TO_FIND_A_ROW = 32
_FEWEST_FEATURES = 20_000  # A few hundred sentences have this many.
_FLOATS_A_LINE = 16
_MOST_FETCHED = 64  # Of a row when it is located. Scoring fetches the rest, this far ahead.


class ClassBlock(Struct):
    first_class: Int32
    row: UInt32


class BlockList(Struct):
    """A feature's range of `Table.blocks`, in the order of the classes. It has room up to the next power of two."""

    first: UInt32
    stop: UInt32


class Table(Struct):
    classes: int
    padded_classes: int  # Rounded up to whole lanes.
    width: int
    planes: int
    mask: int
    values: Vector[Float32]
    keys: HashMap  # Numbers the features. Empty in a dense table.
    is_dense: bool
    in_blocks: bool
    lists: Vector[BlockList]  # By a feature's number.
    blocks: Vector[ClassBlock]
    fetches_whole_rows: bool  # Set where scoring is usually followed by an update of every class.
    inclusion: float  # The probability that an update gives a new feature a row.
    is_selective: bool  # Whether some updates make no rows. It then matters which features have one.

    # Averaging and penalties are lazy: they are applied as a weight is read. See `weights_at`.
    averaged: bool
    clock: float
    threshold: float
    shrinkage: float
    l1: float
    l2: float
    adaptive_penalties: bool

    def __init__(self, classes: int, key_bits: int, planes: int, in_blocks: bool = False) -> None:
        padded = 1 if classes == 1 else HALF if classes <= HALF else -(-classes // WIDE) * WIDE
        super().__init__(classes=classes, padded_classes=padded, width=WIDE if in_blocks else padded, planes=planes)
        self.set(mask=(1 << key_bits) - 1, keys=HashMap(), in_blocks=in_blocks, inclusion=1.0, shrinkage=1.0, clock=1.0)
        self.values.renew(self.stride())
        self.lists.renew(1)

    def rows(self) -> np.ndarray:
        """A view by row, plane and class."""
        return self.values.array().reshape(-1, self.planes, self.width)

    def reset(self, rows: int) -> None:
        """Become this many copies of row 0, after row 0."""
        initial = self.rows()[0].copy()
        self.values.renew((rows + 1) * self.stride())
        if initial.any():  # Pages of zeros cost nothing until they are written.
            self.rows()[:] = initial

    def check_room(self) -> None:
        """Refuse to train a table whose rows are so wide that even small data would fill memory."""
        row = 4 * self.stride()
        needed = row * min(self.mask + 1, _FEWEST_FEATURES)
        if needed > AMPLE and needed > room():
            bits = (room() // (8 * self.planes)).bit_length() - 1
            raise OptionError(
                f"with {self.classes:,} classes, memory has room for only {room() // row:,} features, which is the "
                f"limit; use fewer classes, or -b {bits} to make features share weights"
            )

    @property
    def can_densify(self) -> bool:
        return self.width <= HALF and self.mask < MASK and not self.is_selective

    def pays_to_densify(self, features: int) -> bool:
        """Whether a row for every key would take little memory, or not much more than these features' rows do."""
        if features < _FEWEST_TO_DENSIFY or not self.can_densify:
            return False
        row_bytes = 4 * self.stride()
        size = self.mask * row_bytes
        sparsest = next(times for most, times in _SPARSEST.items() if size <= most)
        return size <= sparsest * features * (row_bytes + _BYTES_TO_FIND_A_ROW)

    def densify(self) -> None:
        """Give every key a row. What has been located is then stale."""
        before, keys = self.rows(), self.keys.keys.array()
        self.reset(self.mask + 1)
        self.rows()[keys + 1] = before[1:]
        self.set(keys=HashMap(), is_dense=True)

    def densify_if_it_pays(self) -> None:
        if self.pays_to_densify(len(self.keys.keys)):
            self.densify()

    def restart_mean(self) -> None:
        """Make the weights their mean over time, and start a new mean from there. Predictions do not change."""
        rows = self.rows()
        rows[:, WEIGHTS] -= rows[:, OWN] / self.clock
        rows[:, OWN], self.clock = 0.0, 1.0

    def copy(self, other: "Table") -> None:
        """Take on the contents of a table of the same shape, with room to grow."""
        for ours, theirs in ((self, other), (self.keys, other.keys)):
            for name, vector in theirs.vectors().items():
                getattr(ours, name).reserve(len(vector) if other.is_dense else len(vector) * 3 // 2)
                getattr(ours, name).assign(vector.array())
        self.set(**{name: getattr(other, name) for name in ("mask", "is_dense", "shrinkage", "threshold", "clock")})

    @inline
    def stride(self) -> int:
        return self.width * self.planes

    @inline
    def is_lazy(self, averaged: bool) -> bool:
        """Whether `weights_at` would differ from what is stored."""
        return averaged or self.threshold > 0 or self.l1 + self.l2 > 0

    @inline
    def weights_at(self, cell: int, averaged: bool, zero: Lanes) -> Lanes:
        """The weights from a cell on, as they count, but for a factor of `shrinkage` that all share.

        The mean over time is w − U/clock, with U in the rule's own plane. VW's penalties move each weight towards
        zero by `threshold`. The others move it by r·l1 and divide it by 1 + r·l2, where r is 1/√G if they are adaptive.
        """
        weights = load(self.values, cell, zero)
        if averaged:
            weights = weights - load(self.values, cell + OWN * self.width, zero) / self.clock
        if self.threshold > 0:
            weights = _towards_zero(weights, zero + self.threshold)
        if self.l1 + self.l2 > 0:
            squares = load(self.values, cell + SQUARES * self.width, zero) if self.adaptive_penalties else zero
            rate = 1.0 / root(where(squares > 0.0, squares, 1.0))
            weights = _towards_zero(weights, rate * self.l1) / (rate * self.l2 + 1.0)
        return weights

    @inline
    def weight(self, cell: int, averaged: bool, out: Vector[Float32], to: int) -> None:
        """Write one weight as it counts."""
        store(out, to, self.weights_at(cell, averaged, narrow()) * self.shrinkage)

    @kernel
    def settle(self) -> None:
        """Apply VW's pending penalties to every weight."""
        for row in range(0, len(self.values), self.stride()):
            for cell in range(row, row + self.width):
                weight = _towards_zero(load(self.values, cell, narrow()), narrow() + self.threshold)
                store(self.values, cell, weight * self.shrinkage)
        self.shrinkage, self.threshold = 1.0, 0.0

    @kernel
    def _add_row(self) -> int:
        start = len(self.values)
        self.values.resize(start + self.stride())
        for at in range(self.stride()):
            self.values[start + at] = self.values[at]
        return start // self.stride()

    @kernel
    def add_feature(self, key: int) -> int:
        """Number a new feature, and give it a row or an empty list of blocks."""
        if self.in_blocks:
            self.lists.add()
        else:
            self._add_row()
        return self.keys.add(key)

    @inline
    def row_of(self, number: int) -> int:
        """What `Inputs.rows` holds for the feature of a number: its first cell, or the place of its list."""
        return number if self.in_blocks else number * self.stride()

    @inline
    def cell(self, row: int, of_class: int) -> int:
        """A located feature's cell for a class. This may add a block, and so move the table."""
        if self.in_blocks:
            return self._block(self.lists[row], of_class - of_class % WIDE) * self.stride() + of_class % WIDE
        return row + of_class

    @kernel
    def _block(self, listed: BlockList, first_class: int) -> int:
        """The row of a feature's block, which is added if it is missing."""
        blocks, low, high = self.blocks, listed.first, listed.stop
        while low < high:
            middle = (low + high) // 2
            if blocks[middle].first_class < first_class:
                low = middle + 1
            else:
                high = middle
        if low < listed.stop and blocks[low].first_class == first_class:
            return blocks[low].row
        size, place = listed.stop - listed.first, low - listed.first
        if size & (size - 1) == 0:  # The list is full, so it moves to the end with twice the room.
            end = len(blocks)
            blocks.resize(end + max(2 * size, 1))
            for at in range(size):
                blocks[end + at] = blocks[listed.first + at]
            listed.first = end
        listed.stop = listed.first + size + 1
        for at in range(listed.stop - 1, listed.first + place, -1):
            blocks[at] = blocks[at - 1]
        block = blocks[listed.first + place]
        block.first_class, block.row = first_class, self._add_row()
        return block.row

    @inline
    def locate_densely(self, inputs: Inputs, first: int, stop: int) -> None:
        inputs.rows.resize(len(inputs.features))
        for i in range(first, stop):
            inputs.rows[i] = ((inputs.features.index[i] & self.mask) + 1) * (self.stride() & MASK)

    @inline
    def fetch(self, inputs: Inputs, first: int, stop: int) -> None:
        """Start bringing narrow rows into the processor's cache. One may straddle two lines."""
        for step in range(stop - first):
            prefetch(self.values, inputs.rows[first + step])
            prefetch(self.values, inputs.rows[first + step] + self.stride() - 1)

    @kernel
    def locate(self, inputs: Inputs, first: int, stop: int, admit: bool) -> None:
        """Set `inputs.rows` for a range of the features, adding those that are new if `admit`."""
        if self.is_dense:
            self.locate_densely(inputs, first, stop)
            self.fetch(inputs, first, stop)
            return
        keys, mask, step, missing = self.keys, self.mask, self.row_of(1), False
        index, rows = inputs.features.index, inputs.rows
        rows.resize(len(index))
        for i in range(first, stop):
            keys.prepare(index[i] & mask)
        for i in range(first, stop):
            row = rows[i] = keys.find_short(index[i] & mask) * step
            missing |= row == 0
            prefetch(self.values, row)
        if self.in_blocks:
            for i in range(first, stop):
                prefetch(self.blocks, self.lists[rows[i]].first)
        elif self.width == HALF:
            self.fetch(inputs, first, stop)
        elif self.width > _FLOATS_A_LINE:
            for i in range(first, stop):
                for lane in range(_FLOATS_A_LINE, min(self.width, _MOST_FETCHED), _FLOATS_A_LINE):
                    prefetch(self.values, rows[i] + lane)
        if admit and missing:
            for i in range(first, stop):
                if rows[i] == 0:
                    key = index[i] & mask
                    number = keys.find_short(key)  # It may have come earlier in the range.
                    if not number and uniform(mix(key, float_bits(self.clock))) >= 1 - self.inclusion:
                        number = self.add_feature(key)
                    rows[i] = number * step


@inline
def _towards_zero(weights: Lanes, by: Lanes) -> Lanes:
    return where(weights > by, weights - by, where(weights < 0.0 - by, weights + by, 0.0))


@inline
def _fetch_further(table: Table, rows: Vector[int], first: int, stop: int, lane: int) -> None:
    """While wide rows are scored at one lane, fetch their later lanes, and the planes that an update will need.

    Two steps of `WIDE` lanes share a cache line, so even and odd steps divide the work.
    """
    is_even = lane // WIDE % 2 == 0
    if is_even and lane + _MOST_FETCHED < table.width:
        for i in range(first, stop):
            prefetch(table.values, rows[i] + lane + _MOST_FETCHED)
    if table.fetches_whole_rows:
        plane = SQUARES if is_even else OWN
        for i in range(first, stop):
            prefetch(table.values, rows[i] + lane + plane * table.width)


@inline
def _add_lanes(
    table: Table, inputs: Inputs, first: int, stop: int, lane: int, sums: Vector[Float32], to: int, zero: Lanes
) -> None:
    rows, value, averaged = inputs.rows, inputs.features.value, table.averaged and not inputs.learning
    total, other = zero, zero  # They take turns, so that an addition need not wait for the one before.
    if table.is_lazy(averaged):
        for i in range(first, stop):
            total, other = other, total + table.weights_at(rows[i] + lane, averaged, zero) * value[i]
    else:
        for i in range(first, stop):
            total, other = other, total + load(table.values, rows[i] + lane, zero) * value[i]
    store(sums, to + lane, load(sums, to + lane, zero) + (total + other) * table.shrinkage)


@kernel
def _add_blocks(table: Table, inputs: Inputs, first: int, stop: int, sums: Vector[Float32], to: int) -> None:
    stride, averaged = table.stride(), table.averaged and not inputs.learning
    is_lazy = table.is_lazy(averaged)
    for i in range(first, stop):
        listed, value = table.lists[inputs.rows[i]], wide() + inputs.features.value[i] * table.shrinkage
        for place in range(listed.first, listed.stop):
            cell, at = table.blocks[place].row * stride, to + table.blocks[place].first_class
            weights = table.weights_at(cell, averaged, wide()) if is_lazy else load(table.values, cell, wide())
            store(sums, at, load(sums, at, wide()) + weights * value)


@inline
def add_one_score(table: Table, inputs: Inputs, first: int, stop: int, sums: Vector[Float32], to: int) -> None:
    """sums[to] += Σᵢ wᵢ·xᵢ, where `inputs.rows` holds cells."""
    _add_lanes(table, inputs, first, stop, 0, sums, to, narrow())


@inline
def add_scores(table: Table, inputs: Inputs, first: int, stop: int, sums: Vector[Float32], to: int) -> None:
    """sums[to + k] += Σᵢ wᵢₖ·xᵢ for each class k, over a range of features that have been located."""
    if table.width == 1:
        add_one_score(table, inputs, first, stop, sums, to)
    else:
        _add_class_scores(table, inputs, first, stop, sums, to)


@kernel
def _add_class_scores(table: Table, inputs: Inputs, first: int, stop: int, sums: Vector[Float32], to: int) -> None:
    if table.width == HALF:
        _add_lanes(table, inputs, first, stop, 0, sums, to, half())
    elif table.in_blocks:
        _add_blocks(table, inputs, first, stop, sums, to)
    else:
        for lane in range(0, table.width, WIDE):
            _fetch_further(table, inputs.rows, first, stop, lane)
            _add_lanes(table, inputs, first, stop, lane, sums, to, wide())
