"""VW's feature hashing, and the 64-bit mixing behind our own feature names, memo keys and random draws."""

from l2s_cli.features.digits import is_digit, leading_digits
from l2s_cli.native import Byte, Vector, inline, kernel
from l2s_cli.native.primitives import code_point, fold, word_at

MASK = 0xFFFFFFFF
CONSTANT = 11650396  # VW's index for the feature that every example has.
CROSS = 16777619  # VW crosses i and j as (CROSS * i) xor j.
_ODD = 0x5851F42D4C957F2D
START = _ODD  # The state of a key before its first part.
_POSITIVE = (1 << 63) - 1


@inline
def _rotate(word: int, by: int) -> int:
    return (word << by | word >> (32 - by)) & MASK


@inline
def _scramble(word: int) -> int:
    return _rotate(word * 0xCC9E2D51 & MASK, 15) * 0x1B873593 & MASK


@inline
def _absorb(state: int, word: int) -> int:
    return (_rotate(state ^ _scramble(word), 13) * 5 + 0xE6546B64) & MASK


@inline
def begin_murmur(text: Vector[Byte], start: int, stop: int, seed: int) -> tuple[int, int]:
    """The state after all whole groups of eight bytes, and the bytes left as one number."""
    state, at = seed, start
    while stop - at >= 8:
        word = word_at(text, at)
        state = _absorb(_absorb(state, word & MASK), word >> 32 & MASK)
        at += 8
    return state, word_at(text, at) & ((1 << 8 * (stop - at)) - 1)


@inline
def end_murmur(state: int, low: int, high: int, length: int) -> int:
    """The hash, given the two halves of the bytes left. It has no branch, so it serves lanes as well as numbers."""
    whole = 0 - (length >> 2 & 1)  # All ones if four bytes or more are left.
    state = state ^ (state ^ _absorb(state, low)) & whole
    state = state ^ _scramble(low ^ (low ^ high) & whole) ^ length
    state = (state ^ state >> 16) * 0x85EBCA6B & MASK
    state = (state ^ state >> 13) * 0xC2B2AE35 & MASK
    return state ^ state >> 16


@inline
def murmur(text: Vector[Byte], start: int, stop: int, seed: int) -> int:
    """MurmurHash3, the 32-bit x86 form."""
    state, left = begin_murmur(text, start, stop, seed)
    return end_murmur(state, left & MASK, left >> 32, stop - start)


@inline
def hash_name(text: Vector[Byte], start: int, stop: int, seed: int, hash_all: bool) -> int:
    """A name's index: the number plus the seed if it is all digits, unless `hash_all`, else its hash."""
    count, number = leading_digits(text, start, stop)
    at = start + count
    while at < stop and is_digit(text[at]) and not hash_all:
        number = (number * 10 + text[at] - 48) & MASK
        at += 1
    return (number + seed) & MASK if at == stop and not hash_all else murmur(text, start, stop, seed)


@inline
def mix(state: int, number: int) -> int:
    """Fold a number into a hash of 63 bits; compiled and interpreted code get the same."""
    state = (state ^ number) * _ODD + 1 & _POSITIVE
    return state ^ state >> 29


@inline
def mix_character(state: int, point: int) -> int:
    return (state ^ point) * _ODD & _POSITIVE


@inline
def _mix_string(state: int, string: str) -> int:
    for index in range(len(string)):
        state = mix_character(state, code_point(string, index))
    return mix(state, len(string))


@inline
def key_of_parts(parts: tuple[object, ...]) -> int:
    return fold(parts, START, mix, _mix_string)


@inline
def key(*parts: object) -> int:
    """The hash of some strings and whole numbers, or of tuples of them. Their order matters."""
    return key_of_parts(parts)


@kernel
def key_of_bytes(text: Vector[Byte], start: int, stop: int) -> int:
    state = START
    for at in range(start, stop):
        state = mix_character(state, text[at])
    return mix(state, stop - start)


@inline
def uniform(hashed: int) -> float:
    """A draw from [0, 1) that depends on the hash alone."""
    return (mix(hashed, 0) >> 10) / (1 << 53)
