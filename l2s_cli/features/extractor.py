"""Features from templates. A template's feature is a hash of what some attributes are at some offsets."""

from l2s_cli.features.block import Block, Example
from l2s_cli.features.hashing import MASK, key_of_bytes, mix
from l2s_cli.features.lexicon import CAPITALISED, CAPITALS, CASE, Lexicon
from l2s_cli.features.word_lists import NOT_LISTED, WordLists
from l2s_cli.native import Int32, Struct, Vector, entry, inline, kernel

TRAIT, COLUMN, LIST = range(3)
# What an offset counts from: the word itself, or the first or last of the capitalised words that it stands among.
HERE, FIRST, LAST = range(3)
_NO_RUN = -1
_BEFORE, _AFTER = 1 << 40, 2 << 40  # What any attribute is beyond the sentence.


class Attribute(Struct):
    kind: int
    number: int  # Of the word's trait, the column or the list.


class Part(Struct):
    attribute: Int32
    anchor: Int32
    offset: Int32


class Template(Struct):
    seed: int
    stop_part: Int32
    namespace: Int32


class Extractor(Struct):
    lexicon: Lexicon
    lists: WordLists
    attributes: Vector[Attribute]
    parts: Vector[Part]
    templates: Vector[Template]  # Those of a namespace stand together.
    reach: int  # The largest offset, either way.
    # Scratch. `table` has a row for each attribute: its value at each word, with `reach` more at both ends.
    words: Vector[int]
    table: Vector[int]
    hashes: Vector[int]
    firsts: Vector[int]
    lasts: Vector[int]


@kernel
def _mark_phrases(extractor: Extractor, number: int, row: int) -> None:
    """A word's value is its phrase's class, with whether it is the first word and whether the last."""
    first = 0
    while first < len(extractor.words):
        stop, found = extractor.lists.longest(number, extractor.lexicon, extractor.words, first)
        for at in range(first, stop):
            extractor.table[row + at] = mix(found, 2 * (at == first) + (at + 1 == stop)) if found != NOT_LISTED else 0
        first = stop


@kernel
def _find_runs(extractor: Extractor) -> None:
    firsts, lasts, count = extractor.firsts, extractor.lasts, len(extractor.words)
    firsts.resize(count)
    lasts.resize(count)
    first = last = _NO_RUN
    for at in range(count):
        capitalised = extractor.lexicon.trait(extractor.words[at], CASE) in (CAPITALISED, CAPITALS)
        first = firsts[at] = _NO_RUN if not capitalised else at if first == _NO_RUN else first
    for at in range(count - 1, -1, -1):
        last = lasts[at] = _NO_RUN if firsts[at] == _NO_RUN else at if last == _NO_RUN else last


@inline
def _row_length(extractor: Extractor) -> int:
    return len(extractor.words) + 2 * extractor.reach


@kernel
def _fill_table(extractor: Extractor, block: Block, example: Example) -> None:
    words, table, count = extractor.words, extractor.table, example.stop - example.first
    words.resize(count)
    for at in range(count):
        line = block.lines[example.first + at]
        words[at] = extractor.lexicon.look_up(block.text, line.word_start, line.word_stop)
    table.resize(len(extractor.attributes) * _row_length(extractor))
    row = extractor.reach
    for attribute in extractor.attributes:
        for at in range(extractor.reach):
            table[row - 1 - at], table[row + count + at] = _BEFORE, _AFTER
        if attribute.kind == TRAIT:
            for at in range(count):
                table[row + at] = extractor.lexicon.trait(words[at], attribute.number)
        elif attribute.kind == COLUMN:
            for at in range(count):
                field = block.fields[block.lines[example.first + at].first_field + attribute.number]
                table[row + at] = key_of_bytes(block.text, field.start, field.stop)
        else:
            _mark_phrases(extractor, attribute.number, row)
        row += _row_length(extractor)


@kernel
def _add_features(extractor: Extractor, block: Block) -> None:
    """A template at a time, over all the words, so that the hashes do not wait for each other."""
    hashes, count, each, first = extractor.hashes, len(extractor.words), len(extractor.templates), len(block.index)
    hashes.resize(count)
    block.index.resize(first + count * each)
    block.value.resize(first + count * each)
    first_part = 0
    for number in range(each):
        template = extractor.templates[number]
        for at in range(count):
            hashes[at] = template.seed
        for place in range(first_part, template.stop_part):
            part = extractor.parts[place]
            row = part.attribute * _row_length(extractor) + extractor.reach + part.offset
            if part.anchor == HERE:
                for at in range(count):
                    hashes[at] = mix(hashes[at], extractor.table[row + at])
            else:
                anchors = extractor.firsts if part.anchor == FIRST else extractor.lasts
                for at in range(count):
                    hashes[at] = mix(hashes[at], extractor.table[row + anchors[at]] if anchors[at] != _NO_RUN else 0)
        for at in range(count):
            block.index[first + at * each + number] = hashes[at] & MASK
        first_part = template.stop_part
    for at in range(first, len(block.value)):
        block.value[at] = 1.0


@kernel
def _add_spans(extractor: Extractor, block: Block, example: Example, first: int) -> None:
    """The first line's features start at `first`."""
    templates, first_span = extractor.templates, len(block.spans)
    for number in range(len(templates)):
        if number == 0 or templates[number].namespace != templates[number - 1].namespace:
            span = block.spans.add()
            span.namespace, span.first = templates[number].namespace, first + number
        block.spans[len(block.spans) - 1].stop = first + number + 1
    each = len(block.spans) - first_span
    for place in range(example.stop - example.first):
        line = block.lines[example.first + place]
        line.first_span, line.stop_span = first_span + place * each, first_span + (place + 1) * each
    block.spans.resize(first_span + each * (example.stop - example.first))
    for at in range(first_span + each, len(block.spans)):
        block.spans[at] = block.spans[at - each]
        block.spans[at].first += len(templates)
        block.spans[at].stop += len(templates)


@entry
def extract(extractor: Extractor, block: Block, first_example: int) -> None:
    """Give features to the lines of the block's examples, from one of them on."""
    for number in range(first_example, len(block.examples)):
        extractor.lexicon.trim()
        _fill_table(extractor, block, block.examples[number])
        _find_runs(extractor)
        _add_spans(extractor, block, block.examples[number], len(block.index))
        _add_features(extractor, block)
