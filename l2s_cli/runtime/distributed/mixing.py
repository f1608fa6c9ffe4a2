"""Mixing several workers' changes to one table.

For one weight, with Δw, ΔG and ΔU the changes of its three planes on worker i:

    sᵢ = √ΔGᵢ                       how much the worker saw of it
    ΔG = Σ ΔGᵢ
    Δw = Σ sᵢ·Δwᵢ / D               and ΔU likewise, with D = Σ sᵢ

So a weight that one worker alone touched keeps its whole change, where a plain mean would divide it by the number
of workers.

A learner that averages its weights over time bears a longer step: D is the geometric mean of Σ sᵢ and of √ΔG, which
is what AdaGrad would have divided by. Its ΔU is Σ t·Δw over its clock t, first moved to the clock that ran furthest.
"""

import functools
import math
from collections.abc import Sequence

from l2s_cli.features.numbering import Numbering
from l2s_cli.native import Byte, Float32, Struct, Vector, entry, inline
from l2s_cli.native.lanes import half, load, store
from l2s_cli.runtime.distributed.tables import Table
from l2s_cli.scorers.linear.packing import Packed, row_bytes

_LEAST_SHARE = 1e-10  # Of a weight that only regularisation moved.
_TERMS = 4  # While they are summed, a cell holds s·Δw, ΔG, s·ΔU and s.


@inline
def _share(squares: float) -> float:
    return math.sqrt(max(squares, _LEAST_SHARE**2))


@entry
def _weigh(cells: Vector[Float32], start: float, stretch: float, terms: Vector[Float32]) -> None:
    """The clock's run from `start` is made `stretch` times as long."""
    for cell in range(len(terms) // _TERMS):
        moved, squares, timed = cells[3 * cell], cells[3 * cell + 1], cells[3 * cell + 2]
        share, at = _share(squares), _TERMS * cell
        terms[at], terms[at + 1], terms[at + 3] = share * moved, squares, share
        terms[at + 2] = share * (start * moved + (timed - start * moved) * stretch)


@entry
def _divide(terms: Vector[Float32], averages: bool, cells: Vector[Float32]) -> None:
    for cell in range(len(terms) // _TERMS):
        at = _TERMS * cell
        divisor = math.sqrt(terms[at + 3] * _share(terms[at + 1])) if averages else terms[at + 3]
        cells[3 * cell], cells[3 * cell + 1] = terms[at] / divisor, terms[at + 1]
        cells[3 * cell + 2] = terms[at + 2] / divisor


def _weighed(changes: Table, clock: float) -> Packed:
    start, end, packed = changes["start"], changes["clock"], Packed.of(changes)
    terms = Packed.of(changes)
    terms.values.renew(_TERMS * len(changes["values"]))
    _weigh(packed.values, start, (clock - start) / (end - start) if start < end else 1.0, terms.values)
    return terms


class _Sum(Struct):
    left: Packed
    right: Packed
    out: Packed  # Long enough for all that there can be.
    row_bytes: int
    taken: int  # Of the left's values.
    written: int
    rows: Numbering  # Of the right table, with where each row's values start, and whether the left has it too.
    starts: Vector[int]
    shared: Vector[Byte]


@inline
def _add_row(total: _Sum, key: int, left_row: int, right_row: int) -> None:
    """A row that is negative is missing."""
    left, right, out, size = total.left, total.right, total.out, total.row_bytes
    ours, theirs, to = total.taken, total.starts[max(right_row, 0)], total.written
    for byte in range(size):
        in_left = left.touched[left_row * size + byte] if left_row >= 0 else 0
        in_right = right.touched[right_row * size + byte] if right_row >= 0 else 0
        waiting = out.touched[len(out.keys) * size + byte] = in_left | in_right
        while waiting:
            bit, cell = waiting & -waiting, half()
            if in_left & bit:
                cell, ours = load(left.values, ours, cell), ours + _TERMS
            if in_right & bit:
                cell, theirs = cell + load(right.values, theirs, cell), theirs + _TERMS
            store(out.values, to, cell)
            waiting, to = waiting - bit, to + _TERMS
    out.keys.push(key)
    total.taken, total.written = ours, to


@entry
def _add(total: _Sum) -> None:
    """The left table's rows in their order, then those that only the right one has."""
    left, right, rows, cells = total.left, total.right, total.rows, 0
    rows.rebuild()
    total.shared.zeros(len(right.keys))
    total.starts.resize(len(right.keys) + 1)
    for row in range(len(right.keys)):
        total.starts[row] = cells * _TERMS
        for byte in range(row * total.row_bytes, (row + 1) * total.row_bytes):
            bits = right.touched[byte]
            while bits:
                bits, cells = bits & bits - 1, cells + 1
    for row in range(len(left.keys)):
        rows.prepare_ahead(left.keys, row)
        other = rows.find_short(left.keys[row]) - 1
        if other >= 0:
            total.shared[other] = 1
        _add_row(total, left.keys[row], row, other)
    for row in range(len(right.keys)):
        if not total.shared[row]:
            _add_row(total, right.keys[row], -1, row)
    total.out.touched.size, total.out.values.size = len(total.out.keys) * total.row_bytes, total.written


def _plus(size: int, left: Packed, right: Packed) -> Packed:
    out = Packed()
    for name, vector in out.vectors().items():  # Room that is never written takes no memory.
        vector.renew(len(getattr(left, name)) + len(getattr(right, name)))
    out.keys.size = 0
    _add(_Sum(left=left, right=right, out=out, row_bytes=size, rows=Numbering().set(keys=right.keys.array())))
    return out


def mixed_changes(changes: Sequence[Table]) -> Table:
    clock, size = max(one["clock"] for one in changes), row_bytes(changes[0]["initial"].shape[1])
    total = functools.reduce(functools.partial(_plus, size), (_weighed(one, clock) for one in changes))
    cells = Vector[float](Float32)
    cells.renew(len(total.values) // _TERMS * 3)
    _divide(total.values, clock > 1, cells)
    arrays = {"keys": total.keys.array(), "touched": total.touched.array(), "values": cells.array().reshape(-1, 3)}
    return changes[0] | arrays | {"clock": clock}
