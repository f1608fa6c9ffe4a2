"""CoNLL columns: the word first, the label last, features between, and an empty line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block, Line
from l2s_cli.formats.cursor import NEWLINE, SPACE, TAB, BadLine, Cursor
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import put_text
from l2s_cli.formats.rows import LabelColumns, RowFormat, bounds, end_sentence, has_answers, line_end, split, trimmed
from l2s_cli.native import Byte, Struct, Vector, entry, inline, kernel
from l2s_cli.native.primitives import find, word_at

DOCSTART = b"-DOCSTART-"
_DOCSTART_HEAD, _DOCSTART_TAIL = (int.from_bytes(DOCSTART[at : at + 8], "little") for at in (0, 2))
_OUTSIDE = ord("O")
_FIRST_SENTENCE = re.compile(rb"(?:^(?!-DOCSTART-)[ \t]*[^ \t\n].*\n){1,100}", re.MULTILINE)


class Grammar(Struct):
    label: LabelColumns
    width: int  # The columns of the training data; 0 until some has been seen.
    inputs: int  # How many come before the first label.
    tabbed: bool  # Tabs alone part them, so a word may hold spaces.
    spaced: bool  # A word in training did, so a row with no tab is one word.


@inline
def _starts_document(text: Vector[Byte], at: int, stop: int) -> bool:
    return stop - at >= 10 and word_at(text, at) == _DOCSTART_HEAD and word_at(text, at + 2) == _DOCSTART_TAIL


@inline
def _has_tab(text: Vector[Byte], start: int, stop: int) -> bool:
    return find(text, start, (TAB, NEWLINE)) < stop


@kernel
def _read_row(grammar: Grammar, cursor: Cursor, block: Block, stop: int) -> None:
    """Training rows are whole. Others may lack the labels, if all the rows of their sentence do."""
    label, line = grammar.label, block.add_line(cursor.line, cursor.at)
    fewest, most = grammar.inputs if label.labels.lenient else grammar.width, grammar.width
    if len(block.lines) > block.ended_lines() + 1:
        above = block.lines[len(block.lines) - 2]
        fewest = most = above.stop_field - above.first_field
    has_tab = _has_tab(block.text, cursor.at, stop)
    at_tabs = grammar.spaced or (grammar.tabbed and has_tab)
    count = split(block, line, stop, at_tabs)
    if not (
        fewest <= count <= most or ((has_tab or at_tabs) and fewest <= split(block, line, stop, not at_tabs) <= most)
    ):
        cursor.mark(cursor.at, stop)
        if count < fewest:
            raise BadLine("'{text}' has too few columns; give it those of the other rows, with _ for a missing label")
        raise BadLine("'{text}' has more columns than the rows above or the training data; mend or remove it")
    line.word_start, line.word_stop = bounds(block, line, 0)
    if grammar.tabbed and not label.labels.lenient:
        grammar.spaced |= find(block.text, line.word_start, (SPACE, TAB, NEWLINE)) < line.word_stop
    if line.stop_field - line.first_field > label.columns[len(label.columns) - 1]:
        label.read(cursor, block, line)


@entry
def parse_conll(grammar: Grammar, cursor: Cursor, block: Block) -> None:
    text, opening = block.text, cursor.at
    while cursor.at < len(text):
        end = line_end(cursor, text)
        stop = trimmed(text, cursor.at, end)
        if _starts_document(text, cursor.at, stop):
            opening = end_sentence(block, opening, cursor.at)
        elif stop > cursor.at:
            _read_row(grammar, cursor, block, stop)
        if stop == cursor.at or end + 1 == len(text):
            opening = end_sentence(block, opening, end + 1)
        cursor.at, cursor.line = end + 1, cursor.line + 1


@kernel
def _put_document_starts(grammar: Grammar, text: Vector[Byte], at: int, stop: int, out: Vector[Byte]) -> None:
    """Each gets the answer O, since conlleval wants as many columns in every row."""
    while at < stop:
        end = find(text, at, (NEWLINE,))
        if _starts_document(text, at, end):
            put_text(out, text, at, trimmed(text, at, end))
            for _ in grammar.label.columns:
                out.push(TAB if _has_tab(text, at, trimmed(text, at, end)) else SPACE)
                out.push(_OUTSIDE)
            out.push(NEWLINE)
            out.push(NEWLINE)
        at = end + 1


@inline
def _put_row(grammar: Grammar, text: Vector[Byte], line: Line, action: int, out: Vector[Byte]) -> None:
    tabbed = _has_tab(text, line.start, line.stop) or (grammar.tabbed and line.stop == line.word_stop)
    put_text(out, text, line.start, line.stop)
    for part in range(len(grammar.label.columns)):
        out.push(TAB if tabbed else SPACE)
        grammar.label.put(out, line, action, part)
    out.push(NEWLINE)


@entry
def write_conll(grammar: Grammar, batch: Batch, out: Vector[Byte]) -> None:
    for visit in batch.visits:
        block, example = visit.block, visit.lines()
        if has_answers(visit, 1):
            _put_document_starts(grammar, block.text, example.text_start, visit.first_line().start, out)
            for place in range(example.stop - example.first):
                action = batch.outputs[visit.first_output + place]
                _put_row(grammar, block.text, block.lines[example.first + place], action, out)
            out.push(NEWLINE)


def _commonest(counts: Iterable[int]) -> int:
    return Counter(counts).most_common(1)[0][0]


class Conll(RowFormat):
    """Fills each row's fields, and adds no features. The first sentence of training shows how many there are."""

    aside = DOCSTART
    unlabelled_hint = "no row has a label; it goes in the last column, after the word"

    def __init__(self, labels: Labels, columns: Sequence[int] = ()) -> None:
        """`columns` hold the label and count from 0; by default the last does."""
        self.labels, self.columns = labels, sorted(columns)
        self.grammar = Grammar(label=LabelColumns(labels=labels))

    @classmethod
    def of_words(cls, labels: Labels, parts: int) -> "Conll":
        """Only the word and the parts of the label, for a model that was trained on CoNLL-U."""
        rows = cls(labels, range(1, 1 + parts))
        rows.lay_out(1 + parts, tabbed=True)
        return rows

    def lay_out(self, width: int, tabbed: bool) -> None:
        self.columns = self.columns or [max(width - 1, 1)]
        if self.columns[-1] >= max(width, 2):
            raise OptionError(f"--label_column {self.columns[-1] + 1} is beyond the data's {width} columns")
        self.grammar.label.set(columns=self.columns)
        self.grammar.set(width=width, inputs=self.columns[0], tabbed=tabbed)

    def input_columns(self) -> dict[str, int]:
        return {f"col{column + 1}": column for column in range(1, self.grammar.inputs)}

    def state(self) -> dict[str, Any]:
        return {"width": self.grammar.width, "tabbed": self.grammar.tabbed, "spaced": self.grammar.spaced}

    def restore(self, state: dict[str, Any]) -> None:
        if state.get("width") and not self.grammar.width:
            self.lay_out(state["width"], state["tabbed"])
            self.grammar.spaced = state["spaced"]

    def parse(self, cursor: Cursor, block: Block) -> None:
        if not self.grammar.width and (found := _FIRST_SENTENCE.search(block.text.array().tobytes())):
            rows = [row.strip() for row in found[0].splitlines()]
            by_blanks = [len(row.split()) for row in rows]
            by_tabs = _commonest(row.count(b"\t") + 1 for row in rows)
            tabbed = by_tabs > 1 and by_tabs in by_blanks
            self.lay_out(by_tabs if tabbed else _commonest(by_blanks), tabbed)
        parse_conll(self.grammar, cursor, block)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_conll(self.grammar, batch, out)
