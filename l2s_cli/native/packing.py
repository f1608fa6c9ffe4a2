"""Python values laid out for compiled code to read: numbers, strings, arrays, and lists and records of them.

Many values of one shape are packed together, field by field, as in a column store. `shape_of` finds their shape,
`Packer.pack` lays them out, and in compiled code `unpack` gives one of them back. `compiler/packed.py` is that side.
"""

import itertools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from l2s_cli.native.marks import primitive
from l2s_cli.native.structs import Struct

# A shape is a tuple that starts with one of these. The comment says what follows.
UNSEEN = "unseen"  # No value has shown what it is, as with the items of empty lists.
OBJECT = "object"  # Only the interpreter can read it.
BOOL, INT, FLOAT, STR = "bool", "int", "float", "str"
ARRAY = "array"  # The name of its dtype, and its number of dimensions.
LIST = "list"  # The shape of its items. A set is one too, as is a long tuple or one whose length varies.
OPTIONAL = "optional"  # The shape of those values that are not None.
HIDDEN = "hidden"  # The same, but `unpack` may be told to give None for all of them.
TUPLE, NAMED_TUPLE, DATACLASS, DICT = "tuple", "namedtuple", "dataclass", "dict"  # The fields' names, and their shapes.
STRUCT = "struct"  # Its class. One struct stands for all the values.

Shape = tuple[Any, ...]
_LONGEST_TUPLE = 4  # Unless its fields differ in type.
_MOST_FIELDS = 64
_DEEPEST = 8  # A tree is as deep as its data, and no compiled function could follow it down.


def _sort_of(kind: type) -> str:
    if kind in (bool, np.bool_):
        return BOOL
    if kind is int or issubclass(kind, np.signedinteger):
        return INT
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return NAMED_TUPLE
    if hasattr(kind, "__dataclass_fields__"):
        return DATACLASS
    plain = {float: FLOAT, np.float64: FLOAT, str: STR, np.str_: STR, np.ndarray: ARRAY, list: LIST, tuple: TUPLE}
    return (plain | {dict: DICT, set: LIST, frozenset: LIST}).get(kind, OBJECT)


def _names(sort: str, value: Any) -> tuple[Any, ...]:
    if sort == DATACLASS:
        import dataclasses

        return tuple(field.name for field in dataclasses.fields(value))
    if sort == DICT:
        return tuple(sorted(value)) if all(type(name) is str for name in value) else ()
    return value._fields if sort == NAMED_TUPLE else tuple(range(len(value)))


def _field(sort: str, values: Sequence[Any], name: Any) -> list[Any]:
    return list(map(operator.itemgetter(name) if sort in (TUPLE, DICT) else operator.attrgetter(name), values))


def _items(lists: Sequence[Any]) -> list[Any]:
    return list(itertools.chain.from_iterable(lists))


def _record_shape(sort: str, values: Sequence[Any], known: Shape, depth: int) -> Shape:
    """Dictionaries have the keys that all of them have. Other records must agree in their fields."""
    samples = values if sort in (TUPLE, DICT) else {type(value): value for value in values}.values()
    layouts = {_names(sort, value) for value in samples} | ({known[1]} if known[0] == sort else set())
    names = min(layouts, key=len)
    if sort == DICT:
        names = tuple(name for name in names if all(name in layout for layout in layouts))
    elif len(layouts) > 1:
        return (OBJECT,)
    if not 0 < len(names) <= _MOST_FIELDS:
        return (OBJECT,)
    earlier = dict(zip(*known[1:])) if known[0] == sort else {}
    fields = (shape_of(_field(sort, values, name), earlier.get(name, (UNSEEN,)), depth + 1) for name in names)
    return sort, names, tuple(fields)


def _sequence_shape(values: Sequence[Any], are_tuples: bool, known: Shape, depth: int) -> Shape:
    if are_tuples and known[0] != LIST:
        record = _record_shape(TUPLE, values, known, depth)
        if record[0] == TUPLE and (len(record[1]) <= _LONGEST_TUPLE or len(set(record[2])) > 1):
            return record
    return LIST, shape_of(_items(values), known[1] if known[0] == LIST else (UNSEEN,), depth + 1)


