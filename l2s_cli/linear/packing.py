"""A weight table as the arrays of a model file: only the weights that training has touched.

`keys` has a row's key, `touched` a bit for each of its classes, and `values` the planes of each set bit.
`initial` is the row that all others started as.
"""

from typing import Any

import numpy as np

from l2s_cli.errors import ModelError
from l2s_cli.linear.weights import TRAINING_PLANES, Weights, settle
from l2s_cli.native import Byte, Float32, Struct, UInt32, Vector, entry, inline
from l2s_cli.native.lanes import WIDE, bits, half, load, store, wide
from l2s_cli.native.primitives import lowest_bit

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


@entry
def settle_weights(weights: Weights) -> None:
    settle(weights)


@inline
def _differing(weights: Weights, row: int, earlier: Vector[Float32], earlier_row: int, chunk: int) -> int:
    """A bit for each class from `chunk`, up to eight, that differs between the rows in some plane."""
    values, touched = weights.values, 0
    if weights.width == 1:  # Its planes lie side by side.
        return int(
            bits(load(values, row, half()) != load(earlier, earlier_row, half())) & (1 << weights.planes) - 1 > 0
        )
    for at in range(chunk, weights.stride(), weights.width):
        touched |= bits(load(values, row + at, wide()) != load(earlier, earlier_row + at, wide()))
    return touched & (1 << min(weights.width, WIDE)) - 1


@entry
def _pack(weights: Weights, order: Vector[int], earlier: Vector[Float32], subtracts: bool, packed: Packed) -> None:
    """Keep what differs from the `earlier` rows, the first of which stands for those that it lacks.

    Rows are taken in the `order`, unless that is empty. The packed vectors are long enough for all of them.
    Whether a lone weight differs is as good as random, so it is written in any case and kept only if so.
    """
    values, width, stride, planes = weights.values, weights.width, weights.stride(), weights.planes
    rows, row_bytes, taken = 0, (width + WIDE - 1) // WIDE, 0
    keeps_all = not (subtracts or weights.can_spread)  # Where a table may spread, having a row means nothing.
    for place in range(len(values) // stride - 1):
        number = order[place] if len(order) else place
        row, before = (number + 1) * stride, taken
        old = row if row < len(earlier) else 0
        if width == 1:
            touched = packed.touched[rows] = _differing(weights, row, earlier, old, 0)
            store(
                packed.values, taken, load(values, row, half()) - (load(earlier, old, half()) if subtracts else half())
            )
            taken += planes * touched
        for byte in range(row_bytes if width > 1 else 0):
            touched = packed.touched[rows * row_bytes + byte] = _differing(weights, row, earlier, old, byte * WIDE)
            while touched:
                at, touched = byte * WIDE + lowest_bit(touched), touched & touched - 1
                while at < stride:
                    packed.values[taken] = values[row + at] - earlier[old + at] if subtracts else values[row + at]
                    at, taken = at + width, taken + 1
        packed.keys[rows] = number if weights.has_spread else weights.rows.keys[number]
        rows += (taken > before) | keeps_all
    packed.keys.size, packed.touched.size, packed.values.size = rows, rows * row_bytes, taken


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
    packed, order, rows = Packed(), Vector[int](int), len(weights.values) // weights.stride()
    if weights.can_spread:  # In the order of the keys, so that the file does not show whether it has.
        order.assign(np.argsort(weights.rows.keys.array()))
    packed.keys.renew(rows)
    packed.touched.renew(rows * -(-weights.width // WIDE))
    packed.values.renew(len(weights.values))
    initial = Vector[float](Float32)
    initial.assign(weights.values.array()[: weights.stride()])
    _pack(weights, order, initial if since is None else since.values, since is not None, packed)
    return {
        "keys": packed.keys.array(),
        "touched": packed.touched.array(),
        "values": packed.values.array().reshape(-1, weights.planes),
        "initial": initial.array().reshape(weights.planes, -1),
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
    if not fits or len(state["touched"]) != len(state["keys"]) * ((weights.width + 7) // 8):
        raise ModelError(DAMAGED)
    weights.values.size = weights.stride()
    weights.values.array()[: planes * weights.width] = state["initial"][: weights.planes].ravel()
    weights.set(has_spread=False, **{name: state[name] for name in ("shrinkage", "threshold", "clock")})
    if len(state["keys"]) >= weights.rows_to_spread:
        weights.start_spread(weights.values.array())
    else:
        weights.rows.keys.assign(state["keys"])
    _unpack(weights, Packed.of(state), planes)
