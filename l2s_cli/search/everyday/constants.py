"""The lists, sets, dictionaries, arrays and patterns at the top of a task's file, as structs that compiled code reads.

A struct's class depends only on the types of the contents. So the contents cost no compiling, and are never cached.
Values are held in columns, each of which has `at(index)`.
"""

import collections
import ctypes
import functools
from collections.abc import Collection
from typing import Any

import numpy as np

from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import key
from l2s_cli.native import Byte, Entry, Struct, UInt32, Vector, inline, kernel
from l2s_cli.native.primitives import attempt, code_point, string_at

_LARGEST_BUILT_IN = 4096  # In bytes. A smaller array is left for numba to make a part of the code.
_REMEMBERED = 1 << 16  # The answers that a pattern keeps.
_Matcher = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3, ctypes.c_int64, ctypes.c_int64)


@functools.cache
def _class_with(base: Any, **fields: Any) -> Any:
    return type(base.__name__, (base,), {"__annotations__": fields, "__module__": __name__})


def _holding(base: Any, **parts: Any) -> Any:
    """A struct of a subclass that has these parts as more fields."""
    kinds: dict[str, Any] = {name: type(part) for name, part in parts.items()}
    return _class_with(base, **kinds)(**parts)


class Numbers(Struct):
    @inline
    def at(self: Any, index: int) -> Any:
        return self.numbers[index]


