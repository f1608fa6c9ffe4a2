"""Reading numbers from text."""

import math

import numpy as np

from l2s_cli.features.digits import AT_ONCE, is_digit, leading_digits
from l2s_cli.formats.cursor import COMMA, BadLine, Cursor
from l2s_cli.native import Byte, Vector, inline, kernel
from l2s_cli.native.primitives import word_at

LARGEST = 1e18  # The learner squares values in 32-bit floats.
_PLUS, _MINUS, _POINT, _ZERO, _E, _X, _A = b"+-.0exa"
_ENOUGH = 1e17  # Further digits change no float.
_LOWER = 0x20
_POWERS = 10.0 ** np.arange(309)
_NAN, _INF, _INFINITY = (int.from_bytes(word, "little") for word in (b"nan", b"inf", b"infinity"))


@inline
def _after_sign(text: Vector[Byte], at: int) -> int:
    return at + 1 if text[at] == _PLUS or text[at] == _MINUS else at


@kernel
def _unusual(text: Vector[Byte], start: int, stop: int) -> float:
    """A hexadecimal integer; infinity for the words that mean no finite number; otherwise NaN."""
    if stop - start == 3 or stop - start == 8:
        word = word_at(text, start) | 0x2020202020202020
        if word == _INFINITY or (stop - start == 3 and (word & 0xFFFFFF == _NAN or word & 0xFFFFFF == _INF)):
            return math.inf
    if stop - start < 3 or text[start] != _ZERO or text[start + 1] | _LOWER != _X:
        return math.nan
    value = 0.0
    for at in range(start + 2, stop):
        letter = (text[at] | _LOWER) - _A
        if not (is_digit(text[at]) or 0 <= letter < 6):
            return math.nan
        value = 16 * value + (text[at] - _ZERO if is_digit(text[at]) else 10 + letter)
    return value


@inline
def _more_digits(text: Vector[Byte], at: int, stop: int, digits: float) -> tuple[int, float, int]:
    """Append the digits from `at` to a number. Returns their end, the number, and how many were too slight to count."""
    if digits == 0 and at < stop and is_digit(text[at]) and (at + 1 == stop or not is_digit(text[at + 1])):
        return at + 1, float(text[at] - _ZERO), 0  # The commonest case by far.
    count, dropped = AT_ONCE, 0
    while count == AT_ONCE and at < stop:
        count, group = leading_digits(text, at, stop)
        at += count
        if digits < _ENOUGH:
            digits = digits * _POWERS[count] + group
        else:
            dropped += count
    return at, digits, dropped


@inline
def _decimal(text: Vector[Byte], start: int, stop: int) -> float:
    """Digits with an optional point and exponent, or NaN."""
    at, digits, exponent = _more_digits(text, start, stop, 0.0)
    has_digits = at > start
    if at < stop and text[at] == _POINT:
        end, digits, dropped = _more_digits(text, at + 1, stop, digits)
        at, exponent, has_digits = end, exponent + dropped - (end - at - 1), has_digits or end > at + 1
    if at < stop and text[at] | _LOWER == _E and _after_sign(text, at + 1) < stop:
        negative, power, at = text[at + 1] == _MINUS, 0, _after_sign(text, at + 1)
        while at < stop and is_digit(text[at]):
            power = min(10 * power + text[at] - _ZERO, 9999)
            at += 1
        exponent += -power if negative else power
    if at != stop or not has_digits:
        return math.nan
    if exponent == 0:
        return digits
    scale: float = _POWERS[min(abs(exponent), len(_POWERS) - 1)]
    return digits * scale if exponent > 0 else digits / scale


@kernel
def _has_decimal_comma(text: Vector[Byte], start: int, stop: int) -> bool:
    for at in range(start + 1, stop - 1):
        if text[at] == COMMA:
            return not math.isnan(_decimal(text, start, at) + _decimal(text, at + 1, stop))
    return False


@kernel
def _checked(text: Vector[Byte], first: int, stop: int, value: float) -> float:
    """What to make of text that is no decimal, or too large a one."""
    if math.isnan(value):
        if _has_decimal_comma(text, first, stop):
            raise BadLine("'{text}' has a decimal comma; write it with a point")
        value = _unusual(text, first, stop)
    if value > LARGEST:
        if math.isinf(value):
            raise BadLine("'{text}' is not a finite number; mend or remove it")
        raise BadLine("'{text}' is beyond 1e18, the limit for a number; rescale it")
    return value


@inline
def read_number(cursor: Cursor, text: Vector[Byte], start: int, stop: int) -> float:
    """The number that this text is, or NaN. Marks the text, and raises if it is a bad number."""
    cursor.mark(start, stop)
    first = _after_sign(text, start) if start < stop else start
    value = _decimal(text, first, stop)
    if not value <= LARGEST:
        value = _checked(text, first, stop, value)
    return -value if first > start and text[start] == _MINUS else value
