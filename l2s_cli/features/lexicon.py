"""What can be said of a word by its spelling, as hashes. Each word type is worked out once."""

from typing import Any

from l2s_cli.features import characters
from l2s_cli.features.characters import (
    ACCENT,
    DIGIT,
    HAN,
    SMALL_TABLE_SIZE,
    TABLE_SIZE,
    UPPER,
    character_at,
    character_tables,
)
from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import MASK, key_of_bytes, mix
from l2s_cli.native import Byte, Struct, UInt32, Vector, inline, kernel
from l2s_cli.native.callback import Callback

LONGEST_AFFIX = 8
_MOST_WORDS = 1 << 20
LONGEST_RUN = 4

# A word's traits. Affixes are in lower case, and are the whole word where it is shorter.
WORD = 0  # As it is written.
LOWER = 1
SHAPE = 2  # The kinds of its characters, a run counting once: Xx-d for Covid-19.
PATTERN = 3  # The same with runs of up to four: Xxxxx-dd.
CASE = 4  # One of the five below.
LENGTH = 5  # In characters.
PREFIX = 5  # Plus a length from 1.
SUFFIX = PREFIX + LONGEST_AFFIX  # Likewise.
TRAITS = SUFFIX + LONGEST_AFFIX + 1

# By their names in templates. A token has the same.
TRAIT_NAMES = {"word": WORD, "lower": LOWER, "shape": SHAPE, "pattern": PATTERN, "case": CASE, "length": LENGTH}
TRAIT_NAMES |= {f"prefix{length}": PREFIX + length for length in range(1, LONGEST_AFFIX + 1)}
TRAIT_NAMES |= {f"suffix{length}": SUFFIX + length for length in range(1, LONGEST_AFFIX + 1)}

UNCASED, SMALL, CAPITALISED, CAPITALS, NUMERIC = range(5)


class Lexicon(Struct):
    """Gives each word a number, by which to ask for its traits. One thread at a time may use it."""

    lower_cases: Vector[UInt32]
    kinds: Vector[UInt32]
    enlarge_tables: Callback
    numbering: HashMap
    traits: Vector[UInt32]
    letters: Vector[int]  # Scratch: a word in lower case.

    def __init__(self) -> None:
        super().__init__(numbering=HashMap(), enlarge_tables=Callback(lambda: self._load_tables(TABLE_SIZE)))
        self._load_tables(SMALL_TABLE_SIZE)

    def _load_tables(self, size: int) -> None:
        lower_cases, kinds = character_tables(size)
        self.lower_cases.borrow(lower_cases)
        self.kinds.borrow(kinds)

    @inline
    def look_up(self, text: Vector[Byte], start: int, stop: int) -> int:
        """The number of a word. It depends on the words seen before, so it is no feature itself."""
        key = key_of_bytes(text, start, stop)
        number = self.numbering.find(key)
        return number if number else self._enter(key, text, start, stop)

    @inline
    def word_of(self, token: Any) -> int:
        """The number of a task's token."""
        return self.look_up(token.strings.block.text, token.line().word_start, token.line().word_stop)

    @inline
    def trait(self, word: int, trait: int) -> int:
        return self.traits[word * TRAITS + trait]

    @inline
    def lower(self, word: int) -> int:
        return self.trait(word, LOWER)

    @inline
    def shape(self, word: int) -> int:
        return self.trait(word, SHAPE)

    @inline
    def prefix(self, word: int, length: int) -> int:
        return self.trait(word, PREFIX + min(length, LONGEST_AFFIX))

    @inline
    def suffix(self, word: int, length: int) -> int:
        return self.trait(word, SUFFIX + min(length, LONGEST_AFFIX))

    @kernel
    def trim(self) -> None:
        """Bound the memory on an endless stream. Call it between examples: it may void all numbers."""
        if len(self.numbering) > _MOST_WORDS:
            self.numbering.clear()

    @kernel
    def _enter(self, key: int, text: Vector[Byte], start: int, stop: int) -> int:
        word = self.numbering.add(key)
        self.traits.resize((word + 1) * TRAITS)
        home, letters, traits = word * TRAITS, self.letters, self.traits
        self._spell(home, text, start, stop)
        lower, prefix, suffix = 0, 0, 0
        for letter in letters:
            lower = mix(lower, letter)
        for length in range(1, LONGEST_AFFIX + 1):
            if length <= len(letters):
                prefix, suffix = mix(prefix, letters[length - 1]), mix(suffix, letters[len(letters) - length])
            traits[home + PREFIX + length], traits[home + SUFFIX + length] = prefix & MASK, suffix & MASK
        traits[home + WORD], traits[home + LOWER], traits[home + LENGTH] = key & MASK, lower & MASK, len(letters)
        return word

    @kernel
    def _spell(self, home: int, text: Vector[Byte], at: int, stop: int) -> None:
        """Fill `letters`, and set the traits that come from the kinds of characters."""
        self.letters.size = 0
        shape, pattern, previous, run, case = 0, 0, ACCENT, 0, UNCASED
        while at < stop:
            point, at = character_at(text, at, stop)
            known = 0 <= point < TABLE_SIZE
            if known and point >= len(self.kinds):
                self.enlarge_tables.call()
            self.letters.push(self.lower_cases[point] if known else point)
            kind = self.kinds[point] if known else HAN
            if kind != ACCENT:
                run, previous = (run + 1 if kind == previous else 1), kind
                shape = mix(shape, kind) if run == 1 else shape
                pattern = mix(pattern, kind) if run <= LONGEST_RUN else pattern
                case = case_after(case, kind)
        self.traits[home + SHAPE], self.traits[home + PATTERN] = shape & MASK, pattern & MASK
        self.traits[home + CASE] = case


@inline
def case_after(case: int, kind: int) -> int:
    if case == UNCASED:
        return CAPITALS if kind == UPPER else SMALL if kind == characters.LOWER else NUMERIC if kind == DIGIT else case
    return CAPITALISED if case == CAPITALS and kind == characters.LOWER else case
