"""A document as a forest of units: words that go into a summary together, once the unit above them is in."""

import math

from l2s_cli.sdk import HashMap, Sentence, Struct, Vector, inline, kernel, key, mix
from l2s_cli.sdk.formats import DEPREL, UPOS
from l2s_cli.sdk.words import CAPITALISED, CAPITALS
from l2s_cli.tasks.summarize.collection import QUERY, ROOT

NONE = -1
_STEM_LENGTH = 5
_SHORT = 3  # Where there are no tags, a word of no more letters is taken for a function word.


class Word(Struct):
    sentence: int
    size: int  # The words that it counts as: 0 for punctuation.
    place: int  # How many words come before it.
    stem: int  # Numbers the `Stem`s.
    lower: int
    tag: int
    relation: int
    depth: int
    bracketed: bool
    content: bool
    unit: int
    first_term: int
    stop_term: int
    first_child: int
    sibling: int


class Stem(Struct):
    """Words that start alike, or two such in a row."""

    count: int
    first_sentence: int
    in_query: bool


class Unit(Struct):
    top: int  # The word that the others hang from.
    relation: int
    first: int  # A range of `members`, heads before their dependents.
    stop: int
    size: int
    parent: int
    first_child: int
    sibling: int
    # Totals over it and all the units beneath.
    words: int
    salience: float
    repeats: float
    queried: int


class SentenceTotals(Struct):
    words: int
    salience: float
    names: int
    pronouns: int
    queried: int
    ending: int


class Vine(Struct):
    words: Vector[Word]
    terms: Vector[int]
    stem_numbers: HashMap
    stems: Vector[Stem]
    sentences: Vector[SentenceTotals]
    units: Vector[Unit]  # Each comes after its parent.
    members: Vector[int]

    def __init__(self) -> None:
        super().__init__(stem_numbers=HashMap())

    @inline
    def pair(self, left: Word, right: Word) -> int:
        """The number of two stems in a row; 0, whose count is 0, if the document never has them so."""
        return self.stem_numbers.find(mix(mix(1, left.stem), right.stem))

    @inline
    def salience(self, word: Word) -> float:
        return math.log(self.stems[word.stem].count) if word.content else 0.0

    @kernel
    def read(self, document: Sentence) -> None:
        _read_words(self, document)
        _make_units(self, document)
        _add_up(self)


@kernel
def _count(vine: Vine, name: int, sentence: int) -> int:
    """The query only marks the stems that the document has."""
    number = vine.stem_numbers.find(name)
    if sentence == QUERY:
        vine.stems[number].in_query = number > 0
        return number
    if not number:
        number = vine.stem_numbers.add(name)
        vine.stems.add().first_sentence = sentence
    vine.stems[number].count += 1
    return number


@kernel
def _read_words(vine: Vine, document: Sentence) -> None:
    place, previous, previous_sentence, opened_in = 0, 0, NONE, NONE
    vine.stem_numbers.clear()
    vine.stems.zeros(1)
    vine.words.size = vine.terms.size = vine.sentences.size = 0
    for token in document:
        sentence, size = token.annotation("sentence"), token.annotation("size")
        if sentence < QUERY:
            break
        stem = _count(vine, token.prefix(_STEM_LENGTH), sentence)
        if size:
            if previous and previous_sentence == sentence:
                _count(vine, mix(mix(1, previous), stem), sentence)
            previous, previous_sentence = stem, sentence
        if sentence == QUERY:
            continue
        word, tag = vine.words.add(), token.column(UPOS)
        word.sentence, word.size, word.place, word.stem = sentence, size, place, stem
        word.lower, word.tag, word.first_child = token.lower, key(tag), NONE
        word.content = word.tag in (key("NOUN"), key("PROPN"), key("VERB"), key("ADJ"), key("NUM"))
        if word.tag == key("_"):
            word.content = token.length > _SHORT
            word.tag = mix(word.content, token.case in (CAPITALISED, CAPITALS))
        word.relation = token.column_key(DEPREL)
        opened_in = sentence if token.text in ("(", "[") else opened_in
        word.bracketed = opened_in == sentence
        opened_in = NONE if token.text in (")", "]") else opened_in
        word.first_term = len(vine.terms)
        for at in range(token.annotation_count("terms")):
            vine.terms.push(token.annotation("terms", at))
        word.stop_term = len(vine.terms)
        place += size
        if sentence == len(vine.sentences):
            vine.sentences.add()
        vine.sentences[sentence].ending = 0 if size else word.lower


@inline
def _add_unit(vine: Vine, document: Sentence, top: int, parent: int) -> None:
    unit = vine.units.add()
    unit.top, unit.parent, unit.first_child, unit.sibling = top, parent, NONE, NONE
    if parent != NONE:
        unit.relation = document[top].column_key(DEPREL)
        unit.sibling, vine.units[parent].first_child = vine.units[parent].first_child, len(vine.units) - 1


@kernel
def _make_units(vine: Vine, document: Sentence) -> None:
    """Breadth first, both over the units and within each."""
    words, members = vine.words, vine.members
    vine.units.size = members.size = 0
    for index in range(len(words) - 1, -1, -1):
        head = document[index].annotation("head")
        if head != ROOT:
            words[index].sibling, words[head].first_child = words[head].first_child, index
    for index in range(len(words)):
        if document[index].annotation("head") == ROOT:
            _add_unit(vine, document, index, NONE)
    number = 0
    while number < len(vine.units):
        at = vine.units[number].first = len(members)
        members.push(vine.units[number].top)
        while at < len(members):
            word = words[members[at]]
            word.unit, child = number, word.first_child
            vine.units[number].size += word.size
            while child != NONE:
                words[child].depth = word.depth + 1
                if document[child].annotation("tied") or not words[child].size:
                    members.push(child)
                else:
                    _add_unit(vine, document, child, number)
                child = words[child].sibling
            at += 1
        vine.units[number].stop = len(members)
        number += 1


@kernel
def _add_up(vine: Vine) -> None:
    previous = NONE
    for index in range(len(vine.words)):
        word = vine.words[index]
        unit, totals = vine.units[word.unit], vine.sentences[word.sentence]
        if word.size:
            queried = word.content and vine.stems[word.stem].in_query
            unit.words, totals.words = unit.words + word.size, totals.words + word.size
            unit.salience += vine.salience(word)
            totals.salience += vine.salience(word)
            unit.queried, totals.queried = unit.queried + queried, totals.queried + queried
            totals.names += word.tag == key("PROPN")
            totals.pronouns += word.tag == key("PRON")
            if previous != NONE and (word.content or vine.words[previous].content):
                unit.repeats += math.log(max(vine.stems[vine.pair(vine.words[previous], word)].count, 1))
            previous = index
    for number in range(len(vine.units) - 1, -1, -1):
        unit = vine.units[number]
        if unit.parent != NONE:
            parent = vine.units[unit.parent]
            parent.words, parent.queried = parent.words + unit.words, parent.queried + unit.queried
            parent.salience, parent.repeats = parent.salience + unit.salience, parent.repeats + unit.repeats
