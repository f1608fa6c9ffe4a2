"""Characters of any script: reading them from UTF-8, their lower case, and their kind."""

import functools

import numpy as np
from numpy.typing import NDArray

from l2s_cli.native import Byte, Vector, inline

INVALID = -1
TABLE_SIZE = 0x20000  # Later characters are Han, or no letters at all.
SMALL_TABLE_SIZE = 0x2200  # Most alphabets and their punctuation. The whole table takes milliseconds to make.
UPPER, LOWER, DIGIT = b"Xxd"
ACCENT = 0
HAN = 0x4E00

_KINDS_BY_RANGE = (
    (0x0300, 0x0370, ACCENT),
    (0x3040, 0x30A0, 0x3040),  # Hiragana.
    (0x30A0, 0x3100, 0x30A0),  # Katakana.
    (0x3400, 0xA000, HAN),
    (0xAC00, 0xD7B0, 0xAC00),  # Hangul.
)


@inline
def character_at(text: Vector[Byte], at: int, stop: int) -> tuple[int, int]:
    """The code point that starts at a byte, or INVALID, and where the next one starts."""
    lead = text[at]
    if lead < 0x80:
        return lead, at + 1
    following = 1 if lead < 0xE0 else 2 if lead < 0xF0 else 3
    point = lead & 0x3F >> following
    for place in range(at + 1, at + 1 + following):
        if place >= stop or text[place] & 0xC0 != 0x80:
            return INVALID, at + 1
        point = point << 6 | text[place] & 0x3F
    shortest = point >= (0x80 if following == 1 else 0x800 if following == 2 else 0x10000)
    if not (0xC2 <= lead <= 0xF4 and shortest and point <= 0x10FFFF) or 0xD800 <= point < 0xE000:
        return INVALID, at + 1
    return point, at + 1 + following


@functools.cache
def character_tables(size: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """For each code point below `size`, its lower case and its kind.

    The kind is UPPER, LOWER, DIGIT or ACCENT; an ASCII sign is its own; any other character has that of its
    block of 128, which stands for its script.
    """
    points = np.arange(size, dtype=np.uint32)
    letters = points.copy()
    letters[0xD800:0xE000] = 0  # Surrogates cannot be decoded.
    letters[ord("İ")], letters[[ord("Σ"), ord("ς")]] = ord("I"), ord("σ")  # So that each maps to one, in any context.
    lower = np.frombuffer(letters.tobytes().decode("utf-32-le").lower().encode("utf-32-le"), np.uint32)
    kinds = np.where(points < 0x80, points, points & ~np.uint32(0x7F))
    for start, stop, kind in _KINDS_BY_RANGE:
        kinds[start:stop] = kind
    kinds[np.char.islower(letters.view("U1"))] = LOWER
    kinds[np.char.isdecimal(letters.view("U1"))] = DIGIT
    kinds[lower != letters] = kinds[ord("Σ")] = UPPER
    return lower, kinds
