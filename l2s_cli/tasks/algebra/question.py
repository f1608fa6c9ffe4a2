"""What the decoder knows of a question, worked out once: its numbers, and cues to how each is used."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from l2s_cli.features.hashing import key
from l2s_cli.native import inline, kernel
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks.algebra.problems import KIND, MOST_NUMBERS, NAME, VALUE, WORD

CUES, PAIR_CUES = 16, 10
WORDS, NUMBERS = range(2)
_STOPS = (".", "?", "!")
_BREAKS = (",", ";", "and", "but", "while", "whereas", "if", "or")
_ASKING = ("how", "what", "find", "determine", "calculate", "which")
_EMPTY_WORDS = """
    a an the of is are was were be to for in on at and or it he she they his her their that than as has have had
    if each per by with from there how many much what find more less , . ? $ % - ' s <n> dollar cent
"""
_EMPTY = tuple(_EMPTY_WORDS.split())


class Question(NamedTuple):
    sizes: NDArray[Any]  # How many WORDS and NUMBERS.
    # By word.
    stems: NDArray[Any]
    contents: NDArray[Any]  # The stem, or 0 for a word that names nothing.
    sentences: NDArray[Any]
    clauses: NDArray[Any]
    asking: NDArray[Any]  # Whether the word follows "how", "find" or the like in its sentence.
    # By number.
    places: NDArray[Any]
    values: NDArray[Any]
    cues: NDArray[Any]
    pair_cues: NDArray[Any]


@inline
def _is_among(word: str, words: tuple[str, ...]) -> bool:
    for one in words:
        if word == one:
            return True
    return False


@kernel
def _read_words(sentence: Sentence, question: Question) -> None:
    words, numbers, sentences, clauses, asking = 0, 0, 0, 0, False
    while words < len(sentence) and sentence[words].column_number(KIND) == WORD:
        token = sentence[words]
        stem, value = token.column(NAME), token.column_number(VALUE)
        asking |= _is_among(stem, _ASKING)
        question.stems[words] = key(stem)
        question.contents[words] = 0 if _is_among(stem, _EMPTY) else question.stems[words]
        question.sentences[words], question.clauses[words], question.asking[words] = sentences, clauses, asking
        if not math.isnan(value):
            question.places[numbers], question.values[numbers] = words, value
            numbers += 1
        if _is_among(stem, _STOPS):
            sentences, clauses, asking = sentences + 1, clauses + 1, False
        clauses += _is_among(stem, _BREAKS)
        words += 1
    question.sizes[WORDS], question.sizes[NUMBERS] = words, numbers


@inline
def stem_at(question: Question, place: int) -> int:
    return question.stems[place] if 0 <= place < question.sizes[WORDS] else 0


@kernel
def _nearest_content(question: Question, place: int, direction: int) -> int:
    """The closest word that names something, on one side within the clause; 0 if there is none."""
    at = place + direction
    while 0 <= at < question.sizes[WORDS] and question.clauses[at] == question.clauses[place]:
        if question.contents[at]:
            return int(question.contents[at])
        at += direction
    return 0


@kernel
def _is_asked_about(question: Question, content: int) -> int:
    """1 if the word comes straight after "how many", 2 if it is elsewhere in what is asked, else 0."""
    found = 0
    for at in range(question.sizes[WORDS]):
        if content and question.asking[at] and question.contents[at] == content:
            if stem_at(question, at - 1) == key("many") or stem_at(question, at - 1) == key("much"):
                return 1
            found = 2
    return found


@kernel
def _describe(question: Question, number: int) -> None:
    place, value, count = question.places[number], question.values[number], question.sizes[NUMBERS]
    before, after = stem_at(question, place - 1), stem_at(question, place + 1)
    noun, verb = _nearest_content(question, place, 1), _nearest_content(question, place, -1)
    larger, smaller, earlier, later, alike, beside = 0, 0, 0, 0, 0, 0
    for other in range(count):
        larger += question.values[other] > value
        smaller += question.values[other] < value
        earlier += question.values[other] == value and other < number
        later += question.values[other] == value and other > number
        alike += stem_at(question, question.places[other] + 1) == after
        beside += question.sentences[question.places[other]] == question.sentences[place]
    is_whole = value == math.floor(value)
    cues = (
        key(),
        key(question.stems[place], int(value) if is_whole and 0 <= value <= 2 else -1),
        key(before),
        key(after),
        key(stem_at(question, place - 2), before),
        key(after, stem_at(question, place + 2)),
        key(noun),
        key(verb),
        key(is_whole, value < 1, value < 10, value < 100),
        key(min(larger, 2), smaller == 0),
        key(min(number, 2), number == count - 1),
        key(question.asking[place], earlier > 0, later > 0),
        key(_is_asked_about(question, noun)),
        key(min(alike, 4)),
        key(min(beside, 4)),
        key(question.stems[place], after),
    )
    for kind in range(CUES):
        question.cues[number * CUES + kind] = key(kind, cues[kind])


@kernel
def _overlap(question: Question, place: int, other_place: int) -> int:
    """How many naming words of one number's clause are in the other's."""
    shared = 0
    for at in range(max(place - 8, 0), min(place + 9, question.sizes[WORDS])):
        if question.contents[at] and question.clauses[at] == question.clauses[place]:
            for other in range(max(other_place - 8, 0), min(other_place + 9, question.sizes[WORDS])):
                if other != at and question.clauses[other] == question.clauses[other_place]:
                    shared += question.contents[other] == question.contents[at]
    return shared


@kernel
def _describe_pair(question: Question, number: int, other: int) -> None:
    place, other_place = question.places[number], question.places[other]
    value, other_value = question.values[number], question.values[other]
    same_sentence = question.sentences[place] == question.sentences[other_place]
    same_clause = question.clauses[place] == question.clauses[other_place]
    same_after = stem_at(question, place + 1) == stem_at(question, other_place + 1)
    same_before = stem_at(question, place - 1) == stem_at(question, other_place - 1)
    noun, other_noun = _nearest_content(question, place, 1), _nearest_content(question, other_place, 1)
    verb, other_verb = _nearest_content(question, place, -1), _nearest_content(question, other_place, -1)
    between = 0
    if same_sentence and abs(place - other_place) <= 7:
        for at in range(min(place, other_place) + 1, max(place, other_place)):
            between = key(between, 0 if question.contents[at] else question.stems[at])
    cues = (
        key(same_sentence, same_clause),
        key(max(-3, min(number - other, 3))),
        key(number < other, same_sentence, same_clause, abs(number - other) == 1),
        key(value < other_value, value == other_value),
        key(same_after, same_before),
        key(noun != 0 and noun == other_noun, verb != 0 and verb == other_verb),
        key(noun != 0 and noun == other_verb, verb != 0 and verb == other_noun),
        key(min(_overlap(question, place, other_place), 3)),
        key(number < other, between),
        key(same_after, same_sentence, value == math.floor(value), other_value == math.floor(other_value)),
    )
    for kind in range(PAIR_CUES):
        question.pair_cues[(number * MOST_NUMBERS + other) * PAIR_CUES + kind] = key(CUES + kind, cues[kind])


@kernel
def read_question(search: Search, sentence: Sentence) -> Question:
    size = len(sentence)
    question = Question(
        search.scratch(2),
        search.scratch(size),
        search.scratch(size),
        search.scratch(size),
        search.scratch(size),
        search.scratch(size, False),
        search.scratch(MOST_NUMBERS),
        search.scratch(MOST_NUMBERS, 0.0),
        search.scratch(MOST_NUMBERS * CUES),
        search.scratch(MOST_NUMBERS * MOST_NUMBERS * PAIR_CUES),
    )
    if search.first_run:
        _read_words(sentence, question)
        for number in range(question.sizes[NUMBERS]):
            _describe(question, number)
            for other in range(question.sizes[NUMBERS]):
                _describe_pair(question, number, other)
    return question
