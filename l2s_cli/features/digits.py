"""Reading several digits at once."""

from l2s_cli.native import Byte, Vector, inline
from l2s_cli.native.primitives import lowest_bit, word_at

AT_ONCE = 8
_ZERO = ord("0")
_EACH_BYTE = 0x0101010101010101


@inline
def is_digit(byte: int) -> bool:
    return _ZERO <= byte <= _ZERO + 9


@inline
def leading_digits(text: Vector[Byte], at: int, stop: int) -> tuple[int, int]:
    """How many digits, up to `AT_ONCE`, stand from `at` to `stop`, and their value, with no branch to mispredict."""
    word = word_at(text, at) ^ _ZERO * _EACH_BYTE
    others = ((word & 0x7F * _EACH_BYTE) + 0x76 * _EACH_BYTE | word) >> 7 & _EACH_BYTE  # Where a byte is above 9.
    count = min(lowest_bit(others) >> 3 if others else AT_ONCE, stop - at)
    word = word << 32 - 4 * count << 32 - 4 * count
    word = word * 10 + (word >> 8) & 0x00FF00FF00FF00FF
    word = word * 100 + (word >> 16) & 0x0000FFFF0000FFFF
    return count, word * 10_000 + (word >> 32) & 0xFFFFFFFF
