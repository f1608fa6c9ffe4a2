"""Values as Python spells them, and the hash of an f-string, which needs no string to be made.

A hash in the making is a pair: the state of `key` after some characters, and how many those are.
"""

import math
from typing import Any

from l2s_cli.features.hashing import START, mix_character
from l2s_cli.native import inline, kernel
from l2s_cli.native.marks import by_type
from l2s_cli.native.primitives import code_point
from l2s_cli.search.everyday.operations import present

Hashing = tuple[int, int]
_SPLITTER = 2.0**27 + 1
_MOST_PLACES = 15


@kernel
def _halves(number: float) -> tuple[float, float]:
    high = number * _SPLITTER - (number * _SPLITTER - number)
    return high, number - high


@kernel
def _scaled(number: float, places: int) -> int:
    """|number| × 10^places, rounded exactly, with a tie going to the even side. The product's error is Dekker's."""
    size, scale = abs(number * 1.0), 10.0**places
    product = size * scale
    if not (0 <= places <= _MOST_PLACES and product < 2.0**52):
        raise ArithmeticError("too many digits")
    (a, b), (c, d) = _halves(size), _halves(scale)
    error = a * c - product + a * d + b * c + b * d
    whole = math.floor(product)
    rest = product - whole
    return whole + (rest > 0.5 or (rest == 0.5 and (error > 0 or (error == 0 and whole % 2 == 1))))


@kernel
def _rounded_float(number: float, places: int) -> float:
    return math.copysign(_scaled(number, places) / 10.0**places, number)


@by_type
def rounded(number: Any, places: Any) -> Any:
    """`round(number, places)`."""
    from numba import types

    if number != types.float64:
        raise TypeError("only a float can be rounded to decimal places")
    return _rounded_float


@kernel
def fixed(number: float, places: int) -> str:
    """`f"{number:.{places}f}"`."""
    digits = str(_scaled(number, places)).rjust(places + 1, "0")
    sign = "-" if math.copysign(1.0, number * 1.0) < 0 else ""
    return sign + digits[:-places] + "." + digits[-places:] if places else sign + digits


@inline
def _text_itself(value: str) -> str:
    return value


@inline
def _text_of_truth(value: bool) -> str:
    return "True" if value else "False"


@kernel
def _text_of_whole(value: int) -> str:
    if value < 0 and -value < 0:
        raise OverflowError("the number has no opposite in 64 bits")
    return str(value)


@kernel
def _text_of_none(value: None) -> str:
    return "None"


@kernel
def _text_of_optional(value: Any) -> str:
    return "None" if value is None else text_of(present(value))


@kernel
def _text_of_list(value: list[Any]) -> str:
    return "[" + ", ".join([_shown(item) for item in value]) + "]"


@kernel
def _text_of_single(value: tuple[Any]) -> str:
    return "(" + _shown(value[0]) + ",)"  # type: ignore[no-any-return]


@kernel
def _text_of_tuple(value: tuple[Any, ...]) -> str:
    return "(" + _listed(value) + ")"  # type: ignore[no-any-return]


@by_type
def _listed(value: Any) -> Any:
    if len(value) == 1:
        return lambda value: _shown(value[0])
    return lambda value: _shown(value[0]) + ", " + _listed(value[1:])


@kernel
def _quoted(value: str) -> str:
    if "\\" in value or ("'" in value and '"' in value) or not value.isprintable():
        raise ValueError("the string needs escapes")
    return '"' + value + '"' if "'" in value else "'" + value + "'"


@by_type
def _shown(value: Any) -> Any:
    """`repr(value)`."""
    from numba import types

    return _quoted if value == types.unicode_type else text_of(value)


@by_type
def text_of(value: Any) -> Any:
    """`str(value)`."""
    from numba import types

    if type(value) in (types.Tuple, types.UniTuple) and len(value):
        return _text_of_tuple if len(value) > 1 else _text_of_single
    spellings = {
        types.UnicodeType: _text_itself,
        types.Boolean: _text_of_truth,
        types.Integer: _text_of_whole,
        types.NoneType: _text_of_none,
        types.Optional: _text_of_optional,
        types.List: _text_of_list,
    }
    if type(value) not in spellings:
        advice = "; give it a format, as in {x:.2f}" if isinstance(value, types.Float) else ""
        raise TypeError(f"compiled code cannot turn a {value} into text{advice}")
    return spellings[type(value)]


@kernel
def _add_text(hashing: Hashing, value: str) -> Hashing:
    state, length = hashing
    for index in range(len(value)):
        state = mix_character(state, code_point(value, index))
    return state, length + len(value)


@kernel
def _add_whole(hashing: Hashing, value: int) -> Hashing:
    state, length = _add_text(hashing, "-") if value < 0 else hashing
    size, unit = abs(value + 0), 1
    if size < 0:
        raise OverflowError("the number has no opposite in 64 bits")
    while size // unit >= 10:
        unit *= 10
    while unit:
        state, length, unit = mix_character(state, 48 + size // unit % 10), length + 1, unit // 10
    return state, length


@kernel
def _add_spelled(hashing: Hashing, value: Any) -> Hashing:
    return _add_text(hashing, text_of(value))


@by_type
def add(hashing: Any, value: Any) -> Any:
    """The hash in the making, after the characters of `str(value)`."""
    from numba import types

    text_of(value)
    return _add_whole if value == types.int64 else _add_spelled


# The compiler checks that what these spell is not a truth value on some paths and a number on others.
text_of.__dict__["spells"] = add.__dict__["spells"] = True


@inline
def stand_in(hashing: Hashing) -> int:
    """The number that, as the first part of a name, has the same effect on its key as all that has been hashed."""
    state, length = hashing
    return state ^ length ^ START
