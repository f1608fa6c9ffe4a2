"""Float32 or uint32 values processed side by side, so that one kernel serves a lone weight and a row of classes.

A kernel takes `narrow()`, `half()` or `wide()` as an argument and is compiled for each. Arithmetic and comparison
work lane by lane, and a plain number stands for itself in every lane. Sums keep their written order, so every
processor rounds alike. A load or a store must start inside its vector, and may run past the end. Compiled code only.
"""

from typing import Any, TypeAlias

from l2s_cli.native.marks import inline, primitive
from l2s_cli.native.structs import Vector

WIDE = 8
HALF = 4
Lanes: TypeAlias = Any
Mask: TypeAlias = Any


@primitive
def narrow() -> Lanes:
    """Zero in one lane."""


@primitive
def half() -> Lanes:
    """Zero in `HALF` lanes."""


@primitive
def wide() -> Lanes:
    """Zero in `WIDE` lanes."""


@primitive
def count(like: Lanes) -> int:
    """The number of lanes."""
    raise NotImplementedError


@primitive
def load(vector: Vector[Any], at: int, like: Lanes) -> Lanes:
    """As many elements from `at` as `like` has lanes."""


@primitive
def store(vector: Vector[Any], at: int, value: Lanes) -> None:
    """Write the lanes from `at`."""


@primitive
def part(whole: Lanes, place: int, like: Lanes) -> Lanes:
    """One of the equal parts, each with as many lanes as `like`, that the lanes divide into."""


@primitive
def with_part(whole: Lanes, place: int, value: Lanes) -> Lanes:
    """A copy with that part replaced."""


@primitive
def where(mask: Mask, yes: Lanes, no: Lanes) -> Lanes:
    """`yes` in the lanes where the comparison held, `no` in the others."""


@primitive
def bits(mask: Mask) -> int:
    """A bit for each lane in which the comparison held."""
    raise NotImplementedError


@inline
def anywhere(mask: Mask) -> bool:
    return bits(mask) != 0


@primitive
def root(value: Lanes) -> Lanes:
    """The square root."""
