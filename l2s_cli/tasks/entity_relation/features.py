"""Features of entities and of pairs, from the words alone, so that every notation gives the same ones."""

from l2s_cli.sdk import Block, Labels, Sentence, Struct, Token, Vector, entry, inline, kernel, key, mix
from l2s_cli.sdk.words import Lexicon
from l2s_cli.tasks.entity_relation.schema import ENTITY, PAIR

_ENTITY_SPACE, _PAIR_SPACE = b"er"
_REACH = 30  # Words further than this from both entities say little.
_STEM = 5
_LOW_BITS = 0xFFFFFFFF  # A feature's index has 32.
_OUTSIDE, _AN_ENTITY = 0, 1


class Extractor(Struct):
    lexicon: Lexicon
    block: Block
    tokens: Sentence
    words: Vector[int]
    owners: Vector[int]  # For each word, 1 + the number of the entity that it lies in, or 0.
    salt: int  # Tells the features of one direction from those of the other.

    def __init__(self, labels: Labels) -> None:
        super().__init__(lexicon=Lexicon(), tokens=Sentence(labels))

    @inline
    def add(self, *name: object) -> None:
        self.block.add_feature(mix(self.salt, key(*name)) & _LOW_BITS, 1.0)

    @inline
    def add_weighted(self, value: float, *name: object) -> None:
        self.block.add_feature(mix(self.salt, key(*name)) & _LOW_BITS, value)

    @kernel
    def lower(self, at: int) -> int:
        return self.lexicon.lower(self.words[at]) if 0 <= at < len(self.words) else _OUTSIDE

    @kernel
    def shape(self, at: int) -> int:
        return self.lexicon.shape(self.words[at]) if 0 <= at < len(self.words) else _OUTSIDE

    @kernel
    def stem(self, at: int) -> int:
        """The start of a word, or only that it is in an entity."""
        if not 0 <= at < len(self.words):
            return _OUTSIDE
        return _AN_ENTITY if self.owners[at] else self.lexicon.prefix(self.words[at], _STEM)


@kernel
def _describe_entity(to: Extractor, start: int, stop: int) -> None:
    lexicon, whole, shapes, last = to.lexicon, 0, 0, stop - 1
    for at in range(start, stop):
        whole, shapes = mix(whole, to.lower(at)), mix(shapes, to.shape(at))
        to.add("word", to.lower(at))
        to.add("shape", to.shape(at))
        for length in (3, 4):
            to.add_weighted(0.5, "prefix", length, lexicon.prefix(to.words[at], length))
            to.add_weighted(0.5, "suffix", length, lexicon.suffix(to.words[at], length))
    to.add("whole", whole)
    to.add("shapes", shapes)
    to.add("first", to.lower(start))
    to.add("last", to.lower(last))
    for length in range(1, 4):
        to.add("ending", length, lexicon.suffix(to.words[last], length))
    for offset, at in ((-2, start - 2), (-1, start - 1), (1, stop), (2, stop + 1)):
        to.add("near", offset, to.lower(at))
        to.add("near shape", offset, to.shape(at))
    to.add("before", to.stem(start - 2), to.stem(start - 1))
    to.add("after", to.stem(stop), to.stem(stop + 1))
    to.add("around", to.stem(start - 1), to.stem(stop))
    to.add("before and shapes", to.stem(start - 1), shapes)
    to.add("after and shapes", to.stem(stop), shapes)
    for distance in range(5):
        to.add_weighted(0.5, "window", to.stem(start - 1 - distance))
        to.add_weighted(0.5, "window", to.stem(stop + distance))


