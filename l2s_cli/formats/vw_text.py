"""VW's text format: `label tag|namespace feature feature:value |other …`, hashed as VW hashes it."""

import copy
import math
import re

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import DEFAULT_NAMESPACE, Block, Line
from l2s_cli.features.digits import is_digit
from l2s_cli.features.hashing import hash_name, murmur
from l2s_cli.features.names import Names
from l2s_cli.formats.cursor import BAR, COLON, NEWLINE, SPACE, TAB, BadLine, Cursor, skip_blanks, word_end
from l2s_cli.formats.format import LineFormat
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.numbers import read_number
from l2s_cli.formats.plain_words import read_plain_words
from l2s_cli.formats.trees import check_tree
from l2s_cli.formats.valued_words import read_valued_words
from l2s_cli.formats.vw_labels import ARC, CANDIDATE, OF_CLASSES, LabelGrammar, after_identifier, read_label
from l2s_cli.formats.vw_layouts import write_sequences
from l2s_cli.formats.vw_rewrite import RewriteOptions, Rewriter, rewrite
from l2s_cli.formats.vw_words import Word
from l2s_cli.native import Byte, Struct, Vector, entry, inline, kernel
from l2s_cli.native.primitives import find
from l2s_cli.options import Option, Saved, Settings

_SAMPLE_BYTES = 1000  # Text that opens no namespace this early is probably not VW's.


class TextOptions(RewriteOptions):
    hash = Option(
        "strings",
        "With strings, a name that is all digits is its own index; with all, it is hashed too.",
        choices=("strings", "all"),
        saved=Saved.FIXED,
    )
    hash_seed = Option(0, "The seed of the hash function.", low=0, high=2**32 - 1, saved=Saved.FIXED)


class LineGrammar(Struct):
    """What the options say about how a line is read."""

    label: LabelGrammar
    multiline: bool
    seed: int
    hash_all: bool


class Namespace(Struct):
    """The namespace being read."""

    seed: int
    scale: float
    anonymous: int  # How many features without a name it has had.
    start: int
    stop: int
    notes_words: bool
    words: Vector[Word]  # If it does, one for each feature of the example so far.

    @kernel
    def note(self, start: int, stop: int, chain_stop: int) -> None:
        word = self.words.add()
        word.seed, word.space_start, word.space_stop = self.seed, self.start, self.stop
        word.start, word.stop, word.chain_stop = start, stop, chain_stop


@inline
def _name_end(text: Vector[Byte], at: int) -> int:
    return find(text, at, (SPACE, COLON, BAR, NEWLINE, TAB))


@kernel
def _read_valued(grammar: LineGrammar, cursor: Cursor, block: Block, space: Namespace, at: int, colon: int) -> int:
    """Read a feature that has a colon, and return where it ends.

    `f:2`, `f: 2` and `:2` have a value; `f:` and `:` are plain words; `f:text` chains two names, and as in VW
    has the value 1 whatever the namespace's scale.
    """
    text = block.text
    start = skip_blanks(text, colon + 1) if colon > at else colon + 1
    end = word_end(text, start)
    spaced = start > colon + 1
    value = math.nan
    if not spaced or is_digit(text[start]) or (end > start + 1 and is_digit(text[start + 1])):
        value = read_number(cursor, text, start, end)
    index = hash_name(text, at, colon, space.seed, grammar.hash_all)
    stop = chain_stop = colon
    if not math.isnan(value):
        value *= space.scale
        if colon == at:
            index, space.anonymous = space.seed + space.anonymous, space.anonymous + 1
    elif spaced or start == end:
        index, value, end = murmur(text, at, colon + 1, space.seed), space.scale, colon + 1
        stop = chain_stop = end
    else:
        index, value, chain_stop = hash_name(text, start, end, index, grammar.hash_all), 1.0, end
    if value != 0:
        block.add_feature(index, value)
        if space.notes_words:
            space.note(at, stop, chain_stop)
    return end


@kernel
def _read_namespace(grammar: LineGrammar, cursor: Cursor, block: Block, space: Namespace, line: Line, at: int) -> int:
    """Read from just after a bar up to the next, or to the line's end, and return where that is."""
    text, hash_all = block.text, grammar.hash_all
    end = _name_end(text, at)
    letter = text[at] if end > at else DEFAULT_NAMESPACE
    seed = hash_name(text, at, end, grammar.seed, hash_all or end == at)
    scale, notes_words, space.start, space.stop = 1.0, space.notes_words, at, end
    if text[end] == COLON and end > at:
        at, end = end + 1, word_end(text, end)
        scale = read_number(cursor, text, at, end)
        if math.isnan(scale):
            raise BadLine("'{text}' is not a namespace's scale; put a space after the '|' if it is a feature")
    space.seed, space.scale, space.anonymous = seed, scale, 0
    first, at = len(block.index), skip_blanks(text, end)
    if line.word_stop == 0 and text[at] != BAR:
        line.word_start, line.word_stop = at, _name_end(text, at)
    while True:
        end = _name_end(text, at)
        if not notes_words and (text[end] == SPACE or text[end] == TAB):
            at = read_plain_words(block, at, seed, hash_all, scale)
            end = _name_end(text, at)
        elif not notes_words and text[end] == COLON and text[end + 1] < COLON:  # A number may follow.
            at = read_valued_words(cursor, block, at, seed, hash_all, scale)
            end = _name_end(text, at)
        if text[end] == COLON:
            end = _read_valued(grammar, cursor, block, space, at, end)
        elif end > at and scale != 0:
            block.add_feature(hash_name(text, at, end, seed, hash_all), scale)
            if notes_words:
                space.note(at, end, end)
        if text[end] == BAR or text[end] == NEWLINE:
            block.end_span(letter, first)
            return end
        at = end + 1


