"""CoNLL columns: a row a word, usually with the word first and the label last, and an empty line after a sentence."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block, Line
from l2s_cli.features.digits import leading_digits
from l2s_cli.formats import conll_layout
from l2s_cli.formats.accents import put_input
from l2s_cli.formats.conll_layout import DOCSTART, Layout
from l2s_cli.formats.cursor import NEWLINE, SPACE, TAB, BadLine, Cursor, skip_blanks
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import printable
from l2s_cli.formats.rows import LabelColumns, RowFormat, bounds, end_sentence, has_answers, line_end, split, trimmed
from l2s_cli.native import Byte, Struct, Vector, entry, inline, kernel
from l2s_cli.native.primitives import find, word_at

_DOCSTART_HEAD, _DOCSTART_TAIL = (int.from_bytes(DOCSTART[at : at + 8], "little") for at in (0, 2))
_OUTSIDE = ord("O")
_NO_NUMBER = -2
_FEWEST_TO_COMPARE = 8  # With fewer rows, a first label that is unlike the others shows nothing.
_CRFPP_TEMPLATE = re.compile(rb"[UB]\w*:.*%x\[")
_CSV = "has commas or semicolons between its columns, as in CSV; save the file with tabs between them"


class ConllReader(Struct):
    label: LabelColumns
    # As in `Layout`.
    width: int
    word: int
    inputs: int
    numbered: bool
    tabbed: bool
    spaced: bool
    is_comment: Vector[Byte]  # For each byte of the block's text, whether a comment starts there; or empty.
    # Of the sentence being read: the columns that its rows have, and how many they lack before the word.
    columns: int
    lacking: int


@inline
def _starts_document(text: Vector[Byte], at: int, stop: int) -> bool:
    return stop - at >= 10 and word_at(text, at) == _DOCSTART_HEAD and word_at(text, at + 2) == _DOCSTART_TAIL


@inline
def _has_tab(text: Vector[Byte], start: int, stop: int) -> bool:
    return find(text, start, (TAB, NEWLINE)) < stop


@kernel
def _first_number(text: Vector[Byte], at: int) -> int:
    """The number in a row's first column, if another column follows."""
    start = skip_blanks(text, at)
    stop = find(text, start, (SPACE, TAB, NEWLINE))
    digits, number = leading_digits(text, start, stop)
    return number if digits and start + digits == stop and text[stop] != NEWLINE else _NO_NUMBER


@kernel
def _is_numbered(text: Vector[Byte], line: Line) -> bool:
    """Whether a sentence's first two rows are numbered in turn, or its only row is numbered 0 or 1."""
    number, below = _first_number(text, line.start), find(text, line.start, (NEWLINE,)) + 1
    if below == len(text) or text[skip_blanks(text, below)] == NEWLINE:
        return 0 <= number <= 1
    return number >= 0 and _first_number(text, below) == number + 1


@kernel
def _lacking_columns(reader: ConllReader, block: Block, line: Line, count: int) -> int:
    """How many of training's columns a sentence lacks before the word, or -1 if it alone numbers its words."""
    if reader.word == 0:
        is_whole = count == reader.width and (reader.numbered or reader.label.is_known(block, line))
        return -1 if count > reader.inputs and not is_whole and _is_numbered(block.text, line) else 0
    if count == reader.width:
        return 0
    if count == reader.inputs - reader.word:
        return reader.word
    if reader.numbered and not _is_numbered(block.text, line):
        return 1
    return len(reader.label.columns) if reader.label.columns[0] < reader.word else 0


@kernel
def _fit_sentence(reader: ConllReader, block: Block, line: Line, count: int, at_tabs: bool) -> None:
    """Set the shape of a sentence to predict, from its first row. Only the word and its features must be there."""
    has_tab = _has_tab(block.text, line.start, line.stop)
    if reader.spaced and not has_tab and not (count == reader.width and reader.label.is_known(block, line)):
        count = 1
    reader.lacking = _lacking_columns(reader, block, line, count)
    if has_tab and not reader.inputs <= count + reader.lacking <= reader.width:
        other = split(block, line, line.stop, not at_tabs)
        lacking = _lacking_columns(reader, block, line, other)
        split(block, line, line.stop, at_tabs)
        if reader.inputs <= other + lacking <= reader.width:
            count, reader.lacking = other, lacking
    reader.columns = min(max(count + reader.lacking, reader.inputs), reader.width) - reader.lacking


@kernel
def _shift_fields(block: Block, line: Line, by: int) -> None:
    """Put so many empty fields before those of the block's last line, or with -1 drop its first."""
    if by < 0:
        line.first_field += 1
        return
    block.fields.resize(line.stop_field + by)
    for at in range(line.stop_field - 1, line.first_field - 1, -1):
        block.fields[at + by] = block.fields[at]
    for at in range(line.first_field, line.first_field + by):
        block.fields[at].start = block.fields[at].stop = line.start
    line.stop_field += by


