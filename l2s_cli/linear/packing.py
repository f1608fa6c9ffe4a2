"""A weight table as the arrays of a model file: only the weights that training has touched.

`keys` has a row's key, `touched` a bit for each of its classes, and `values` the planes of each set bit.
`initial` is the row that all others started as.
"""

from typing import Any

import numpy as np

from l2s_cli.errors import ModelError
from l2s_cli.linear.weights import Weights, settle
from l2s_cli.native import Byte, Float32, Struct, Vector, entry
from l2s_cli.native.lanes import WIDE, bits, load, wide
from l2s_cli.native.primitives import lowest_bit

DAMAGED = "the model's weights do not fit its options: the file is damaged"


class Packed(Struct):
    touched: Vector[Byte]
    values: Vector[Float32]


@entry
def settle_weights(weights: Weights) -> None:
    settle(weights)


@entry
def _pack(weights: Weights, packed: Packed) -> None:
    values, width, planes = weights.values, weights.width, weights.planes
    for row in range(weights.stride(), len(values), weights.stride()):
        for chunk in range(0, width, WIDE):
            touched = 0
            for at in range(chunk, weights.stride(), width):
                if width == 1:
                    touched |= values[row + at] != values[at]
                else:
                    touched |= bits(load(values, row + at, wide()) != load(values, at, wide()))
            packed.touched.push(touched)
            while touched:
                for plane in range(planes):
                    packed.values.push(values[row + chunk + lowest_bit(touched) + plane * width])
                touched &= touched - 1


@entry
def _unpack(weights: Weights, packed: Packed, planes: int) -> None:
    """Fill the rows of a table whose keys and first row are set, from values that have this many planes."""
    values, width, stride, byte, taken = weights.values, weights.width, weights.stride(), 0, 0
    weights.rows.rebuild()
    values.resize((len(weights.rows) + 1) * stride)
    for row in range(stride, len(values), stride):
        for at in range(stride):
            values[row + at] = values[at]
        for chunk in range(0, width, WIDE):
            touched, byte = packed.touched[byte], byte + 1
            while touched:
                lane, touched = chunk + lowest_bit(touched), touched & (touched - 1)
                if lane >= weights.classes or taken + planes > len(packed.values):
                    raise ModelError(DAMAGED)
                for plane in range(planes):
                    values[row + lane + plane * width] = packed.values[taken + plane]
                taken += planes


def pack(weights: Weights) -> dict[str, Any]:
    packed = Packed()
    _pack(weights, packed)
    return {
        "keys": weights.rows.keys.array().astype(np.uint32),
        "touched": packed.touched.array(),
        "values": packed.values.array().reshape(-1, weights.planes),
        "initial": weights.values.array()[: weights.stride()].reshape(weights.planes, -1).copy(),
        "shrinkage": weights.shrinkage,
        "threshold": weights.threshold,
        "clock": weights.clock,
    }


def for_prediction(state: dict[str, Any], averaged: bool) -> dict[str, Any]:
    """A packed table without the update rule's state; if `averaged`, with the mean weights over time."""
    values = state["values"]
    if averaged and values.shape[1] > 1:
        values = values[:, :1] - values[:, 2:] / np.float32(state["clock"])
    return state | {
        "values": np.ascontiguousarray(values[:, :1]),
        "initial": state["initial"][:1],
        "clock": 1.0,
    }


def unpack(weights: Weights, state: dict[str, Any]) -> None:
    """Replace a table's contents. Planes that the state lacks start afresh."""
    planes = state["values"].shape[1]
    fits = state["initial"].shape == (planes, weights.width) and 1 <= planes <= weights.planes
    if not fits or len(state["touched"]) != len(state["keys"]) * ((weights.width + 7) // 8):
        raise ModelError(DAMAGED)
    weights.values.size = weights.stride()
    weights.values.array()[: planes * weights.width] = state["initial"].ravel()
    weights.rows.keys.assign(state["keys"])
    weights.set(**{name: state[name] for name in ("shrinkage", "threshold", "clock")})
    _unpack(weights, Packed(touched=state["touched"], values=state["values"]), planes)
