"""Cutting text of any script into words and sentences.

By default a word is a run of letters and digits, and every sign is a word, as is every character of a script that is
written without spaces. A sentence ends at a stop or a line break, unless a small letter follows. A model's `Rules`
amend that to suit its training data; `cutting_rules.py` learns them.
"""

import functools
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np

from l2s_cli.features.block import MISSING
from l2s_cli.features.characters import character_at
from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import mix
from l2s_cli.native import Byte, Int32, Struct, Vector, entry, inline, kernel
from l2s_cli.native.callback import Callback

# The kinds of character. The first four make words together. LETTER has no case, and UNSPACED is as Han or Thai.
UPPER, LOWER, LETTER, DIGIT, UNSPACED, SIGN, CLOSER, STOP, MARK, SPACE, BREAK = range(1, 12)
KINDS = 12
# What a rule's key says: that a sign joins the character before it, or after it; that a word stays whole; that it is
# cut at some places, and at which; that no sentence ends after it.
JOINS_BEFORE, JOINS_AFTER, KEPT, CUT, CUT_AT, ABBREVIATION = range(1, 7)
LONGEST_KEPT = 24  # In characters.
_LONG_SENTENCE, _LONGEST_SENTENCE = 300, 2000  # In words. The first ends at any stop, and the second anywhere.

_FULL_STOP, _FIRST_WIDE_SIGN = ord("."), 0x3000  # No space follows a wide stop, such as 。
_EMOJI_JOINER = 0x200D
_STOPS = ".!?…։؟۔।॥።။។。！？｡"
_UNSPACED_SCRIPTS = (
    "CJK",
    "IDEOGRAPHIC",
    "HIRAGANA",
    "KATAKANA",
    "HALFWIDTH KATAKANA",
    "BOPOMOFO",
    "YI ",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
    "TIBETAN",
)


@functools.cache
def kind_of(character: str) -> int:
    category = unicodedata.category(character)
    if character in "\n\r\f\u2028\u2029":
        return BREAK
    if character.isspace() or character in "\u200b\ufeff" or category == "Cc":
        return SPACE
    if category[0] == "M" or category == "Cf" or "\U0001f3fb" <= character <= "\U0001f3ff":  # An emoji's skin tone.
        return MARK
    if category[0] == "N":
        return DIGIT
    if category[0] == "L":
        if unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS):
            return UNSPACED
        return LOWER if character.islower() else UPPER if character.isupper() else LETTER
    if character in _STOPS:
        return STOP
    return CLOSER if category in ("Pe", "Pf") or character in "\"'" else SIGN


@inline
def is_sign(kind: int) -> bool:
    return SIGN <= kind <= STOP


@inline
def _broad(kind: int) -> int:
    return LETTER if kind <= LETTER else SIGN if is_sign(kind) else min(kind, SPACE)


@inline
def sign_key(side: int, before: int, sign: int, after: int) -> int:
    """The key of a rule for one side of a sign, which stands between characters of these kinds."""
    return mix(mix(mix(0, side), sign), _broad(before) * KINDS + _broad(after))


class Rules:
    def __init__(self, keys: Iterable[int] = (), joins: Iterable[bool] = (), keeps_sentences: bool = False) -> None:
        """`joins` says, by the kinds of two neighbours, whether they are always in one word.

        It `keeps_sentences` if stops are common inside an example, as in citations, so that few of them end one.
        """
        usual = (max(left, right) <= DIGIT for left in range(KINDS) for right in range(KINDS))
        self.keys, self.joins, self.keeps_sentences = set(keys), list(joins or usual), keeps_sentences

    def state(self) -> dict[str, Any]:
        keys = np.array(sorted(self.keys), np.int64)
        return {"keys": keys, "joins": np.array(self.joins, np.uint8), "keeps_sentences": self.keeps_sentences}

    @classmethod
    def restored(cls, state: dict[str, Any] | None) -> "Rules":
        if state is None:
            return cls()
        joins = state["joins"].reshape(KINDS * KINDS).astype(bool).tolist()
        return cls(state["keys"].tolist(), joins, bool(state["keeps_sentences"]))


class Character(Struct):
    """A character with the marks that follow it, such as accents and vowel signs."""

    point: Int32
    kind: Int32
    byte: Int32  # Where it starts in the UTF-8,
    offset: Int32  # and in characters from the text's start.


class CutWord(Struct):
    start: Int32  # In characters.
    end: Int32
    first_byte: Int32
    stop_byte: Int32
    action: Int32  # Its label, which a reader may fill in.
    closes: bool  # It is the last of its sentence.
    abbreviation: int  # If a sentence could end here, the key of the rule that forbids it; else 0.


class Cutter(Struct):
    """`cut` leaves a text's words in it. One thread at a time may use it."""

    rules: HashMap
    joins: Vector[Byte]
    keeps_sentences: bool
    kinds: Vector[Byte]  # By code point. Python fills in each as it is first met.
    new_point: int
    classify: Callback
    characters: Vector[Character]  # Scratch: the text's, between two spaces.
    words: Vector[CutWord]

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules=HashMap(), joins=rules.joins, keeps_sentences=rules.keeps_sentences)
        self.classify = Callback(self._classify)
        self.kinds.renew(0x110000)
        self.add_rules(rules.keys)

    def _classify(self) -> None:
        self.kinds[self.new_point] = kind_of(chr(self.new_point))

    def add_rules(self, keys: Iterable[int]) -> None:
        listed = Vector[int](int)
        listed.assign(list(keys))
        _add_keys(self.rules, listed)