@kernel
def _read_row(reader: ConllReader, cursor: Cursor, block: Block, stop: int) -> None:
    """Training rows are whole. Others may lack the labels or the numbering, if all the rows of their sentence do."""
    label, line = reader.label, block.add_line(cursor.line, cursor.at)
    has_tab = _has_tab(block.text, cursor.at, stop)
    at_tabs = reader.tabbed and has_tab
    count = split(block, line, stop, at_tabs)
    if len(block.lines) == block.ended_lines() + 1:
        reader.columns, reader.lacking = reader.width, 0
        if label.labels.lenient:
            _fit_sentence(reader, block, line, count, at_tabs)
    may_split_otherwise = has_tab or reader.spaced
    if count != reader.columns and not (
        may_split_otherwise and split(block, line, stop, not at_tabs) == reader.columns
    ):
        cursor.mark(cursor.at, stop)
        if count < reader.columns:
            raise BadLine("'{text}' has too few columns; give it those of the other rows, with _ for a missing label")
        raise BadLine(
            "'{text}' has more columns than the other rows or the training data; a row holds one word,"
            " and a word with a space needs tabs between the columns"
        )
    if reader.lacking:
        _shift_fields(block, line, reader.lacking)
    line.word_start, line.word_stop = bounds(block, line, reader.word)
    lacks_first_labels = label.columns[0] < reader.word and reader.lacking > 0
    if line.stop_field - line.first_field > label.columns[len(label.columns) - 1] and not lacks_first_labels:
        label.read(cursor, block, line)


@entry
def parse_conll(reader: ConllReader, cursor: Cursor, block: Block) -> None:
    text, opening = block.text, cursor.at
    while cursor.at < len(text):
        end = line_end(cursor, text)
        stop = trimmed(text, cursor.at, end)
        if _starts_document(text, cursor.at, stop):
            opening = end_sentence(block, opening, cursor.at)
        elif stop > cursor.at and not (len(reader.is_comment) and reader.is_comment[cursor.at]):
            _read_row(reader, cursor, block, stop)
        if stop == cursor.at or end + 1 == len(text):
            opening = end_sentence(block, opening, end + 1)
        cursor.at, cursor.line = end + 1, cursor.line + 1


@kernel
def _put_others(reader: ConllReader, block: Block, at: int, stop: int, out: Vector[Byte]) -> None:
    """The lines between two rows. A document's start gets the answer O, since conlleval wants one in every row."""
    while at < stop:
        end = find(block.text, at, (NEWLINE,))
        last = trimmed(block.text, at, end)
        if last > at:
            put_input(out, block, at, last)
            if _starts_document(block.text, at, last):
                for _ in reader.label.columns:
                    out.push(TAB if _has_tab(block.text, at, last) else SPACE)
                    out.push(_OUTSIDE)
                out.push(NEWLINE)
            out.push(NEWLINE)
        at = end + 1


@inline
def _put_row(reader: ConllReader, block: Block, line: Line, action: int, out: Vector[Byte]) -> None:
    is_bare_word = line.word_start == line.start and line.word_stop == line.stop
    tabbed = _has_tab(block.text, line.start, line.stop) or (reader.tabbed and is_bare_word)
    put_input(out, block, line.start, line.stop)
    for part in range(len(reader.label.columns)):
        out.push(TAB if tabbed else SPACE)
        reader.label.put(out, line, action, part)
    out.push(NEWLINE)


@entry
def write_conll(reader: ConllReader, batch: Batch, out: Vector[Byte]) -> None:
    for visit in batch.visits:
        block, example = visit.block, visit.example()
        if has_answers(visit, 1):
            at = example.text_start
            for place in range(example.stop - example.first):
                line = block.lines[example.first + place]
                if line.start > at + 1 or place == 0:
                    _put_others(reader, block, at, line.start, out)
                _put_row(reader, block, line, batch.outputs[visit.first_output + place], out)
                at = line.stop
            _put_others(reader, block, at, example.text_stop, out)
            out.push(NEWLINE)


def _error(source: str, number: int, row: bytes, cause: str) -> DataError:
    return DataError.at(source, number, f"'{printable(row[:60].decode(errors='replace'))}' {cause}")


