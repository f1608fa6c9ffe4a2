"""The changes to a weight table: finding them, and applying them.

They are packed as a table is, with only the cells that changed. Their `initial` is what row 0 has become.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.native import entry
from l2s_cli.native.lanes import WIDE
from l2s_cli.native.primitives import lowest_bit
from l2s_cli.scorers.linear.packing import Packed, pack, settle_weights
from l2s_cli.scorers.linear.weights import Weights

Table = dict[str, Any]


def _settle(weights: Weights) -> None:
    if weights.shrinkage != 1 or weights.threshold != 0:
        settle_weights(weights)


def _rows(weights: Weights) -> NDArray[np.float32]:
    return weights.values.array().reshape(-1, weights.planes, weights.width)


def _move_untouched(weights: Weights, initial: NDArray[np.float32]) -> None:
    """Replace row 0 and every cell like it, which regularisation moves when weights do not start from zero."""
    rows = _rows(weights)
    if not np.array_equal(rows[0], initial):
        np.copyto(rows, initial, where=(rows == rows[0]).all(axis=1, keepdims=True))


def changes_of(trained: Weights, shared: Weights) -> Table:
    """What training did to a copy of the shared table. The copy is spoilt."""
    _settle(trained)
    _settle(shared)
    if trained.has_spread and not shared.has_spread:
        shared.spread()
    initial = _rows(trained)[0].copy()
    _move_untouched(trained, _rows(shared)[0])
    return pack(trained, since=shared) | {"initial": initial, "start": shared.clock}


@entry
def _apply(weights: Weights, changes: Packed) -> None:
    values, width, stride, byte, taken = weights.values, weights.width, weights.stride(), 0, 0
    for place in range(len(changes.keys)):
        key = changes.keys[place]
        weights.rows.prepare_ahead(changes.keys, place)
        row = (key + 1 if weights.has_spread else weights.rows.find_short(key) or weights.add_row(key)) * stride
        for chunk in range(0, width, WIDE):
            touched, byte = changes.touched[byte], byte + 1
            while touched:
                at, touched = chunk + lowest_bit(touched), touched & touched - 1
                while at < stride:
                    values[row + at] += changes.values[taken]
                    at, taken = at + width, taken + 1


def apply(shared: Weights, changes: Table) -> None:
    _settle(shared)
    _apply(shared, Packed.of(changes))
    _move_untouched(shared, changes["initial"])
    shared.clock = changes["clock"]
    shared.spread_if_it_pays()