def shape_of(values: Sequence[Any], known: Shape = (UNSEEN,), depth: int = 0) -> Shape:
    """The shape of some values. Where they leave a choice it is the `known` one, so that code need not be made anew."""
    kinds = set(map(type, values))
    if type(None) in kinds or known[0] == OPTIONAL:
        present = [value for value in values if value is not None]
        return OPTIONAL, shape_of(present, known[1] if known[0] == OPTIONAL else known, depth)
    if not kinds:
        return known
    sorts = set(map(_sort_of, kinds))
    if sorts <= {INT, FLOAT}:
        if max(map(abs, values)) >= 1 << 63 and INT in sorts:
            return (OBJECT,)
        return (FLOAT,) if FLOAT in sorts or known[0] == FLOAT else (INT,)
    if depth < _DEEPEST and sorts <= {LIST, TUPLE}:
        return _sequence_shape(values, LIST not in sorts, known, depth)
    if depth == _DEEPEST or len(sorts) > 1:
        return (OBJECT,)
    if (sort := sorts.pop()) == ARRAY:
        (dtype, dimensions), *others = {(value.dtype, value.ndim) for value in values}
        is_plain = dtype.kind in "biuf" and dtype.isnative and dtype != np.float16
        return (ARRAY, dtype.name, dimensions) if is_plain and dimensions and not others else (OBJECT,)
    return _record_shape(sort, values, known, depth) if sort in (NAMED_TUPLE, DATACLASS, DICT) else (sort,)


def restored_shape(saved: Any) -> Any:
    """A shape that has been through JSON, which has lists for tuples."""
    return tuple(map(restored_shape, saved)) if isinstance(saved, list | tuple) else saved


class Packer:
    """It owns the memory of all that it has packed. The values of one shape are a column, known by its address."""

    def __init__(self) -> None:
        self._kept: list[Any] = []

    def store(self, numbers: ArrayLike, dtype: Any = np.int64) -> int:
        """The address of some numbers. An array is not copied if it can serve as it is."""
        self._kept.append(np.require(numbers, dtype, ["C", "A"]))
        return int(self._kept[-1].ctypes.data)

    def pack(self, values: Sequence[Any], shape: Shape) -> int:
        sort = shape[0]
        if sort in (BOOL, INT, FLOAT):
            return self.store(values, np.float64 if sort == FLOAT else np.int64)
        if sort == STR:  # For each: its address, its length and its largest code point.
            return self._pack_strings(values)
        if sort == ARRAY:  # For each: its address and its sizes.
            return self.store([(self.store(value, value.dtype), *value.shape) for value in values])
        if sort == LIST:  # The column of all their items, and then where each list starts in it.
            items = self.pack(_items(values), shape[1])
            return self.store([items, *itertools.accumulate(map(len, values), initial=0)])
        if sort in (OPTIONAL, HIDDEN):  # The column of those that are present, and then each one's place in it, or −1.
            is_present = np.array([value is not None for value in values], bool)
            present = self.pack(list(itertools.compress(values, is_present)), shape[1])
            return self.store(np.append(present, np.where(is_present, np.cumsum(is_present) - 1, -1)))
        if sort in (TUPLE, NAMED_TUPLE, DATACLASS, DICT):  # The column of each field.
            return self.store([self.pack(_field(sort, values, name), field) for name, field in zip(*shape[1:])])
        return 0

    def _pack_strings(self, strings: Sequence[str]) -> int:
        """As in Python itself, a string's characters each take the fewest of 1, 2 or 4 bytes that hold them all."""
        points = np.frombuffer(("".join(strings) + "\0").encode("utf-32-le", "surrogatepass"), "<u4")
        lengths = np.fromiter(map(len, strings), np.int64, len(strings))
        starts = np.cumsum(lengths) - lengths
        tops = np.where(lengths > 0, np.maximum.reduceat(points, starts), 0)
        addresses = np.zeros(len(strings), np.int64)
        for dtype, lowest in ((np.uint8, 0), (np.uint16, 1 << 8), (np.uint32, 1 << 16)):
            if (needs_it := tops >= lowest).any():
                addresses[needs_it] = self.store(points.astype(dtype), dtype) + starts[needs_it] * dtype().itemsize
        return self.store(np.stack([addresses, lengths, tops], 1))


def layout(shape: Shape) -> type[Struct]:
    """A class that stands for a shape, since compiled code can pass a class to `unpack`."""
    return type("Layout", (Struct,), {"__shape__": shape})


@primitive
def unpack(layout: type[Struct], column: int, index: int, hides: bool) -> Any:
    """One value of a column. If it `hides`, the parts that are `HIDDEN` are None. Compiled code only."""
    raise NotImplementedError


@primitive
def array_or_struct(given: Any) -> tuple[Any, Any]:
    """An array and None, or else None and whatever was given."""
    return (given, None) if isinstance(given, np.ndarray) else (None, given)