class Conll(RowFormat):
    """Fills each row's fields, and adds no features. The first lines of training show what the columns hold."""

    name = "conll"
    wordless_starts = (DOCSTART, b"# ", b"#\t")
    unlabelled_hint = "no row has a label; it goes in the last column, or the one that --label_column names"

    def __init__(self, labels: Labels, label_columns: Sequence[int] = (), word_column: int | None = None) -> None:
        """Columns count from 0. Those that are not given are found from the data."""
        self.labels, self.label_columns, self.word_column = labels, label_columns, word_column
        self.reader = ConllReader(label=LabelColumns(labels=labels))
        self.layout: Layout | None = None
        self.header = b""  # The line that names the columns, if the file being read has one.

    @classmethod
    def of_words(cls, labels: Labels, parts: int) -> "Conll":
        """Only the word and the parts of the label, for a model that was trained on CoNLL-U."""
        rows = cls(labels)
        rows.lay_out(Layout(1 + parts, 0, list(range(1, 1 + parts))))
        return rows

    def lay_out(self, layout: Layout) -> None:
        self.layout, self.labels.parts = layout, len(layout.labels)
        self.reader.label.set(columns=layout.labels)
        self.reader.set(width=layout.width, word=layout.word, inputs=layout.inputs)
        self.reader.set(numbered=layout.numbered, tabbed=layout.tabbed, spaced=layout.spaced)

    def gold_columns(self) -> list[int]:
        return self.layout.labels if self.layout else []

    def input_columns(self) -> dict[str, int]:
        assert self.layout
        others = set(range(self.layout.inputs)) - {self.layout.word, *self.layout.labels}
        return {f"col{column + 1}": column for column in sorted(others)}

    def feature_columns(self) -> list[str]:
        return [name for name, column in self.input_columns().items() if column > self.reader.word]

    def word_field(self, inputs: int = 1) -> int:
        if self.layout is None:
            width = max((self.word_column or 0) + inputs, inputs + (len(self.label_columns) or 1))
            width = max(width, *(column + 1 for column in self.label_columns), 0)
            self.lay_out(conll_layout.arrange(width, self.word_column, self.label_columns))
        return self.reader.word

    def state(self) -> dict[str, Any]:
        return super().state() | (self.layout._asdict() if self.layout else {})

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        if state.get("width") and self.layout is None:
            # Format 1 kept no columns, and did not look for a numbering: the word came first, whatever it was.
            layout = conll_layout.arrange(
                max(state["width"], 2), state.get("word", 0), state.get("labels", self.label_columns)
            )
            self.lay_out(
                layout._replace(numbered=state.get("numbered", True), tabbed=state["tabbed"], spaced=state["spaced"])
            )

    @functools.cached_property
    def _known(self) -> set[bytes]:
        """What the label's columns are known to hold: by the model, or else by the first lines of training."""
        parts = (part for name in self.labels.names() for part in self.labels.parts_of(name))
        return {part.encode(errors="surrogateescape") for part in parts}

    def _find_layout(self, text: bytes, source: str, first_line: int) -> None:
        lines = text.split(b"\n", conll_layout.SAMPLE)[: conll_layout.SAMPLE]

        def error(row: bytes, cause: str) -> DataError:
            return _error(source, first_line + [line.strip() for line in lines].index(row), row, cause)

        # With no other rows, those that start with # are words.
        unmarked = (re.sub(rb"^#", b"_", line) for line in lines)
        sample = conll_layout.sample_sentences(line for line in lines if not line or line != self.header)
        if not (rows := [row for sentence in sample for row in sentence]):
            if sample := conll_layout.sample_sentences(unmarked):
                self.lay_out(conll_layout.find_layout(sample, self.word_column, self.label_columns))
            return
        if _CRFPP_TEMPLATE.match(rows[0]):
            raise error(rows[0], "is a CRF++ template, not data; leave the file out, as features are built in")
        if conll_layout.is_csv(rows):
            raise error(rows[0], _CSV)
        if conll_layout.is_quoted(rows):
            raise error(rows[0], "has quotes around its fields, as in CSV; save the file without them")
        layout = conll_layout.find_layout(sample, self.word_column, self.label_columns)
        self.lay_out(layout)
        table = [conll_layout.fields(row, layout.tabbed) for row in rows]
        labels = [row[layout.labels[-1]] for row in table if len(row) == layout.width > 1]
        if len(labels) > _FEWEST_TO_COMPARE and rows[0] == lines[0].strip() and len(table[0]) == layout.width:
            others = set(labels[1:]) - {b"_"} | self._known
            if labels[0] not in {*others, b"_"} and labels[0].isalpha() and conll_layout.is_unlike(labels[0], others):
                raise error(rows[0], "has a label unlike the others; if it is a header, remove it")
        self._known |= set(labels) - {b"_"}

    def _read_first_line(self, line: bytes, source: str) -> None:
        row = line.split()
        is_header = conll_layout.is_header(row) and self._known.isdisjoint(row[-1:])
        self.header = line if is_header else b""
        cells = re.split(rb'"?[,;]"?', line.strip(b'" ')) if len(row) == 1 else []
        if len(cells) > 1 and (conll_layout.is_header(cells) or (cells[-1][:1].isalpha() and cells[-1] in self._known)):
            raise _error(source, 1, line, _CSV)

    def prepare(self, cursor: Cursor, block: Block) -> None:
        super().prepare(cursor, block)
        text, self.reader.is_comment.size = block.text.tobytes(), 0
        if cursor.line == 1:
            self._read_first_line(text[: text.find(b"\n")], block.source)
        if self.layout is None:
            self._find_layout(text, block.source, cursor.line)
        starts = (
            list(conll_layout.comment_starts(text, self.layout, self._known)) if self.layout and b"#" in text else []
        )
        if self.header:  # It comes again where files were joined.
            starts += [found.start() for found in re.finditer(b"\n" + re.escape(self.header) + b"(?=\n)", b"\n" + text)]
        if starts:
            self.reader.is_comment.renew(len(text))
            self.reader.is_comment.array()[starts] = True

    def parse(self, cursor: Cursor, block: Block) -> None:
        parse_conll(self.reader, cursor, block)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_conll(self.reader, batch, out)
        self.write_closing(batch, out)
