"""A word's traits and its place in a word list as text, for people. The lexicon and the lists give them as hashes."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from l2s_cli.features import characters, lexicon
from l2s_cli.features.characters import ACCENT, HAN, TABLE_SIZE, character_tables

_CASES = ("uncased", "small", "Capitalised", "CAPITALS", "numeric")


class Phrases(NamedTuple):
    classes: dict[tuple[str, ...], str]  # By their words in lower case.
    longest: int


def _lower(word: str) -> str:
    lower_cases = character_tables(TABLE_SIZE)[0]
    return "".join(chr(lower_cases[ord(one)]) if ord(one) < TABLE_SIZE else one for one in word)


def _kind(character: str) -> int:
    return int(character_tables(TABLE_SIZE)[1][ord(character)]) if ord(character) < TABLE_SIZE else HAN


def _shape(word: str, longest_run: int) -> str:
    """A script without case is shown by the word's own first character of it."""
    shape = ""
    for kind, run in itertools.groupby((one for one in word if _kind(one) != ACCENT), _kind):
        letters = list(run)
        shown = chr(kind) if kind in (characters.UPPER, characters.LOWER, characters.DIGIT) else letters[0]
        shape += shown * min(len(letters), longest_run)
    return shape


def _case(word: str) -> int:
    return functools.reduce(lexicon.case_after, map(_kind, word), lexicon.UNCASED)


def is_capitalised(word: str) -> bool:
    return _case(word) in (lexicon.CAPITALISED, lexicon.CAPITALS)


@functools.lru_cache(maxsize=1 << 18)
def spelled_trait(word: str, trait: int) -> str:
    if trait > lexicon.SUFFIX:
        return _lower(word)[lexicon.SUFFIX - trait :]
    if trait > lexicon.PREFIX:
        return _lower(word)[: trait - lexicon.PREFIX]
    if trait in (lexicon.SHAPE, lexicon.PATTERN):
        return _shape(word, 1 if trait == lexicon.SHAPE else lexicon.LONGEST_RUN)
    if trait == lexicon.CASE:
        return _CASES[_case(word)]
    return {lexicon.WORD: word, lexicon.LOWER: _lower(word), lexicon.LENGTH: str(len(word))}[trait]


def phrases_of(word_list: str) -> Phrases:
    entries = (line.partition("\t") for line in word_list.split("\n"))
    classes = {tuple(filter(None, _lower(phrase).split(" "))): name for phrase, _, name in entries}
    return Phrases(classes, max(map(len, classes)))


def phrase_marks(phrases: Phrases, words: Sequence[str]) -> list[str]:
    """A BILOU tag for each word, by the longest entries of a list from the left."""
    lower, marks = tuple(map(_lower, words)), list[str]()
    while (first := len(marks)) < len(words):
        lengths = range(min(phrases.longest, len(words) - first), 0, -1)
        length = next((length for length in lengths if lower[first : first + length] in phrases.classes), 0)
        if not length:
            marks.append("O")
            continue
        name = phrases.classes[lower[first : first + length]]
        letters = "U" if length == 1 else f"B{'I' * (length - 2)}L"
        marks += [f"{letter}-{name}" if name else letter for letter in letters]
    return marks
