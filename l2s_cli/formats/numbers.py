"""Reading numbers from text."""

import math

import numpy as np

from l2s_cli.formats.cursor import COMMA, BadLine, Cursor
from l2s_cli.native import Byte, Vector, inline, kernel
from l2s_cli.native.primitives import lowest_bit, word_at

LARGEST = 1e18  # The learner squares values in 32-bit floats.
_PLUS, _MINUS, _POINT, _ZERO, _E, _X, _A = b"+-.0exa"
_EACH_BYTE = 0x0101010101010101
_LOWER = 0x20
_POWERS = 10.0 ** np.arange(309)
_NAN, _INF, _INFINITY = (int.from_bytes(word, "little") for word in (b"nan", b"inf", b"infinity"))


@inline
def is_digit(byte: int) -> bool:
    return _ZERO <= byte <= _ZERO + 9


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
def _decimal(text: Vector[Byte], start: int, stop: int) -> float:
    """Digits with an optional point and exponent, or NaN."""
    digits, exponent, at, point = 0, 0, start, -1
    while at < stop and (is_digit(text[at]) or (text[at] == _POINT and point < 0)):
        if text[at] == _POINT:
            point = at
        elif digits < 10**17:
            digits = 10 * digits + text[at] - _ZERO
            exponent -= point >= 0
        else:
            exponent += point < 0
        at += 1
    if at - start == (point >= 0):
        return math.nan
    if at < stop and text[at] | _LOWER == _E and _after_sign(text, at + 1) < stop:
        negative, power, at = text[at + 1] == _MINUS, 0, _after_sign(text, at + 1)
        while at < stop and is_digit(text[at]):
            power = min(10 * power + text[at] - _ZERO, 9999)
            at += 1
        exponent += -power if negative else power
    if at < stop:
        return math.nan
    scale: float = _POWERS[min(abs(exponent), len(_POWERS) - 1)]
    return digits * scale if exponent >= 0 else digits / scale


@kernel
def _has_decimal_comma(text: Vector[Byte], start: int, stop: int) -> bool:
    for at in range(start + 1, stop - 1):
        if text[at] == COMMA:
            return not math.isnan(_decimal(text, start, at) + _decimal(text, at + 1, stop))
    return False


@inline
def _leading_digits(text: Vector[Byte], at: int) -> tuple[int, int]:
    """How many digits, up to eight, stand here, and their value: all at once, with no branch to mispredict."""
    word = word_at(text, at) ^ _ZERO * _EACH_BYTE
    others = ((word & 0x7F * _EACH_BYTE) + 0x76 * _EACH_BYTE | word) >> 7 & _EACH_BYTE  # Where a byte is above 9.
    count = lowest_bit(others) >> 3 if others else 8
    word = word << 32 - 4 * count << 32 - 4 * count
    word = word * 10 + (word >> 8) & 0x00FF00FF00FF00FF
    word = word * 100 + (word >> 16) & 0x0000FFFF0000FFFF
    return count, word * 10_000 + (word >> 32) & 0xFFFFFFFF


@inline
def read_number(cursor: Cursor, text: Vector[Byte], start: int, stop: int) -> float:
    """The number that this text is, or NaN if it is a word. Marks the text, and raises if it is a bad number."""
    cursor.mark(start, stop)
    first = _after_sign(text, start) if start < stop else start
    count, whole = _leading_digits(text, first)
    decimals, fraction, end = 0, 0, first + count
    if end < stop - 1 and text[end] == _POINT:
        decimals, fraction = _leading_digits(text, end + 1)
        end += decimals + 1
    value: float = whole + fraction / _POWERS[decimals] if count and end == stop else _read_any(text, first, stop)
    return -value if first > start and text[start] == _MINUS else value


@kernel
def _read_any(text: Vector[Byte], first: int, stop: int) -> float:
    """Any spelling of a number without its sign, for those that are not short and plain."""
    value = _decimal(text, first, stop)
    if math.isnan(value):
        if _has_decimal_comma(text, first, stop):
            raise BadLine("'{text}' has a decimal comma; write it with a point")
        value = _unusual(text, first, stop)
    if value > LARGEST:
        if math.isinf(value):
            raise BadLine("'{text}' is not a finite number; mend or remove it")
        raise BadLine("'{text}' is beyond 1e18, the limit for a number; rescale it")
    return value
