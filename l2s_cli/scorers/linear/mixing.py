"""Distributed training: the changes that a worker made to its copy of a table, and the mixture of all workers'.

For one weight, with Δw, ΔG and ΔU the changes of its three planes on worker i:

    sᵢ = √ΔGᵢ                       how much the worker saw of it
    ΔG = Σ ΔGᵢ
    Δw = Σ sᵢ·Δwᵢ / D               and ΔU likewise, with D = Σ sᵢ

So a weight that one worker alone touched keeps its whole change, where a plain mean would divide it by the number
of workers.

Weights that are averaged over time bear a longer step: D is the geometric mean of Σ sᵢ and of √ΔG, which is what
AdaGrad would have divided by. Their ΔU is Σ t·Δw over the clock t, first moved to the clock that ran furthest.

Changes are packed as a table is, with only the cells that changed. Their `initial` is what row 0 has become.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from l2s_cli.native import Float32, Vector, entry, inline
from l2s_cli.native.lanes import WIDE
from l2s_cli.scorers.linear.packing import Packed, add, pack
from l2s_cli.scorers.linear.table import TRAINING_PLANES, Table

_LEAST_SHARE = 1e-10  # Of a weight that only regularisation moved.
_TERMS = 4  # While they are summed, a cell holds s·Δw, ΔG, s·ΔU and s.


@entry
def _settle_all(table: Table) -> None:
    table.settle()


def _settle(table: Table) -> None:
    if table.shrinkage != 1 or table.threshold != 0:
        _settle_all(table)


def _move_untouched(table: Table, initial: NDArray[np.float32]) -> None:
    """Replace row 0 and every cell like it, which regularisation moves when weights do not start from zero."""
    rows = table.rows()
    if not np.array_equal(rows[0, :, 0], initial):
        np.copyto(rows, initial[:, None], where=(rows == rows[0]).all(axis=1, keepdims=True))


def changes_of(trained: Table, shared: Table) -> Packed:
    """What training did to a copy of the shared table. The copy cannot be used afterwards."""
    _settle(trained)
    _settle(shared)
    if trained.is_dense and not shared.is_dense:
        shared.densify()
    initial = trained.rows()[0, :, 0].copy()
    _move_untouched(trained, shared.rows()[0, :, 0])
    return pack(trained, since=shared) | {"initial": initial, "start": shared.clock}


def apply(shared: Table, changes: Packed) -> None:
    _settle(shared)
    add(shared, changes)
    _move_untouched(shared, changes["initial"])
    shared.clock = changes["clock"]
    shared.densify_if_it_pays()


@inline
def _share(squares: float) -> float:
    return math.sqrt(max(squares, _LEAST_SHARE**2))


@entry
def _weigh(cells: Vector[Float32], start: float, stretch: float, terms: Vector[Float32]) -> None:
    """Turn each cell's changes into its terms. The clock's run from `start` is made `stretch` times as long."""
    for cell in range(len(terms) // _TERMS):
        moved, squares, timed = cells[3 * cell], cells[3 * cell + 1], cells[3 * cell + 2]
        share, at = _share(squares), _TERMS * cell
        terms[at], terms[at + 1], terms[at + 3] = share * moved, squares, share
        terms[at + 2] = share * (start * moved + (timed - start * moved) * stretch)


@entry
def _divide(terms: Vector[Float32], averaged: bool, cells: Vector[Float32]) -> None:
    """Turn each cell's summed terms into its changes."""
    for cell in range(len(terms) // _TERMS):
        at = _TERMS * cell
        divisor = math.sqrt(terms[at + 3] * _share(terms[at + 1])) if averaged else terms[at + 3]
        cells[3 * cell], cells[3 * cell + 1] = terms[at] / divisor, terms[at + 1]
        cells[3 * cell + 2] = terms[at + 2] / divisor


def _vectors(packed: Packed, planes: int) -> tuple[Vector[Float32], Vector[Float32]]:
    """The cells' values, and room for as many cells of so many planes."""
    given, made = Vector[float](Float32), Vector[float](Float32)
    given.borrow(packed["values"])
    made.renew(planes * len(packed["values"]))
    return given, made


def mixture(changes: Sequence[Packed]) -> Packed:
    first, clock = changes[0], max(one["clock"] for one in changes)
    sums = Table(first["classes"], first["key_bits"], _TERMS, in_blocks=first["classes"] > WIDE)
    if sums.pays_to_densify(max(len(one["keys"]) for one in changes)):
        sums.densify()
    for one in changes:
        (cells, terms), start, end = _vectors(one, _TERMS), one["start"], one["clock"]
        _weigh(cells, start, (clock - start) / (end - start) if one["averaged"] and start < end else 1.0, terms)
        add(sums, one | {"values": terms.array().reshape(-1, _TERMS)})
    total = pack(sums)
    terms, cells = _vectors(total, TRAINING_PLANES)
    _divide(terms, first["averaged"] and clock > 1, cells)
    return total | {"values": cells.array().reshape(-1, TRAINING_PLANES), "initial": first["initial"], "clock": clock}
