"""Operations that plain Python cannot spell for the compiler. `compiler/intrinsics.py` has their compiled form."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.native.marks import primitive
from l2s_cli.native.structs import Byte, Struct, Vector, VectorOf, is_struct

WINDOW = 64


@primitive
def prefetch(vector: Vector[Any], index: int) -> None:
    """Start bringing an element into the processor's cache. Any index is safe.

    It goes to the second level: a fetch to the first holds up the work around it for longer.
    """


@primitive
def word_at(text: Vector[Byte], at: int) -> int:
    """Eight bytes as a little-endian integer. Those past the end hold anything."""
    return int.from_bytes(text.array()[at : at + 8].tobytes(), "little", signed=True)


@primitive
def find(text: Vector[Byte], at: int, stops: tuple[int, ...]) -> int:
    """Where the first of these bytes stands, at or after `at`. The text must hold one."""
    while text[at] not in stops:
        at += 1
    return at


@primitive
def matches(text: Vector[Byte], at: int, stops: tuple[int, ...]) -> int:
    """A bit for each of the `WINDOW` bytes from `at`, set if it is one of these. Past the end, bits mean nothing."""
    return sum(1 << place for place, byte in enumerate(text.array()[at : at + WINDOW]) if byte in stops)


@primitive
def lowest_bit(bits: int) -> int:
    """The place of the lowest set bit. There must be one."""
    return (bits & -bits).bit_length() - 1


@primitive
def float_bits(value: float) -> int:
    """The bits of a number as a float32."""
    return int(np.float32(value).view(np.uint32))


@primitive
def members(given: Any) -> Sequence[Any]:
    """None, one number or a sequence of numbers, as a sequence."""
    if given is None:
        return ()
    return given if hasattr(given, "__len__") else (given,)


@primitive
def array_at(memory: Vector[Byte], at: int, size: int, like: Any) -> NDArray[Any]:
    """An array over the bytes from `at`, whose elements have the type of the number `like`."""
    dtype = np.asarray(like).dtype
    return memory.array()[at : at + size * dtype.itemsize].view(dtype)


@primitive
def size_of(like: Any) -> int:
    """The bytes that a number of this type takes, or a record of this `Struct` class."""
    return record_bytes(like) if isinstance(like, type) else np.asarray(like).itemsize


def record_bytes(kind: Any) -> int:
    if not is_struct(kind) or any(is_struct(field) or isinstance(field, VectorOf) for field in kind._kinds.values()):
        raise TypeError(f"{kind.__name__} must be a Struct whose fields are all int, float or bool")
    return ctypes.sizeof(kind._layout)


@primitive
def holding(table: Any, kind: type[Struct]) -> Any:
    """A generic struct, with the `Struct` class of its elements filled in."""
    table._element = kind
    return table


@primitive
def record_at(memory: Vector[Byte], index: int, table: Any) -> Any:
    """One of the records that fill some memory, of the class that `table` is `holding`."""
    record = object.__new__(table._element)
    record._memory = record._layout.from_buffer(memory.array(), index * ctypes.sizeof(record._layout))
    return record


@primitive
def copy_bytes(target: Vector[Byte], to: int, source: Vector[Byte], at: int, size: int) -> None:
    target.array()[to : to + size] = source.array()[at : at + size]


@primitive
def string_at(memory: Vector[Byte], at: int, length: int, top: int) -> str:
    """A string over code points stored from `at`, each in the fewest of 1, 2 or 4 bytes that hold `top`."""
    dtype = np.min_scalar_type(top)
    return "".join(map(chr, memory.array()[at : at + length * dtype.itemsize].view(dtype)))


@primitive
def code_point(string: str, index: int) -> int:
    """`ord(string[index])`, without making a string on the way."""
    return ord(string[index])


@primitive
def fold(parts: Any, state: int, on_number: Any, on_string: Any) -> int:
    """Pass `state` through `on_number(state, part)` or `on_string(state, part)` for each part of a tuple."""
    for part in parts:
        if isinstance(part, tuple):
            state = fold(part, state, on_number, on_string)
        elif isinstance(part, str):
            state = on_string(state, part)
        else:
            state = on_number(state, part.__index__() if not isinstance(part, np.bool_) else int(part))
    return state


@primitive
def attempt(function: int, first: Struct, second: Struct, third: int) -> bool:
    """Call the entry at an address; false if it raised. Compiled code only."""
    raise NotImplementedError
