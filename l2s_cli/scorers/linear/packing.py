"""A table packed into the arrays of a model file, which hold only the cells that training has touched.

    keys      each feature's key
    counts    how many cells it has
    columns   each cell's class; with one class, a feature has one cell, and neither of these two is kept
    values    each cell's planes
    initial   the planes that every other cell has

The form does not depend on the table's layout, and fits any table of as many classes or more.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import ModelError
from l2s_cli.native import Float32, Struct, UInt32, Vector, entry, inline
from l2s_cli.native.lanes import WIDE, bits, half, load, store, wide
from l2s_cli.native.primitives import lowest_bit
from l2s_cli.scorers.linear.table import SQUARES, TRAINING_PLANES, Table

DAMAGED = "the model's weights do not fit its options: the file is damaged"
_MOST_SQUARES_TO_ROUND, _LARGEST_HALF = 1e8, 65504
Packed = dict[str, Any]
# The fields of a table that say how its weights are read, with the values under which they are read as stored.
AS_STORED = {
    "averaged": False,
    "clock": 1.0,
    "threshold": 0.0,
    "shrinkage": 1.0,
    "l1": 0.0,
    "l2": 0.0,
    "adaptive_penalties": False,
}


class _Cells(Struct):
    """The arrays of a packed table."""

    keys: Vector[UInt32]
    counts: Vector[UInt32]
    columns: Vector[UInt32]
    values: Vector[Float32]

    @classmethod
    def of(cls, packed: Packed) -> "_Cells":
        cells = cls()
        for name, vector in cells.vectors().items():
            vector.borrow(packed.get(name, ()))
        return cells


class _Packer(Struct):
    """Keeps the cells that differ from `earlier` rows, the first of which stands for any that they lack."""

    table: Table
    earlier: Vector[Float32]
    subtracts: bool  # Whether it keeps the differences, not the values.
    order: Vector[int]  # Of the features, unless it is empty.
    cells: _Cells  # Long enough for every cell.

    @inline
    def lone_weight(self, row: int, taken: int) -> bool:
        """Whether it differs is as good as random, so it is written in any case, and counted only if it does."""
        now = load(self.table.values, row, half())
        before = load(self.earlier, row if row < len(self.earlier) else 0, half())
        store(self.cells.values, taken * self.table.planes, now - before if self.subtracts else now)
        return bits(now != before) & ((1 << self.table.planes) - 1) > 0

    @inline
    def row(self, row: int, first_class: int, taken: int) -> int:
        """Append a row's cells to the `taken` before them, and return the new count."""
        values, earlier, width, planes = self.table.values, self.earlier, self.table.width, self.table.planes
        old = row if row < len(earlier) else 0
        for chunk in range(0, width, WIDE):
            differing = 0
            for at in range(chunk, width * planes, width):
                differing |= bits(load(values, row + at, wide()) != load(earlier, old + at, wide()))
            differing &= (1 << min(self.table.classes - first_class - chunk, WIDE)) - 1
            while differing:
                lane, differing = chunk + lowest_bit(differing), differing & (differing - 1)
                self.cells.columns[taken] = first_class + lane
                for plane in range(planes):
                    now, before = values[row + lane + plane * width], earlier[old + lane + plane * width]
                    self.cells.values[taken * planes + plane] = now - before if self.subtracts else now
                taken += 1
        return taken


@entry
def _pack(packer: _Packer) -> None:
    table, cells, kept, taken = packer.table, packer.cells, 0, 0
    keeps_empty = table.is_selective and not packer.subtracts
    for place in range(len(cells.keys) - 1):
        number = 1 + (packer.order[place] if len(packer.order) else place)
        before = taken
        if table.classes == 1:
            taken += packer.lone_weight(table.row_of(number), taken) | keeps_empty
        else:
            if table.in_blocks:
                for at in range(table.lists[number].first, table.lists[number].stop):
                    taken = packer.row(table.blocks[at].row * table.stride(), table.blocks[at].first_class, taken)
            else:
                taken = packer.row(table.row_of(number), 0, taken)
            cells.counts[kept] = taken - before
        cells.keys[kept] = number - 1 if table.is_dense else table.keys.keys[number - 1]
        kept += (taken > before) | keeps_empty
    cells.keys.size, cells.counts.size, cells.columns.size, cells.values.size = kept, kept, taken, taken * table.planes


