"""Features made from the text of other features: `--affix` and `--spelling`. Both go by characters of UTF-8."""

import re

import numpy as np

from l2s_cli.errors import OptionError
from l2s_cli.features import namespaces
from l2s_cli.features.block import DEFAULT_NAMESPACE, Block
from l2s_cli.features.hashing import MASK, hash_name
from l2s_cli.features.names import Names
from l2s_cli.features.ngrams import FOLLOWS
from l2s_cli.native import Byte, Int32, Struct, Vector, inline, kernel

_AFFIX_SALT = 13903957
_CASED = 0x20000  # No character beyond has a case or is a digit.
_CARET, _PLUS, _MINUS, _EQUALS, _UNDERSCORE, _OTHER, _ZERO = b"^+-=_#0"
_TITLES = b"affix^spelling^"
_SPELLING_TITLE = _TITLES.index(b"spelling")


class Word(Struct):
    """Where a feature was written. The reader notes one for each feature, when asked to."""

    seed: int
    space_start: Int32
    space_stop: Int32
    start: Int32
    stop: Int32
    chain_stop: Int32  # The end of `name:text`; otherwise `stop`.


class Affix(Struct):
    namespace: Int32
    length: Int32
    prefix: bool


def _shapes() -> "np.ndarray[tuple[int], np.dtype[np.uint8]]":
    """For each character: 0 for a digit, a and A for the cases, a dot for itself, and # for the rest."""
    characters = np.arange(_CASED, dtype=np.uint32).view("U1")
    shapes = np.full(_CASED, _OTHER, np.uint8)
    for shape, has_it in zip(b"0aA", (np.strings.isdecimal, np.strings.islower, np.strings.isupper)):
        shapes[has_it(characters)] = shape
    shapes[ord(".")] = ord(".")
    return shapes


@inline
def _continues(byte: int) -> bool:
    return byte & 0xC0 == 0x80


@inline
def _after_character(text: Vector[Byte], at: int, stop: int) -> int:
    lead, at = text[at], at + 1
    while lead >= 0xC0 and at < stop and _continues(text[at]):
        at += 1
    return at


class WordFeatures(Struct):
    """Makes the affixes and spellings of features, and notes their names."""

    affixes: Vector[Affix]
    spelled: Vector[Byte]  # For each namespace, whether --spelling names it.
    shapes: Vector[Byte]
    shape: Vector[Byte]  # Scratch.
    titles: Vector[Byte]
    hash_all: bool
    names: Names

    def __init__(self, affix: str | None, spelling: tuple[str, ...], hash_all: bool, names: Names) -> None:
        super().__init__(spelled=[0] * namespaces.COUNT, titles=list(_TITLES), hash_all=hash_all, names=names)
        for spelled in reversed(affix.split(",") if affix is not None else []):  # VW's order, which n-grams see.
            found = re.fullmatch(rb"([+-]?)([1-7])([^:]?)", namespaces.letters(spelled))
            if not found:
                raise OptionError(
                    f"--affix takes a sign, a length from 1 to 7 and a namespace, as -2w; not '{spelled}'"
                )
            namespace = found[3][0] if found[3] else DEFAULT_NAMESPACE
            self.affixes.add().set(namespace=namespace, length=int(found[2]), prefix=found[1] != b"-")
        for namespace in namespaces.listed("spelling", spelling):
            self.spelled[DEFAULT_NAMESPACE if namespace == _UNDERSCORE else namespace] = 1
        if spelling:
            self.shapes.assign(_shapes())

    @kernel
    def name_word(self, text: Vector[Byte], word: Word, index: int) -> None:
        """`namespace^name`, or `namespace^name^text`."""
        names = self.names
        if names.begins(index):
            if word.space_stop > word.space_start:
                names.put_text(text, word.space_start, word.space_stop)
                names.put(_CARET)
            names.end_namespace()
            for at in range(word.start, word.chain_stop):
                names.put(_CARET if at == word.stop else text[at])

    @kernel
    def _begin_name(self, title_start: int, title_stop: int, namespace: int) -> None:
        self.names.put_text(self.titles, title_start, title_stop)
        self.names.end_namespace()
        if namespace != DEFAULT_NAMESPACE:
            self.names.put(namespace)

    @kernel
    def add_affixes(self, text: Vector[Byte], word: Word, namespace: int, value: float, out: Block) -> None:
        for affix in self.affixes:
            if affix.namespace != namespace or word.start == word.stop:
                continue
            start, stop = (word.start, word.start) if affix.prefix else (word.stop, word.stop)
            for _ in range(affix.length):
                if affix.prefix and stop < word.stop:
                    stop = _after_character(text, stop, word.stop)
                elif not affix.prefix and start > word.start:
                    start -= 1
                    while start > word.start and _continues(text[start]):
                        start -= 1
            salt = _AFFIX_SALT + FOLLOWS * (2 * affix.length + affix.prefix)
            index = hash_name(text, start, stop, word.seed, self.hash_all) * salt & MASK
            out.add_feature(index, value)
            if self.names.begins(index):
                self._begin_name(0, _SPELLING_TITLE, namespace)
                self.names.put(_PLUS if affix.prefix else _MINUS)
                self.names.put(_ZERO + affix.length)
                self.names.put(_EQUALS)
                self.names.put_text(text, start, stop)

    @kernel
    def add_spelling(self, text: Vector[Byte], word: Word, namespace: int, value: float, out: Block) -> None:
        shape, at = self.shape, word.start
        shape.resize(word.stop - word.start + 1)
        length = 0
        while at < word.stop:
            end, point = _after_character(text, at, word.stop), text[at]
            if point >= 0x80:
                point = point & 0x7F >> end - at if 2 <= end - at <= 4 else _CASED
                for later in range(at + 1, min(end, at + 4)):
                    point = point << 6 | text[later] & 0x3F
            shape[length] = self.shapes[point] if point < _CASED else _OTHER
            length, at = length + 1, end
        index = hash_name(shape, 0, length, word.seed, False)
        out.add_feature(index, value)
        if self.names.begins(index):
            self._begin_name(_SPELLING_TITLE, len(self.titles), namespace)
            if namespace != DEFAULT_NAMESPACE:
                self.names.put(_UNDERSCORE)
            self.names.put_text(shape, 0, length)
