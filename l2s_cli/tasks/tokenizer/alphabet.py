"""The classes of characters, and the pairs of classes between which a treebank leaves nothing to decide."""

import unicodedata
import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from l2s_cli.sdk import Byte, Struct, Vector, inline
from l2s_cli.sdk.utf8 import character_at

# What may follow a character: more of its token, the token's end, or the sentence's too. These are also the actions.
UNDECIDED, JOIN, END_TOKEN, END_SENTENCE = range(4)

# Each sign of ASCII is its own class, and the letters of a script without case have one from _FIRST_SCRIPT on.
SPACE, MARK, UPPER, LOWER, DIGIT, OPENING, CLOSING, PUNCTUATION, SYMBOL = range(9)
_FIRST_SCRIPT, _CLASSES = 128, 256
TABLE_SIZES = {"classes": 0x20000, "settled": 2 * _CLASSES**2}
_BY_CATEGORY = {"Lu": UPPER, "Lt": UPPER, "Ll": LOWER, "Nd": DIGIT, "Ps": OPENING, "Pi": OPENING, "Pe": CLOSING}
_BY_CATEGORY |= {"Pf": CLOSING, "Cf": MARK, "M": MARK, "P": PUNCTUATION}
_PLAIN_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}
_TABLE_SIZE = TABLE_SIZES["classes"]  # Later characters are taken for Han.
_HAN = ord("一")
_RARE = 0.005  # A pair is settled if no more than this share of its occurrences go another way.


def _class_of(character: str) -> int:
    character = _PLAIN_QUOTES.get(character, character)
    category = unicodedata.category(character)
    if character.isspace():
        return SPACE
    if "!" <= character <= "~" and not character.isalnum():
        return ord(character)
    if category in ("Lo", "Lm"):
        script = unicodedata.name(character, "").partition(" ")[0]
        return _FIRST_SCRIPT + zlib.crc32(script.encode()) % (_CLASSES - _FIRST_SCRIPT)
    return _BY_CATEGORY.get(category) or _BY_CATEGORY.get(category[0], SYMBOL)


@inline
def is_sign(kind: int) -> bool:
    return OPENING <= kind < _FIRST_SCRIPT


def _settled(counts: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Letters and digits that touch nearly always join, in most scripts; a space between them mostly ends a token."""
    totals, kinds = counts.sum(axis=-1), np.arange(_CLASSES)
    settled = np.zeros(totals.shape, np.uint8)
    expected = np.eye(_CLASSES, dtype=bool)  # These join even in a script that the treebank lacks.
    expected[UPPER, LOWER] = True
    settled[0, (counts[0, ..., JOIN] >= (1 - _RARE) * totals[0]) & (expected | (totals[0] > 0))] = JOIN
    settled[1, (counts[1, ..., END_TOKEN] >= (1 - _RARE) * totals[1]) & (totals[1] * _RARE >= 1)] = END_TOKEN
    signs = (kinds >= OPENING) & (kinds < _FIRST_SCRIPT)
    settled[:, signs, :] = settled[:, :, signs] = UNDECIDED
    return settled


class Alphabet(Struct):
    """A model keeps it whole, so that it reads alike under any later version of Unicode."""

    classes: Vector[Byte]  # By code point.
    settled: Vector[Byte]  # By whether a space parts two characters, and by their classes: an action, or UNDECIDED.
    joins_across_spaces: bool

    @classmethod
    def learned(cls, passages: Iterable[tuple[str, NDArray[np.uint8]]]) -> "Alphabet":
        """From texts, each with the action after each of its characters."""
        classes = np.array([_class_of(chr(point)) for point in range(_TABLE_SIZE)], np.uint8)
        counts = np.zeros((2, _CLASSES, _CLASSES, END_SENTENCE + 1), np.int64)
        for text, actions in passages:
            points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
            kinds = classes[np.where(points < _TABLE_SIZE, points, _HAN)]
            places = np.flatnonzero(kinds > MARK)
            spaces_before = np.cumsum(kinds == SPACE)[places]
            last = np.maximum.accumulate(np.where(kinds == SPACE, 0, np.arange(len(kinds))))  # With its marks.
            spaced = (np.diff(spaces_before) > 0).astype(int)
            np.add.at(counts, (spaced, kinds[places[:-1]], kinds[places[1:]], actions[last[places[1:] - 1]]), 1)
        return cls(classes=classes, settled=_settled(counts), joins_across_spaces=bool(counts[1, ..., JOIN].any()))

    @inline
    def read(self, text: Vector[Byte], at: int, stop: int) -> tuple[int, int]:
        """The class of the character at a byte, and where the next one starts."""
        point, following = character_at(text, at, stop)
        return self.classes[point if 0 <= point < len(self.classes) else _HAN], following

    @inline
    def between(self, left: int, right: int, spaced: bool) -> int:
        return self.settled[(int(spaced) * _CLASSES + left) * _CLASSES + right]
