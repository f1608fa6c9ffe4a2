"""The example as a task sees it: a sentence of tokens, one for each line."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError
from l2s_cli.features.block import MISSING, Block, Example, Line
from l2s_cli.features.characters import INVALID, character_at
from l2s_cli.features.hashing import MASK, key, key_of_bytes
from l2s_cli.features.lexicon import CASE, LENGTH, PATTERN, Lexicon
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.numbers import read_number
from l2s_cli.native import Byte, Struct, Vector, entry, inline, kernel
from l2s_cli.native.marks import interpreted
from l2s_cli.native.primitives import code_point, string_at

if TYPE_CHECKING:
    from l2s_cli.formats.documents import Document

_REPLACEMENT = 0xFFFD
_LAST_COLUMN = 62  # That has a bit of its own. Later ones share it.


class Text(Struct):
    """Makes strings of an example's UTF-8 without allocating: each has its own place in `decoded`."""

    block: Block
    origin: int  # Where the example starts in the block's text, and where it ends.
    end: int
    decoded: Vector[Byte]
    cursor: Cursor  # Marks the number being read, in case it is a bad one.
    lexicon: Lexicon
    hides_gold: bool  # If so, the example looks as it would with no labels.
    gold_columns: int  # A bit for each column that holds the gold answer.

    def set_gold_columns(self, columns: Iterable[int]) -> None:
        """Python only."""
        self.gold_columns = sum({1 << min(column, _LAST_COLUMN) for column in columns})

    @inline
    def hides_column(self, column: int) -> bool:
        return self.hides_gold and self.gold_columns >> min(column, _LAST_COLUMN) & 1 == 1

    @kernel
    def _character(self, at: int, stop: int) -> tuple[int, int]:
        point, following = character_at(self.block.text, at, stop)
        return _REPLACEMENT if point == INVALID else point, following

    @kernel
    def string(self, start: int, stop: int) -> str:
        top, at = 0, start
        while at < stop:
            point, at = self._character(at, stop)
            top = max(top, point)
        size = 1 if top < 1 << 8 else 2 if top < 1 << 16 else 4
        home, length, at = 4 * max(start - self.origin, 0), 0, start
        while at < stop:
            point, at = self._character(at, stop)
            for byte in range(size):
                self.decoded[home + length * size + byte] = point >> 8 * byte & 0xFF
            length += 1
        return string_at(self.decoded, home, length, top)


class Token(Struct):
    index: int  # Its place in the sentence, from 0.
    label: int  # From 1, or MISSING.
    line_index: int
    word_number: int  # In the lexicon; 0 until a trait is asked for.
    strings: Text

    @inline
    def line(self) -> Line:
        return self.strings.block.lines[self.line_index]

    @property
    @inline
    def labelled(self) -> bool:
        return self.line().labelled and not self.strings.hides_gold

    @property
    @kernel
    def text(self) -> str:
        """The word; in VW text, the name of the line's first feature."""
        return self.strings.string(self.line().word_start, self.line().word_stop)

    @inline
    def _word(self) -> int:
        if not self.word_number:
            self.word_number = self.strings.lexicon.word_of(self)
        return self.word_number

    # The word's traits, as templates name them. All but `length` and `case` are hashes, for use in features.

    @property
    @inline
    def lower(self) -> int:
        return self.strings.lexicon.lower(self._word())

    @property
    @inline
    def shape(self) -> int:
        return self.strings.lexicon.shape(self._word())

    @property
    @inline
    def pattern(self) -> int:
        return self.strings.lexicon.trait(self._word(), PATTERN)

    @property
    @inline
    def case(self) -> int:
        return self.strings.lexicon.trait(self._word(), CASE)

    @property
    @inline
    def length(self) -> int:
        return self.strings.lexicon.trait(self._word(), LENGTH)

    @inline
    def prefix(self, length: int) -> int:
        return self.strings.lexicon.prefix(self._word(), max(length, 1))

    @inline
    def suffix(self, length: int) -> int:
        return self.strings.lexicon.suffix(self._word(), max(length, 1))

    @property
    @kernel
    def tag(self) -> str:
        return self.strings.string(self.line().tag_start, self.line().tag_stop)

    @property
    @inline
    def columns(self) -> int:
        return self.line().stop_field - self.line().first_field

    @kernel
    def _field(self, number: int) -> tuple[int, int]:
        if not 0 <= number < self.columns or self.strings.hides_column(number):
            return 0, 0
        field = self.strings.block.fields[self.line().first_field + number]
        return field.start, field.stop

    @kernel
    def column(self, number: int) -> str:
        """The text of a column, from 0; empty if the line has no such column."""
        start, stop = self._field(number)
        return self.strings.string(start, stop)

    @kernel
    def column_key(self, number: int) -> int:
        """A hash of a column's text: quicker than the text as part of a feature's name."""
        start, stop = self._field(number)
        return key_of_bytes(self.strings.block.text, start, stop)

    @kernel
    def column_number(self, number: int) -> float:
        """A column as a number, or NaN if it is a word. A bad number, such as 1,5, is an error in the data."""
        start, stop = self._field(number)
        self.strings.cursor.line = self.line().number
        return read_number(self.strings.cursor, self.strings.block.text, start, stop)

    @kernel
    def feature_key(self, place: int, namespace: str = "") -> int:
        """A number for the line's feature at a place, counting one namespace if given; 0 if there is none."""
        block = self.strings.block
        for at in range(self.line().first_span, self.line().stop_span):
            span = block.spans[at]
            if not len(namespace) or span.namespace == code_point(namespace, 0):
                if 0 <= place < span.stop - span.first:
                    return block.index[span.first + place] + 1
                place -= span.stop - span.first
        return 0

    @property
    @inline
    def label_count(self) -> int:
        line = self.line()
        is_gold = line.action != MISSING or line.head != MISSING  # An edge's numbers are input.
        return 0 if is_gold and self.strings.hides_gold else line.stop_cost - line.first_cost

    @kernel
    def label_at(self, place: int) -> int:
        """One of several labels, such as an edge's nodes; MISSING if there is none at that place."""
        if not 0 <= place < self.label_count:
            return MISSING
        return self.strings.block.costs[self.line().first_cost + place].action

    @property
    @inline
    def head(self) -> int:
        """In a tree, the number of its gold head from 1, with 0 for the root; or MISSING."""
        return MISSING if self.strings.hides_gold else self.line().head

    @inline
    def annotation(self, name: str, place: int = 0) -> int:
        """A number that the reader attached under a name, or one of several; MISSING if there is none."""
        first, stop = self._annotations(key(name) & MASK)
        return self.strings.block.annotations[first + place].value if 0 <= place < stop - first else MISSING

    @inline
    def annotation_count(self, name: str) -> int:
        first, stop = self._annotations(key(name) & MASK)
        return stop - first

    @kernel
    def _annotations(self, name: int) -> tuple[int, int]:
        """The range of those with one name, which stand together."""
        annotations, first, end = (
            self.strings.block.annotations,
            self.line().first_annotation,
            self.line().stop_annotation,
        )
        while first < end and annotations[first].name != name:
            first += 1
        stop = first
        while stop < end and annotations[stop].name == name:
            stop += 1
        return first, stop

    @interpreted
    def reject(self, cause: str) -> None:
        """Stop, or skip the example under --skip_bad_lines, because this token's data is wrong."""
        raise DataError.at(self.strings.block.source, self.line().number, cause)