@entry
def _add_keys(rules: HashMap, keys: Vector[int]) -> None:
    for key in keys:
        if not rules.find(key):
            rules.add(key)


@inline
def _add_character(cutter: Cutter, point: int, kind: int, byte: int, offset: int) -> None:
    character = cutter.characters.add()
    character.point, character.kind, character.byte, character.offset = point, kind, byte, offset


@kernel
def _decode(cutter: Cutter, text: Vector[Byte], at: int, stop: int) -> None:
    cutter.characters.size, offset, last_kind, last_point = 0, 0, SPACE, 0
    _add_character(cutter, 0, SPACE, at, 0)
    while at < stop:
        point, following = character_at(text, at, stop)
        if not cutter.kinds[point]:
            cutter.new_point = point
            cutter.classify.call()
        kind = cutter.kinds[point]
        is_mark = kind == MARK or (kind == SIGN and last_point == _EMOJI_JOINER)
        if not is_mark or last_kind >= SPACE:
            last_kind = SIGN if kind == MARK else kind
            _add_character(cutter, point, last_kind, at, offset)
        at, offset, last_point = following, offset + 1, point
    _add_character(cutter, 0, SPACE, stop, offset)


@inline
def _sign_joins(cutter: Cutter, side: int, at: int) -> bool:
    before, sign, after = cutter.characters[at - 1], cutter.characters[at], cutter.characters[at + 1]
    return not is_sign(sign.kind) or cutter.rules.find(sign_key(side, before.kind, sign.point, after.kind)) > 0


@inline
def _joins(cutter: Cutter, at: int) -> bool:
    """Whether a character is in the same word as the one before it, which is no space."""
    left, right = cutter.characters[at - 1].kind, cutter.characters[at].kind
    if cutter.joins[left * KINDS + right]:
        return True
    if right >= SPACE or not (is_sign(left) or is_sign(right)):
        return False
    return _sign_joins(cutter, JOINS_AFTER, at - 1) and _sign_joins(cutter, JOINS_BEFORE, at)


@kernel
def _hash(cutter: Cutter, first: int, stop: int) -> int:
    state = 0
    for at in range(first, stop):
        state = mix(state, cutter.characters[at].point)
    return state


@kernel
def _word_end(cutter: Cutter, first: int) -> int:
    """Where the word from a character ends: at the end of the longest one that is kept whole, or else by its kinds."""
    end = first + 1
    while _joins(cutter, end):
        end += 1
    if len(cutter.rules) and cutter.characters[end].kind < SPACE:
        at, state = end, _hash(cutter, first, end)
        while at < first + LONGEST_KEPT and cutter.characters[at].kind < SPACE:
            at, state = at + 1, mix(state, cutter.characters[at].point)
            if cutter.rules.find(mix(state, KEPT)) and not _joins(cutter, at):
                end = at
    return end


@inline
def _add_word(cutter: Cutter, first: int, stop: int) -> None:
    word, opening, following = cutter.words.add(), cutter.characters[first], cutter.characters[stop]
    word.start, word.first_byte, word.end, word.stop_byte = (
        opening.offset,
        opening.byte,
        following.offset,
        following.byte,
    )
    word.action = MISSING


@kernel
def _add_pieces(cutter: Cutter, first: int, stop: int, state: int) -> None:
    """Add a word whose hash is `state`, in several pieces if a span of training began or ended inside it."""
    piece = first
    if cutter.rules.find(mix(state, CUT)):
        for at in range(first + 1, stop):
            if cutter.rules.find(mix(mix(state, CUT_AT), at - first)):
                _add_word(cutter, piece, at)
                piece = at
    _add_word(cutter, piece, stop)


@entry
def cut(cutter: Cutter, text: Vector[Byte], start: int, stop: int) -> None:
    """The text must be UTF-8. Its last word closes a sentence."""
    _decode(cutter, text, start, stop)
    characters, words = cutter.characters, cutter.words
    words.size = opening = 0
    at, last, breaks = 1, len(characters) - 1, 0
    stop_sign, last_hash, last_end, after_initial = 0, 0, 1, False  # The hash is of the last word that is no sign.
    while at < last:
        kind = characters[at].kind
        if kind >= SPACE:
            at, breaks = at + 1, breaks + (kind == BREAK)
            continue
        length = len(words) - opening
        is_apart = at > last_end or (stop_sign >= _FIRST_WIDE_SIGN and kind != CLOSER and kind != STOP)
        if length and kind != LOWER and (breaks or (stop_sign and is_apart)):
            key = words[len(words) - 1].abbreviation = mix(last_hash, ABBREVIATION)
            ends = not (cutter.keeps_sentences or cutter.rules.find(key))
            words[len(words) - 1].closes = ends or length >= _LONG_SENTENCE
        if length and (length >= _LONGEST_SENTENCE or words[len(words) - 1].closes):
            words[len(words) - 1].closes, opening = True, len(words)
        end = _word_end(cutter, at)
        state = _hash(cutter, at, end)
        _add_pieces(cutter, at, end, state)
        if kind == STOP and characters[end - 1].kind == STOP:
            stop_sign = 0 if after_initial and characters[at].point == _FULL_STOP else characters[at].point
        elif kind != CLOSER or at > last_end:
            stop_sign = 0
        last_hash, after_initial = last_hash if is_sign(kind) else state, kind == UPPER and end == at + 1
        at, last_end, breaks = end, end, 0
    if len(words):
        words[len(words) - 1].closes = True
