"""Appending numbers and text to a buffer, spelled as VW spells them."""

import math

from l2s_cli.features.block import Block, Line
from l2s_cli.formats.cursor import NEWLINE, SPACE
from l2s_cli.native import Byte, Vector, kernel

_PLUS, _MINUS, _POINT, _ZERO, _E = b"+-.0e"


@kernel
def put_text(out: Vector[Byte], text: Vector[Byte], start: int, stop: int) -> None:
    shift = len(out) - start
    out.resize(shift + stop)
    for at in range(start, stop):
        out[shift + at] = text[at]


@kernel
def _put_digits(out: Vector[Byte], number: int, width: int) -> None:
    """A number that is not negative, padded with zeros to a width."""
    length, rest = 1, number // 10
    while rest:
        length, rest = length + 1, rest // 10
    start = len(out)
    out.resize(start + max(length, width))
    for at in range(len(out) - 1, start - 1, -1):
        out[at] = _ZERO + number % 10
        number //= 10


@kernel
def put_integer(out: Vector[Byte], number: int) -> None:
    if number < 0:
        out.push(_MINUS)
    _put_digits(out, abs(number), 1)


@kernel
def _put_scaled(out: Vector[Byte], digits: int, decimals: int) -> None:
    """digits / 10^decimals, without trailing zeros."""
    while decimals and digits % 10 == 0:
        digits, decimals = digits // 10, decimals - 1
    _put_digits(out, digits // 10**decimals, 1)
    if decimals:
        out.push(_POINT)
        _put_digits(out, digits % 10**decimals, decimals)


@kernel
def put_significant(out: Vector[Byte], value: float) -> None:
    """Six significant digits, as C's %g."""
    if value < 0:
        out.push(_MINUS)
    size = abs(float(value))
    exponent = math.floor(math.log10(size)) if size > 0 else 0
    digits = round(size * math.pow(10.0, 5 - exponent))
    if digits >= 1_000_000:
        digits, exponent = digits // 10, exponent + 1
    if -4 <= exponent < 6:
        _put_scaled(out, digits, 5 - exponent)
    else:
        _put_scaled(out, digits, 5)
        out.push(_E)
        out.push(_MINUS if exponent < 0 else _PLUS)
        _put_digits(out, abs(exponent), 2)


@kernel
def put_fixed(out: Vector[Byte], value: float) -> None:
    """Six decimals, or none if the value is whole."""
    size = abs(float(value))
    if size >= 1e18:
        put_significant(out, value)
    elif size == math.floor(size):
        put_integer(out, int(value))
    else:
        if value < 0:
            out.push(_MINUS)
        millionths = round((size - math.floor(size)) * 1e6)
        _put_digits(out, int(size) + millionths // 1_000_000, 1)
        out.push(_POINT)
        _put_digits(out, millionths % 1_000_000, 6)


@kernel
def end_with_tag(out: Vector[Byte], block: Block, line: Line) -> None:
    """Finish a line of output, after the input line's tag if it has one."""
    if line.tag_stop > line.tag_start:
        out.push(SPACE)
        put_text(out, block.text, line.tag_start, line.tag_stop)
    out.push(NEWLINE)


def printable(text: str) -> str:
    """Text from data, made safe for a terminal. Python only."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