@inline
def read_line(grammar: LineGrammar, cursor: Cursor, block: Block, space: Namespace) -> int:
    """Add the cursor's line, which is not blank, to the block. Returns where its newline is."""
    text, line = block.text, block.add_line(cursor.line, cursor.at)
    start = skip_blanks(text, cursor.at)
    at = find(text, start, (BAR, NEWLINE, TAB))
    if text[at] == TAB:
        start, at = after_identifier(text, start, at), find(text, at, (BAR, NEWLINE))
    read_label(grammar.label, cursor, block, line, start, at)
    if line.shared and len(block.lines) > block.ended_lines() + 1:
        raise BadLine("a shared line comes first in its example; an empty line may be missing")
    while text[at] == BAR:
        at = _read_namespace(grammar, cursor, block, space, line, at + 1)
    block.end_line(line, at)
    return at


@inline
def _read_example(grammar: LineGrammar, cursor: Cursor, block: Block, space: Namespace) -> int:
    """Read up to an example's end, and return where the next starts. The cursor stays on the last line read."""
    text = block.text
    while True:
        end = skip_blanks(text, cursor.at)
        if text[end] == NEWLINE:
            break
        end = read_line(grammar, cursor, block, space)
        if not grammar.multiline or end + 1 == len(text):
            break
        cursor.at, cursor.line = end + 1, cursor.line + 1
    if grammar.label.kind == ARC:
        check_tree(grammar.label.tree, cursor, block)
    return end + 1


@entry
def parse_lines(grammar: LineGrammar, cursor: Cursor, block: Block, space: Namespace) -> None:
    while cursor.at < len(block.text):
        opening = cursor.at
        cursor.at = _read_example(grammar, cursor, block, space)
        cursor.line += 1
        block.end_example(opening, cursor.at)


@entry
def parse_and_rewrite(grammar: LineGrammar, cursor: Cursor, block: Block, space: Namespace, rewriter: Rewriter) -> None:
    """An entry apart, so that a job without such options neither compiles nor loads their code."""
    while cursor.at < len(block.text):
        opening, number, first_feature, space.words.size = cursor.at, cursor.line, len(block.index), 0
        stop = _read_example(grammar, cursor, block, space)
        following = cursor.line + 1
        if len(block.lines) > block.ended_lines():
            cursor.at, cursor.line = opening, number  # A refusal names the example's first line.
            rewrite(rewriter, block, space.words, first_feature)
        cursor.at, cursor.line = stop, following
        block.end_example(opening, stop)


class VwText(LineFormat):
    name = "vw"
    unlabelled_hint = "no line has a label; a word that touches the '|' is a tag, so write '1 | a', not '1| a'"

    def __init__(
        self,
        settings: Settings,
        kind: int,
        labels: Labels | None = None,
        multiline: bool = False,
        names: Names | None = None,
    ) -> None:
        """`kind` is one of the kinds in `vw_labels`. Given `names`, it notes the features' names there."""
        options = TextOptions(settings)
        self.labels, self.multiline = labels or Labels(1), multiline
        self.grammar = LineGrammar(
            label=LabelGrammar(kind=kind, labels=self.labels),
            multiline=multiline,
            seed=options.hash_seed,
            hash_all=options.hash == "all",
        )
        self.settings = settings
        has_tokens = multiline and kind != CANDIDATE
        self.options = [TextOptions] if has_tokens else TextOptions.without(TextOptions.search_neighbor_features)
        self._make_scratch(names or Names())

    def _make_scratch(self, names: Names) -> None:
        self.rewriter = Rewriter(self.settings, self.grammar.hash_all, names)
        self.space, self.rewrites = Namespace(notes_words=self.rewriter.needs_words), self.rewriter.wanted

    def for_another_thread(self) -> "VwText | None":
        kind = self.grammar.label.kind
        keeps_state = type(self).parse is not VwText.parse or self.rewriter.names.wanted or kind == ARC
        if keeps_state or (kind in OF_CLASSES and not self.labels.are_settled()):
            return None
        reader = copy.copy(self)
        reader._make_scratch(Names())
        return reader

    def parse(self, cursor: Cursor, block: Block) -> None:
        if self.rewrites:
            parse_and_rewrite(self.grammar, cursor, block, self.space, self.rewriter)
        else:
            parse_lines(self.grammar, cursor, block, self.space)

    def revise(self, block: Block, first: int) -> None:
        """Go over the examples from this one on, in a format that gives some lines a meaning of its own."""

    def parse_until_error(self, cursor: Cursor, block: Block) -> DataError | None:
        error = super().parse_until_error(cursor, block)
        has_tokens = self.multiline and self.grammar.label.kind != CANDIDATE
        if error and not re.search(r"(^|\s)\|", sample := block.text_of(0, _SAMPLE_BYTES)):
            if re.match(r'[\s\[]*\{\s*"', sample):
                return DataError(f"{error}; or, if the data is JSON, name the file .jsonl or give --format jsonl")
            has_sentences = "\n\n" in sample.strip()
            if has_tokens or has_sentences:
                return DataError(f"{error}; or, if the data is in columns, give --format conll or conllu")
        return error

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_sequences(batch, self.labels, out)
