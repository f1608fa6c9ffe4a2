"""What the decoder knows of a question, worked out once: its numbers, and cues to how each is used."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from l2s_cli.sdk import Records, Search, Sentence, Struct, inline, kernel, key
from l2s_cli.tasks.algebra.problems import KIND, VALUE, WORD

CUES, PAIR_CUES = 16, 10
_STOPS = (".", "?", "!")
_BREAKS = (",", ";", "and", "but", "while", "whereas", "if", "or")
_ASKING = ("how", "what", "find", "determine", "calculate", "which")
_STOP_WORDS = """
    a an the of is are was were be to for in on at and or it he she they his her their that than as has have had
    if each per by with from there how many much what find more less , . ? $ % - ' s <n> dollar cent
"""
_NOT_CONTENT = tuple(_STOP_WORDS.split())


class Word(Struct):
    stem: int
    content: int  # The stem, or 0 for a stop word.
    sentence: int
    clause: int
    is_asking: bool  # It follows "how", "find" or the like in its sentence.


class Number(Struct):
    place: int  # Of its word.
    value: float


class _Counts(Struct):
    words: int
    numbers: int


class Question(NamedTuple):
    words: Records[Word]
    numbers: Records[Number]
    cues: NDArray[Any]  # A row for each number.
    pair_cues: NDArray[Any]  # A row for each number and each other.


@kernel
def _read_words(sentence: Sentence, question: Question) -> None:
    numbers, sentences, clauses, is_asking = 0, 0, 0, False
    for place in range(len(question.words)):
        word, stem, value = question.words[place], sentence[place].text, sentence[place].column_number(VALUE)
        is_asking |= stem in _ASKING
        word.stem, word.sentence, word.clause, word.is_asking = key(stem), sentences, clauses, is_asking
        word.content = 0 if stem in _NOT_CONTENT else word.stem
        if not math.isnan(value):
            question.numbers[numbers].place, question.numbers[numbers].value = place, value
            numbers += 1
        if stem in _STOPS:
            sentences, clauses, is_asking = sentences + 1, clauses + 1, False
        clauses += stem in _BREAKS


@inline
def stem_at(words: Records[Word], place: int) -> int:
    return words[place].stem if 0 <= place < len(words) else 0


@kernel
def _nearest_content(words: Records[Word], place: int, direction: int) -> int:
    """The closest content word on one side within the clause; 0 if there is none."""
    at = place + direction
    while 0 <= at < len(words) and words[at].clause == words[place].clause:
        if words[at].content:
            return words[at].content
        at += direction
    return 0


@kernel
def _is_asked_about(words: Records[Word], content: int) -> int:
    """1 if the word comes straight after "how many", 2 if it is elsewhere in what is asked, else 0."""
    found = 0
    for at in range(len(words)):
        if content and words[at].is_asking and words[at].content == content:
            if stem_at(words, at - 1) in (key("many"), key("much")):
                return 1
            found = 2
    return found


@kernel
def _describe(question: Question, number: int) -> None:
    words, numbers = question.words, question.numbers
    place, value = numbers[number].place, numbers[number].value
    word, before, after = words[place], stem_at(words, place - 1), stem_at(words, place + 1)
    noun, verb = _nearest_content(words, place, 1), _nearest_content(words, place, -1)
    larger, smaller, earlier, later, alike, beside = 0, 0, 0, 0, 0, 0
    for other in numbers:
        larger += other.value > value
        smaller += other.value < value
        earlier += other.value == value and other.place < place
        later += other.value == value and other.place > place
        alike += stem_at(words, other.place + 1) == after
        beside += words[other.place].sentence == word.sentence
    is_whole = value == math.floor(value)
    cues = (
        key(),
        key(word.stem, int(value) if is_whole and 0 <= value <= 2 else -1),
        key(before),
        key(after),
        key(stem_at(words, place - 2), before),
        key(after, stem_at(words, place + 2)),
        key(noun),
        key(verb),
        key(is_whole, value < 1, value < 10, value < 100),
        key(min(larger, 2), smaller == 0),
        key(min(number, 2), number == len(numbers) - 1),
        key(word.is_asking, earlier > 0, later > 0),
        key(_is_asked_about(words, noun)),
        key(min(alike, 4)),
        key(min(beside, 4)),
        key(word.stem, after),
    )
    for kind in range(CUES):
        question.cues[number, kind] = key(kind, cues[kind])


@kernel
def _overlap(words: Records[Word], place: int, other_place: int) -> int:
    """How many content words of one number's clause are in the other's."""
    shared = 0
    for at in range(max(place - 8, 0), min(place + 9, len(words))):
        if words[at].content and words[at].clause == words[place].clause:
            for other in range(max(other_place - 8, 0), min(other_place + 9, len(words))):
                if other != at and words[other].clause == words[other_place].clause:
                    shared += words[other].content == words[at].content
    return shared


@kernel
def _describe_pair(question: Question, number: int, other: int) -> None:
    words, numbers = question.words, question.numbers
    place, other_place = numbers[number].place, numbers[other].place
    value, other_value = numbers[number].value, numbers[other].value
    same_sentence = words[place].sentence == words[other_place].sentence
    same_clause = words[place].clause == words[other_place].clause
    same_after = stem_at(words, place + 1) == stem_at(words, other_place + 1)
    same_before = stem_at(words, place - 1) == stem_at(words, other_place - 1)
    noun, other_noun = _nearest_content(words, place, 1), _nearest_content(words, other_place, 1)
    verb, other_verb = _nearest_content(words, place, -1), _nearest_content(words, other_place, -1)
    between = 0
    if same_sentence and abs(place - other_place) <= 7:
        for at in range(min(place, other_place) + 1, max(place, other_place)):
            between = key(between, 0 if words[at].content else words[at].stem)
    cues = (
        key(same_sentence, same_clause),
        key(max(-3, min(number - other, 3))),
        key(number < other, same_sentence, same_clause, abs(number - other) == 1),
        key(value < other_value, value == other_value),
        key(same_after, same_before),
        key(noun != 0 and noun == other_noun, verb != 0 and verb == other_verb),
        key(noun != 0 and noun == other_verb, verb != 0 and verb == other_noun),
        key(min(_overlap(words, place, other_place), 3)),
        key(number < other, between),
        key(same_after, same_sentence, value == math.floor(value), other_value == math.floor(other_value)),
    )
    for kind in range(PAIR_CUES):
        question.pair_cues[number * len(numbers) + other, kind] = key(CUES + kind, cues[kind])


@kernel
def read_question(search: Search, sentence: Sentence) -> Question:
    counts = search.scratch_records(_Counts, 1)[0]
    if search.first_run:
        for token in sentence:
            if token.column_number(KIND) == WORD:
                counts.words += 1
                counts.numbers += not math.isnan(token.column_number(VALUE))
    question = Question(
        search.scratch_records(Word, counts.words),
        search.scratch_records(Number, counts.numbers),
        search.scratch_table(counts.numbers, CUES),
        search.scratch_table(counts.numbers * counts.numbers, PAIR_CUES),
    )
    if search.first_run:
        _read_words(sentence, question)
        for number in range(counts.numbers):
            _describe(question, number)
            for other in range(counts.numbers):
                _describe_pair(question, number, other)
    return question
