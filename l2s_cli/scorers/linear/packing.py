"""A weight table as the arrays of a model file: only the weights that training has touched.

`keys` has a row's key, `touched` a bit for each of its classes, and `values` the planes of each set bit.
`initial` is the row that all others started as.
"""

from typing import Any

import numpy as np

from l2s_cli.errors import ModelError
from l2s_cli.native import Byte, Float32, Struct, UInt32, Vector, entry, inline
from l2s_cli.native.lanes import WIDE, bits, half, load, store, wide
from l2s_cli.native.primitives import lowest_bit
from l2s_cli.scorers.linear.weights import TRAINING_PLANES, Weights, settle

DAMAGED = "the model's weights do not fit its options: the file is damaged"


class Packed(Struct):
    keys: Vector[UInt32]
    touched: Vector[Byte]
    values: Vector[Float32]

    @classmethod
    def of(cls, state: dict[str, Any]) -> "Packed":
        """For reading, an element at a time."""
        packed = cls()
        for name, vector in packed.vectors().items():
            vector.borrow(state[name])
        return packed


@inline
def row_bytes(width: int) -> int:
    """How much of `touched` a row has."""
    return (width + WIDE - 1) // WIDE


@entry
def settle_weights(weights: Weights) -> None:
    settle(weights)


class _Packer(Struct):
    """Keeps the cells that differ from `earlier` rows, the first of which stands for any that they lack."""

    weights: Weights
    earlier: Vector[Float32]
    subtracts: bool  # It keeps the differences, not the values.
    order: Vector[int]  # Of the rows, unless it is empty.
    packed: Packed  # Long enough for every row.

    @inline
    def lone_weight(self, row: int, old: int, place: int, taken: int) -> int:
        """Whether it differs is as good as random, so it is written in any case, and counted only if so."""
        now, before = load(self.weights.values, row, half()), load(self.earlier, old, half())
        differs = bits(now != before) & (1 << self.weights.planes) - 1 > 0
        self.packed.touched[place] = differs
        store(self.packed.values, taken, now - before if self.subtracts else now)
        return taken + self.weights.planes * differs

    @inline
    def classes(self, row: int, old: int, place: int, taken: int) -> int:
        values, earlier, width, stride = self.weights.values, self.earlier, self.weights.width, self.weights.stride()
        for byte in range(row_bytes(width)):
            differing = 0
            for at in range(byte * WIDE, stride, width):
                differing |= bits(load(values, row + at, wide()) != load(earlier, old + at, wide()))
            differing &= (1 << min(width, WIDE)) - 1
            self.packed.touched[place * row_bytes(width) + byte] = differing
            while differing:
                at, differing = byte * WIDE + lowest_bit(differing), differing & differing - 1
                while at < stride:
                    now = values[row + at]
                    self.packed.values[taken] = now - earlier[old + at] if self.subtracts else now
                    at, taken = at + width, taken + 1
        return taken


@entry
def _pack(packer: _Packer) -> None:
    weights, packed, rows, taken = packer.weights, packer.packed, 0, 0
    keeps_all = not (packer.subtracts or weights.can_spread)  # Where a table may spread, having a row means nothing.
    for place in range(len(weights.values) // weights.stride() - 1):
        number = packer.order[place] if len(packer.order) else place
        row, before = (number + 1) * weights.stride(), taken
        old = row if row < len(packer.earlier) else 0
        if weights.width == 1:
            taken = packer.lone_weight(row, old, rows, taken)
        else:
            taken = packer.classes(row, old, rows, taken)
        packed.keys[rows] = number if weights.has_spread else weights.rows.keys[number]
        rows += (taken > before) | keeps_all
    packed.keys.size, packed.touched.size, packed.values.size = rows, rows * row_bytes(weights.width), taken


@entry
def _unpack(weights: Weights, packed: Packed, planes: int) -> None:
    """Fill an empty table, whose first row is set, from values that have this many planes."""
    values, width, stride, byte, taken = weights.values, weights.width, weights.stride(), 0, 0
    if not weights.has_spread:
        weights.rows.rebuild()
        values.resize((len(packed.keys) + 1) * stride)
    for place in range(len(packed.keys)):
        row = ((packed.keys[place] & weights.mask if weights.has_spread else place) + 1) * stride
        for at in range(0 if weights.has_spread else stride):
            values[row + at] = values[at]
        for chunk in range(0, width, WIDE):
            touched, byte = packed.touched[byte], byte + 1
            while touched:
                lane, touched = chunk + lowest_bit(touched), touched & (touched - 1)
                if lane >= weights.classes or taken + planes > len(packed.values):
                    raise ModelError(DAMAGED)
                for plane in range(min(planes, weights.planes)):
                    values[row + lane + plane * width] = packed.values[taken + plane]
                taken += planes


def pack(weights: Weights, since: Weights | None = None) -> dict[str, Any]:
    """Given what the table was copied from, with the rows in the same places, only the increases `since` then."""
    packed, rows = Packed(), len(weights.values) // weights.stride()
    packed.keys.renew(rows)
    packed.touched.renew(rows * row_bytes(weights.width))
    packed.values.renew(len(weights.values))
    initial = weights.values.array()[: weights.stride()].reshape(weights.planes, -1).copy()
    packer = _Packer(weights=weights, packed=packed, subtracts=since is not None)
    if since is None:
        packer.earlier.assign(initial)
    else:
        packer.earlier.borrow(since.values.array())
    if weights.can_spread:  # In the order of the keys, so that the file does not show whether it has.
        packer.order.assign(np.argsort(weights.rows.keys.array()))
    _pack(packer)
    return {
        "keys": packed.keys.array(),
        "touched": packed.touched.array(),
        "values": packed.values.array().reshape(-1, weights.planes),
        "initial": initial,
        "shrinkage": weights.shrinkage,
        "threshold": weights.threshold,
        "clock": weights.clock,
    }


def for_prediction(state: dict[str, Any], averaged: bool) -> dict[str, Any]:
    """A packed table without the update rule's state; if `averaged`, with the mean weights over time."""
    values = state["values"]
    if not state["clock"] >= 1:
        raise ModelError(DAMAGED)
    if averaged and values.shape[1] > 1:
        values = values[:, :1] - values[:, 2:] / np.float32(state["clock"])
    return state | {
        "values": np.ascontiguousarray(values[:, :1]),
        "initial": state["initial"][:1],
        "clock": 1.0,
    }


def unpack(weights: Weights, state: dict[str, Any] | Weights) -> None:
    """Replace a table's contents. Planes that the state lacks start afresh, and those that the table lacks go."""
    if isinstance(state, Weights):
        weights.copy(state)
        return
    planes = state["values"].shape[1]
    fits = state["initial"].shape == (planes, weights.width) and 1 <= planes <= TRAINING_PLANES
    if not fits or len(state["touched"]) != len(state["keys"]) * row_bytes(weights.width):
        raise ModelError(DAMAGED)
    weights.values.size = weights.stride()
    weights.values.array()[: planes * weights.width] = state["initial"][: weights.planes].ravel()
    weights.set(has_spread=False, **{name: state[name] for name in ("shrinkage", "threshold", "clock")})
    if len(state["keys"]) >= weights.rows_to_spread:
        weights.start_spread(weights.values.array())
    else:
        weights.rows.keys.assign(state["keys"])
    _unpack(weights, Packed.of(state), planes)