def pack(table: Table, since: Table | None = None) -> Packed:
    """All that training has touched; or, given the table that this one was copied from, the increases since."""
    cells, features = _Cells(), table.mask + 1 if table.is_dense else len(table.keys.keys)
    cells.keys.renew(features + 1)
    cells.values.renew(len(table.values))
    if table.classes > 1:
        cells.counts.renew(features + 1)
        cells.columns.renew(len(table.values) // table.planes)
    packer = _Packer(table=table, cells=cells, subtracts=since is not None)
    packer.earlier.borrow(table.values.array()[: table.stride()] if since is None else since.values.array())
    # In the order of the keys, so that the file does not show whether the table is dense, or when each row was made.
    if not table.is_dense and (table.can_densify or (since is None and not table.is_selective)):
        packer.order.assign(np.argsort(table.keys.keys.array()))
    _pack(packer)
    packed = {name: getattr(table, name) for name in ("classes", *AS_STORED)}
    packed |= {"key_bits": table.mask.bit_length(), "initial": table.rows()[0, :, 0].copy()}
    packed |= {"keys": cells.keys.array(), "values": cells.values.array().reshape(-1, table.planes)}
    if table.classes > 1:
        small = np.min_scalar_type(table.classes)
        packed |= {"counts": cells.counts.array().astype(small), "columns": cells.columns.array().astype(small)}
    return packed


@entry
def _unpack(table: Table, cells: _Cells, planes: int, adds: bool) -> None:
    """Add the cells to the table's, or else write them to a table that has just their keys, in their order."""
    has_columns, taken = len(cells.counts) > 0, 0
    for place in range(len(cells.keys)):
        key, number = cells.keys[place], place + 1
        if table.is_dense:
            number = (key & table.mask) + 1
        elif adds:
            table.keys.prepare_ahead(cells.keys, place)
            number = table.keys.find_short(key) or table.add_feature(key)
        count = cells.counts[place] if has_columns else 1
        for _ in range(count):
            cell = table.cell(table.row_of(number), cells.columns[taken] if has_columns else 0)
            for plane in range(min(planes, table.planes)):
                at, value = cell + plane * table.width, cells.values[taken * planes + plane]
                table.values[at] = table.values[at] + value if adds else value
            taken += 1


@entry
def _unpack_lone_weights(table: Table, cells: _Cells, planes: int) -> None:
    """A short cut for the commonest large model: a dense table of one class, for prediction."""
    for place in range(len(cells.keys)):
        table.values[(cells.keys[place] & table.mask) + 1] = cells.values[place * planes]


def add(table: Table, packed: Packed) -> None:
    """Add to each cell's planes."""
    _unpack(table, _Cells.of(packed), packed["values"].shape[1], True)


def check(packed: Packed, classes: int) -> None:
    """Kernels trust a packed table, so one from a file is checked first against the classes that it must fit."""
    (cells, planes), features = packed["values"].shape, len(packed["keys"])
    fits = planes in (1, TRAINING_PLANES) and packed["initial"].shape == (planes,) and packed["clock"] >= 1
    fits &= all(0 <= packed.get(name, 0) <= 32 for name in ("key_bits", "least_key_bits"))
    fits &= packed["keys"].shape == (features,)
    fits &= planes > 1 or not (packed["averaged"] or packed["l1"] or packed["l2"])
    if "counts" in packed:
        counts, columns = packed["counts"], packed["columns"]
        fits &= counts.dtype.kind == columns.dtype.kind == "u" and counts.itemsize <= 4
        fits &= (counts.shape, columns.shape, counts.sum()) == ((features,), (cells,), cells)
        fits &= columns.max(initial=0) < classes
    if not (fits and ("counts" in packed or cells == features)):
        raise ModelError(DAMAGED)


def unpack(table: Table, packed: Packed) -> None:
    """Fill a new table. Planes that it lacks are dropped, and those that only it has start afresh."""
    keys, planes = packed["keys"], packed["values"].shape[1]
    table.set(**{name: packed[name] for name in ("shrinkage", "threshold", "clock")})
    unrecorded: int = max(table.mask.bit_length(), packed.get("least_key_bits", 0))  # See `migration`.
    table.mask = (1 << packed.get("key_bits", unrecorded)) - 1  # More classes do not change the keys.
    table.rows()[0, :planes] = packed["initial"][: table.planes, None]
    if table.pays_to_densify(len(keys)):
        table.densify()
    else:
        table.keys.keys.assign(keys)
        _index(table)
        if table.in_blocks:
            table.lists.renew(len(keys) + 1)
        else:
            table.reset(len(keys))
    if table.is_dense and table.stride() == 1 and "counts" not in packed:
        _unpack_lone_weights(table, _Cells.of(packed), planes)
    else:
        _unpack(table, _Cells.of(packed), planes, False)


@entry
def _index(table: Table) -> None:
    table.keys.rebuild()


@entry
def _read_weights(table: Table, out: Vector[Float32]) -> None:
    for number in range(len(out)):
        table.weight(number * table.planes, table.averaged, out, number)


def _final_weights(packed: Packed, values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Cells' planes lie as those of a table with one class do, so they are read as one."""
    table, out = Table(1, 0, values.shape[1]).set(**{name: packed[name] for name in AS_STORED}), Vector[float](Float32)
    table.values.borrow(values)
    out.renew(len(values))
    _read_weights(table, out)
    return out.array()


def reads_as_stored(packed: Packed) -> bool:
    return not any(packed[name] for name in ("averaged", "threshold", "l1", "l2")) and packed["shrinkage"] == 1


def for_prediction(packed: Packed) -> Packed:
    """The weights alone, with averaging and penalties applied."""
    if reads_as_stored(packed):
        values, initial = np.ascontiguousarray(packed["values"][:, 0]), packed["initial"][:1]
    else:
        values, initial = _final_weights(packed, packed["values"]), _final_weights(packed, packed["initial"][None])
    return packed | AS_STORED | {"values": values[:, None], "initial": initial}


def compacted(packed: Packed, rounds: bool) -> Packed:
    """For prediction, less the cells that are as they began; if `rounds`, in half precision where that is harmless.

    It is not where features have huge values, which show in the squared gradients: their weights are tiny.
    """
    squares = packed["values"][:, SQUARES : SQUARES + 1].max(initial=0)
    packed = for_prediction(packed)
    if rounds and squares < _MOST_SQUARES_TO_ROUND and np.abs(packed["values"]).max(initial=0) < _LARGEST_HALF:
        packed["values"] = packed["values"].astype(np.float16)
    return only(packed, packed["values"][:, 0] != packed["initial"][0])


def listed(packed: Packed) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each cell's key and class."""
    if "counts" not in packed:
        return packed["keys"], np.zeros(len(packed["keys"]), np.uint8)
    return np.repeat(packed["keys"], packed["counts"]), packed["columns"]


def only(packed: Packed, kept: NDArray[np.bool_]) -> Packed:
    """Some of the cells, and the features that have any of them."""
    if kept.all():
        return packed
    if "counts" not in packed:
        return packed | {"keys": packed["keys"][kept], "values": packed["values"][kept]}
    kept_before = np.concatenate([[0], np.cumsum(kept)])
    counts = np.diff(kept_before[np.cumsum(packed["counts"], dtype=np.int64)], prepend=0).astype(packed["counts"].dtype)
    arrays = {"keys": packed["keys"][counts > 0], "counts": counts[counts > 0]}
    return packed | arrays | {"columns": packed["columns"][kept], "values": packed["values"][kept]}
