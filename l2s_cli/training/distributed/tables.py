"""Arithmetic on packed weight tables. A table of changes is packed too, and has only the cells that changed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.numbering import Numbering
from l2s_cli.native import Byte, Float32, Struct, UInt32, Vector, entry, inline, kernel
from l2s_cli.native.primitives import lowest_bit

Table = dict[str, Any]
_NO_ROW = -1


def is_table(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() >= {"keys", "touched", "values", "initial", "clock"}


class _Cells(Struct):
    """A packed table, and the row that its absent cells come from."""

    keys: Vector[UInt32]
    touched: Vector[Byte]
    values: Vector[Float32]
    absent: Vector[Float32]
    size: int  # The bytes of `touched` that a row has.
    at: int  # The next value to read or write.

    @inline
    def bits(self, row: int, byte: int) -> int:
        return 0 if row == _NO_ROW else self.touched[row * self.size + byte]


class _Sum(Struct):
    left: _Cells
    right: _Cells
    out: _Cells
    sign: float
    width: int
    planes: int
    rows: Numbering  # Of the right table, with where each row's values start, and whether the left has it too.
    starts: Vector[int]
    shared: Vector[Byte]


@kernel
def _add_row(total: _Sum, key: int, left_row: int, right_row: int) -> None:
    """The output's vectors have room for all that there can be."""
    left, right, out, planes, sign = total.left, total.right, total.out, total.planes, total.sign
    ours, theirs, to, row = left.at, total.starts[max(right_row, 0)], out.at, len(out.keys)
    for byte in range(left.size):
        in_left, in_right, kept = left.bits(left_row, byte), right.bits(right_row, byte), 0
        waiting = in_left | in_right
        while waiting:
            bit, keeps = waiting & -waiting, sign > 0
            lane = 8 * byte + lowest_bit(bit)
            for plane in range(planes):
                one = left.values[ours + plane] if in_left & bit else left.absent[plane * total.width + lane]
                other = right.values[theirs + plane] if in_right & bit else right.absent[plane * total.width + lane]
                out.values[to + plane] = one + sign * other
                keeps |= one != other
            ours, theirs = ours + planes * (in_left & bit > 0), theirs + planes * (in_right & bit > 0)
            to, kept, waiting = to + planes * keeps, kept | bit * keeps, waiting - bit
        out.touched[row * left.size + byte] = kept
    if to > out.at:
        out.keys.push(key)
    left.at, out.at = ours, to


@entry
def _add(total: _Sum) -> None:
    """The left table's rows in their order, then those that only the right one has."""
    left, right, rows = total.left, total.right, total.rows
    rows.rebuild()
    total.shared.zeros(len(right.keys))
    total.starts.zeros(len(right.keys) + 1)
    for row in range(len(right.keys)):
        cells = 0
        for byte in range(right.size):
            bits = right.bits(row, byte)
            while bits:
                bits, cells = bits & bits - 1, cells + 1
        total.starts[row + 1] = total.starts[row] + cells * total.planes
    for row in range(len(left.keys)):
        rows.prepare(left.keys[min(row + 16, len(left.keys) - 1)])
        other = rows.find(left.keys[row]) - 1
        if other != _NO_ROW:
            total.shared[other] = 1
        _add_row(total, left.keys[row], row, other)
    for row in range(len(right.keys)):
        if not total.shared[row]:
            _add_row(total, right.keys[row], _NO_ROW, row)


def _cells(table: Table, absent: NDArray[Any]) -> _Cells:
    size = (absent.shape[1] + 7) // 8
    return _Cells(keys=table["keys"], touched=table["touched"], values=table["values"], absent=absent, size=size)


def _combined(left: Table, right: Table, sign: float) -> Table:
    """With a negative sign, the cells that come to zero are left out."""
    planes, width = left["initial"].shape
    total = _Sum(left=_cells(left, left["initial"]), right=_cells(right, right["initial"]), out=_Cells(), sign=sign)
    total.set(width=width, planes=planes, rows=Numbering())
    total.rows.keys.assign(right["keys"])
    for name, vector in total.out.vectors().items():  # Room that is never written takes no memory.
        vector.resize(len(getattr(total.left, name)) + len(getattr(total.right, name)))
    out = total.out
    out.keys.size = 0
    _add(total)
    return left | {
        "keys": out.keys.array(),
        "touched": out.touched.array()[: len(out.keys) * total.left.size],
        "values": out.values.array()[: out.at].reshape(-1, planes),
        "initial": left["initial"] + np.float32(sign) * right["initial"],
    }


def plus(left: Table, right: Table) -> Table:
    return _combined(left, right, 1.0)


def minus(left: Table, right: Table) -> Table:
    return _combined(left, right, -1.0)


def settled(table: Table) -> Table:
    """The same weights, with the regularisation that was pending applied to them."""
    if table["shrinkage"] == 1 and table["threshold"] == 0:
        return table
    values, initial = table["values"].copy(), table["initial"].copy()
    for weights in (values[:, 0], initial[0]):
        weights -= np.clip(weights, -table["threshold"], table["threshold"])
        weights *= table["shrinkage"]
    return table | {"values": values, "initial": initial, "shrinkage": 1.0, "threshold": 0.0}