class Sentence(Struct):
    tokens: Vector[Token]
    loads: int  # How many examples it has held.
    strings: Text

    def __init__(self, labels: Labels) -> None:
        super().__init__(strings=Text(cursor=Cursor(), lexicon=Lexicon()))
        self._labels = labels
        self._names: list[str] = []

    def name(self, action: int) -> str:
        """How a label is written. Python only: for a task's writer, metric and final loss."""
        if len(self._names) != self._labels.count:
            self._names = self._labels.names()
        return self._names[action - 1] if 1 <= action <= len(self._names) else "?"

    def words(self, places: list[int] | None = None) -> list[str]:
        """The text of each token, or of those at some places. Python only."""
        lines = self._lines() if places is None else self._lines()[places]
        return self._texts(lines[["word_start", "word_stop"]].tolist())

    def column_texts(self, number: int) -> list[str]:
        """One column of each token, from 0; empty where a token has no such column. Python only."""
        lines, fields = self._lines(), self.strings.block.fields.array()
        places = lines["first_field"] + number
        present = (places < lines["stop_field"]) & (not self.strings.hides_column(number))
        texts = iter(self._texts(fields[places[present]].tolist()))
        return [next(texts) if is_present else "" for is_present in present.tolist()]

    def source_text(self) -> str:
        """The example as the input has it, comments included. Python only."""
        self._refuse_if_hidden("source_text")
        return self._texts([(self.strings.origin, self.strings.end)])[0]

    def document(self) -> "Document":
        """The example as a reader of documents saw it. Python only."""
        from l2s_cli.formats.documents import Document

        self._refuse_if_hidden("document")
        block = self.strings.block
        example = int(block.examples.array()["first"].searchsorted(self.tokens[0].line_index))
        return Document(block, example, example + 1)

    def _refuse_if_hidden(self, method: str) -> None:
        if self.strings.hides_gold:
            raise RuntimeError(f"{method} may hold the gold answer, so only a writer, a metric or a loss can read it")

    def _lines(self) -> NDArray[Any]:
        first = self.tokens[0].line_index
        return self.strings.block.lines.array()[first : first + len(self.tokens)]

    def _texts(self, ranges: list[tuple[int, int]]) -> list[str]:
        """As the input spells them, even if the reader has composed its accents."""
        block = self.strings.block
        text = block.text.array().data
        if len(block.original) and ranges:
            text, ranges = block.original.array().data, block.original_at.array()[np.array(ranges)].tolist()
        return [str(text[start:stop], "utf-8", "backslashreplace") for start, stop in ranges]

    @inline
    def __len__(self) -> int:
        return len(self.tokens)

    @inline
    def __getitem__(self, index: int) -> Token:
        if not -len(self.tokens) <= index < len(self.tokens):
            raise IndexError("token index is out of range")
        return self.tokens[index if index >= 0 else index + len(self.tokens)]

    @kernel
    def _sliced(self, part: slice) -> list[Token]:
        start, stop, step = part.indices(len(self.tokens))
        return [self.tokens[index] for index in range(start, stop, step)]

    @kernel
    def load(self, block: Block, example: Example) -> None:
        self.strings.block, self.strings.origin, self.strings.end = block, example.text_start, example.text_stop
        # A reader may put the tokens' words after the example's own text.
        self.strings.decoded.resize(
            4 * (max(example.text_stop, block.lines[example.stop - 1].stop) - example.text_start)
        )
        self.strings.lexicon.trim()
        self.strings.hides_gold = False
        self.loads += 1
        self.tokens.resize(example.stop - example.first)
        for index in range(len(self.tokens)):
            token = self.tokens[index]
            token.index, token.line_index, token.strings = index, example.first + index, self.strings
            token.label, token.word_number = block.lines[token.line_index].action, 0


@entry
def hide_gold(sentence: Sentence, hides: bool) -> None:
    """Make the example look as it would with no gold answer, or show that again."""
    sentence.strings.hides_gold = hides
    sentence.loads += 1
    for token in sentence.tokens:
        token.label = MISSING if hides else token.line().action