@kernel
def _describe_gap(to: Extractor, start: int, stop: int) -> int:
    """The words between two entities. Returns how many other entities stand there."""
    pattern, outline, previous, others = 0, 0, _OUTSIDE, 0
    weight = min(1.0, 2 / max(stop - start, 1) ** 0.5)
    for at in range(start, min(stop, start + _REACH)):
        if to.owners[at] and to.owners[at] == to.owners[at - 1]:
            continue
        stem, others = to.stem(at), others + (to.owners[at] > 0)
        to.add_weighted(weight, "between", stem)
        to.add_weighted(weight, "between", previous, stem)
        pattern, previous = mix(pattern, stem), stem
        outline = mix(outline, _AN_ENTITY if to.owners[at] else to.shape(at))
    to.add("pattern", pattern)
    to.add("outline", outline)
    to.add("others", min(others, 4))
    to.add("pattern and sides", pattern, to.stem(stop + 1))
    if stop > start:
        to.add("gap opens", to.stem(start))
        to.add("gap closes", to.stem(stop - 1))
        to.add("gap ends", to.stem(start), to.stem(stop - 1))
        to.add("gap opens with", to.stem(start), to.stem(start + 1))
        to.add("gap closes with", to.stem(stop - 2), to.stem(stop - 1))
    return others


@kernel
def _describe_pair(to: Extractor, left: Token, right: Token, entities: int) -> None:
    """`left` and `right` are the entities, in the order of the text."""
    start, gap = left.annotation("first"), left.annotation("second")
    gap_stop, stop = right.annotation("first"), right.annotation("second")
    others, distance = _describe_gap(to, gap, gap_stop), gap_stop - gap
    to.add("distance", distance if distance < 5 else 4 + min(distance // 5, 6))
    to.add("entities", min(entities, 6), min(others, 2))
    to.add("before", to.stem(start - 1))
    to.add("after", to.stem(stop))
    to.add("two before", to.stem(start - 2), to.stem(start - 1))
    to.add("two after", to.stem(stop), to.stem(stop + 1))
    to.add("heads", to.lower(gap - 1), to.lower(stop - 1))
    for side, first, end in ((0, start, gap), (1, gap_stop, stop)):
        to.add("head", side, to.lower(end - 1))
        to.add("form", side, to.shape(end - 1), min(end - first, 3))
        for at in range(first, end):
            to.add_weighted(0.5, "word", side, to.lower(at))
    for at in range(max(start - _REACH, 0), min(stop + _REACH, len(to.words))):
        if not to.owners[at] and (at < gap + _REACH or at > gap_stop - _REACH):
            to.add_weighted(0.3, "sentence", to.stem(at))


@kernel
def _read_words(to: Extractor) -> int:
    """Fill `words` and `owners`. Returns the number of entities."""
    block, line, entities = to.block, to.tokens[0].line(), 0
    to.lexicon.trim()
    to.words.size = 0
    for at in range(line.first_field, line.stop_field):
        to.words.push(to.lexicon.look_up(block.text, block.fields[at].start, block.fields[at].stop))
    to.owners.zeros(len(to.words))
    for token in to.tokens:
        if token.annotation("kind") == ENTITY:
            entities += 1
            for at in range(token.annotation("first"), token.annotation("second")):
                to.owners[at] = entities
    return entities


@entry
def extract(to: Extractor, block: Block) -> None:
    """Give each token of a block its features."""
    to.block = block
    for example in block.examples:
        to.tokens.load(block, example)
        entities = _read_words(to)
        for token in to.tokens:
            kind, first_feature = token.annotation("kind"), len(block.index)
            token.line().first_span, to.salt = len(block.spans), 0
            if kind == ENTITY:
                _describe_entity(to, token.annotation("first"), token.annotation("second"))
            elif kind == PAIR:
                head, tail = to.tokens[token.annotation("first")], to.tokens[token.annotation("second")]
                forwards = head.annotation("first") <= tail.annotation("first")
                to.salt = key("forwards", forwards)
                _describe_pair(to, head if forwards else tail, tail if forwards else head, entities)
            block.end_span(_ENTITY_SPACE if kind == ENTITY else _PAIR_SPACE, first_feature)
            token.line().stop_span = len(block.spans)