class Texts(Struct):
    starts: Vector[int]  # In characters. A text's place in `stored` has four bytes for each.
    tops: Vector[UInt32]  # Each text's highest code point, which says how many of the four it uses.
    stored: Vector[Byte]

    def __init__(self, texts: list[str]) -> None:
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        starts = np.append(0, lengths.cumsum())
        points = np.frombuffer("".join([*texts, "\0"]).encode("utf-32-le", "surrogatepass"), np.uint32)
        tops = np.maximum.reduceat(points, starts[:-1]) * (lengths > 0)
        stored = points.copy()
        for narrow, below in ((np.dtype(np.uint16), 1 << 16), (np.dtype(np.uint8), 1 << 8)):
            places = np.flatnonzero(np.repeat(tops < below, lengths))
            stored.view(narrow)[places + np.repeat(starts[:-1], lengths)[places] * (4 // narrow.itemsize - 1)] = points[
                places
            ]
        super().__init__(starts=starts, tops=tops, stored=stored.view(np.uint8))

    @inline
    def at(self, index: int) -> str:
        start = self.starts[index]
        return string_at(self.stored, 4 * start, self.starts[index + 1] - start, self.tops[index])


class Singles(Struct):
    """Tuples of one value, in the column `first`."""

    @inline
    def at(self: Any, index: int) -> Any:
        return (self.first.at(index),)


class Tuples(Struct):
    """Longer ones, whose other values are in the column `rest`."""

    @inline
    def at(self: Any, index: int) -> Any:
        return (self.first.at(index),) + self.rest.at(index)  # noqa: RUF005 (numba cannot unpack there)


class Lists(Struct):
    """Lists whose members stand one after another in the column `members`."""

    starts: Vector[int]

    @kernel
    def at(self: Any, index: int) -> Any:
        return [self.members.at(place) for place in range(self.starts[index], self.starts[index + 1])]


class Sets(Struct):
    @kernel
    def at(self: Any, index: int) -> Any:
        return set(self.lists.at(index))


def _column(values: list[Any]) -> Any:
    kinds = {str if kind is np.str_ else kind for kind in set(map(type, values))}
    if kinds == {str}:
        return Texts(values)
    for number, forms in ((bool, {bool}), (int, {int, np.int64}), (float, {int, float, np.float64})):
        if kinds and kinds <= forms:
            return _class_with(Numbers, numbers=Vector[number])(numbers=values)  # type: ignore[valid-type]
    if kinds == {tuple} and len(set(map(len, values))) == 1 and values[0]:
        first, rest = _column([value[0] for value in values]), [value[1:] for value in values]
        return _holding(Tuples, first=first, rest=_column(rest)) if rest[0] else _holding(Singles, first=first)
    if kinds == {list}:
        members = _column([member for value in values for member in value])
        return _holding(Lists, members=members).set(starts=np.cumsum([0, *map(len, values)]))
    if kinds and kinds <= {set, frozenset}:
        return _holding(Sets, lists=_column(list(map(list, values))))
    raise TypeError("the values are not of one plain type")


class Members(Struct):
    """A set, whose members are the column `names`, in the order that Python gives them."""

    suits_threads = True
    size: int
    hashes: HashMap  # Of the distinct members, if they are strings, whole numbers or tuples of them.
    places: Vector[int]  # Where each of those first stands.

    @inline
    def __len__(self) -> int:
        return self.size

    @inline
    def _visited(self: Any, place: int) -> Any:
        return self.names.at(place)

    @kernel
    def _find(self: Any, name: Any) -> int:
        """The place of the first member that equals this, or -1."""
        number = self.hashes.find(key(name))
        if not number:
            return -1
        for place in range(self.places[number - 1], self.size):  # All but always, the first is the one.
            if self.names.at(place) == name:
                return place
        return -1

    @inline
    def __contains__(self, name: Any) -> bool:
        return self._find(name) >= 0


def _hash_members(members: Any) -> None:
    for place in range(members.size):
        hashed = key(members.names.at(place))
        if not members.hashes.find(hashed):
            members.hashes.add(hashed)
            members.places.push(place)


class List(Members):
    @inline
    def __getitem__(self: Any, index: int) -> Any:
        if not -self.size <= index < self.size:
            raise IndexError("list index out of range")
        return self.names.at(index if index >= 0 else index + self.size)

    @kernel
    def _sliced(self: Any, part: slice) -> list[Any]:
        start, stop, step = part.indices(self.size)
        return [self.names.at(index) for index in range(start, stop, step)]

    @kernel
    def index(self, name: Any) -> int:
        place = self._find(name)
        if place < 0:
            raise ValueError("the value is not in the list")
        return place


class Dictionary(Members):
    """Its values are the column `meanings`."""

    @inline
    def __getitem__(self: Any, name: Any) -> Any:
        place = self._find(name)
        if place < 0:
            raise KeyError("the key is not in the dictionary")
        return self.meanings.at(place)

    @inline
    def get(self: Any, name: Any, default: Any = None) -> Any:
        place = self._find(name)
        return self.meanings.at(place) if place >= 0 else default

    @kernel
    def keys(self: Any) -> list[Any]:
        return [self.names.at(place) for place in range(self.size)]

    @kernel
    def values(self: Any) -> list[Any]:
        return [self.meanings.at(place) for place in range(self.size)]

    @kernel
    def items(self: Any) -> list[Any]:
        return [(self.names.at(place), self.meanings.at(place)) for place in range(self.size)]


class Counter(Dictionary):
    @inline
    def __getitem__(self, name: Any) -> Any:
        return self.get(name, 0)


_CONTAINERS: dict[type, type[Members]] = {
    list: List,
    set: Members,
    frozenset: Members,
    dict: Dictionary,
    collections.OrderedDict: Dictionary,
    collections.defaultdict: Dictionary,  # A missing key sends its example to the interpreter, which adds it.
    collections.Counter: Counter,
}


def _is_name(value: Any) -> bool:
    return all(map(_is_name, value)) if isinstance(value, tuple) else isinstance(value, str | int | np.int64)


def is_container(value: Any) -> bool:
    return type(value) in _CONTAINERS


def table_of(container: Collection[Any]) -> Members | None:
    """The container as a struct; None if it is empty, or if it mixes types or holds objects."""
    names = list(container)
    try:
        parts = {"names": _column(names)}
        if isinstance(container, dict):
            parts["meanings"] = _column(list(container.values()))
    except (TypeError, OverflowError):
        return None
    table = _holding(_CONTAINERS[type(container)], **parts).set(size=len(names), hashes=HashMap())
    if _is_name(names[0]):
        _hasher(table.__class__)(table)
    return table  # type: ignore[no-any-return]


@functools.cache
def _hasher(kind: type[Members]) -> Entry[[Members], None]:
    return Entry(_hash_members, [kind])


class Array(Struct):
    """A numpy array, whose memory the vector `numbers` shares."""

    suits_threads = True
    shape: Vector[int]


def array_of(value: Any) -> Array | None:
    """A large array of numbers as a struct; None for anything else."""
    is_plain = type(value) is np.ndarray and value.dtype.char in "?bBhHiIlLfd" and value.dtype.isnative
    if not is_plain or value.nbytes <= _LARGEST_BUILT_IN:
        return None
    array = _class_with(Array, numbers=Vector[np.ctypeslib.as_ctypes_type(value.dtype)])(shape=value.shape)  # type: ignore[misc]
    array.numbers.borrow(value)
    return array  # type: ignore[no-any-return]


class Pattern(Struct):
    """A method of a regular expression, of which only the truth is wanted. Python runs it, once for most texts."""

    suits_threads = True
    code: int  # The address of the function that does.
    answers: Vector[int]  # A text's hash with its answer as the lowest bit: one word, so that threads may share it.

    def __init__(self, method: Any) -> None:
        def fails(_result: int, _raised: int, points: int, length: int, _unused: int) -> bool:
            return not method(ctypes.string_at(points, 4 * length).decode("utf-32-le", "surrogatepass"))

        self._function = _Matcher(fails)
        super().__init__(code=ctypes.cast(self._function, ctypes.c_void_p).value, answers=np.full(_REMEMBERED, -1))

    @kernel
    def finds(self, text: str) -> bool:
        hashed = key(text)
        answer = self.answers[hashed % _REMEMBERED]
        if answer >> 1 != hashed >> 1:
            points = np.empty(len(text), np.uint32)
            for index in range(len(text)):
                points[index] = code_point(text, index)
            answer = self.answers[hashed % _REMEMBERED] = hashed & ~1 | self._ask_python(points)
        return answer & 1 == 1

    @kernel
    def _ask_python(self, points: Any) -> bool:
        return attempt(self.code, points.ctypes.data, len(points), 0)  # type: ignore[arg-type]
