"""CoNLL-U, the format of Universal Dependencies: https://universaldependencies.org/format.html.

Only words become lines. Comments, multiword tokens and empty nodes stay in the text, and are written back.
"""

from collections.abc import Sequence

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block, Line
from l2s_cli.features.digits import is_digit
from l2s_cli.formats.cursor import NEWLINE, BadLine, Cursor
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import put_integer, put_text
from l2s_cli.formats.rows import (
    HASH,
    LabelColumns,
    RowFormat,
    bounds,
    end_sentence,
    has_answers,
    is_filled,
    line_end,
    split,
    trimmed,
)
from l2s_cli.native import Byte, Struct, Vector, entry, inline, kernel
from l2s_cli.native.primitives import find

NAMES = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(NAMES))
_WIDTH = len(NAMES)
_DASH, _POINT, _ZERO = b"-.0"
_LONGEST_NUMBER = 9


class Grammar(Struct):
    label: LabelColumns
    trees: bool
    visited: Vector[int]  # Scratch: for each word, the word from which a walk to the root first reached it.


@inline
def _leading_number(text: Vector[Byte], start: int) -> tuple[int, int]:
    number, at = 0, start
    while is_digit(text[at]) and at < start + _LONGEST_NUMBER:
        number, at = 10 * number + text[at] - _ZERO, at + 1
    return number, at


@kernel
def _read_arc(grammar: Grammar, cursor: Cursor, block: Block, line: Line) -> None:
    if is_filled(block, line, HEAD):
        start, stop = bounds(block, line, HEAD)
        head, end = _leading_number(block.text, start)
        if end < stop:
            cursor.mark(start, stop)
            raise BadLine("'{text}' is not a head; write a word's number, 0 for the root, or _")
        start, stop = bounds(block, line, DEPREL)
        line.action, line.labelled = grammar.label.labels.read(cursor, block.text, start, stop), True
        line.zero_based = grammar.label.labels.base == 0
        block.costs.add().action = head
        block.costs.add().action = line.action
        block.end_line(line, line.stop)


@inline
def _head(block: Block, line: Line) -> int:
    return block.costs[line.first_cost].action if line.labelled else 0


@inline
def _blame(cursor: Cursor, line: Line) -> None:
    cursor.at, cursor.line = line.start, line.number
    cursor.mark(line.word_start, line.word_stop)


@kernel
def _check_tree(grammar: Grammar, cursor: Cursor, block: Block) -> None:
    before, visited = block.ended_lines() - 1, grammar.visited
    visited.zeros(len(block.lines) - before)
    for origin in range(1, len(visited)):
        word = origin
        while word and not visited[word]:
            line, visited[word] = block.lines[before + word], origin
            word = _head(block, line)
            if word >= len(visited):
                _blame(cursor, line)
                raise BadLine("the head of '{text}' is beyond the sentence; mend it")
            if visited[word] == origin:
                _blame(cursor, line)
                raise BadLine("the heads above '{text}' form a cycle; mend them so that they lead to 0")


@kernel
def _read_row(grammar: Grammar, cursor: Cursor, block: Block, stop: int) -> None:
    text, line = block.text, block.add_line(cursor.line, cursor.at)
    cursor.mark(cursor.at, stop)
    if split(block, line, stop, True) != _WIDTH and split(block, line, stop, False) != _WIDTH:
        raise BadLine("'{text}' does not have the 10 columns of CoNLL-U; put tabs between them, and _ in empty ones")
    start, stop = bounds(block, line, ID)
    number, end = _leading_number(text, start)
    if end > start and (text[end] == _DASH or text[end] == _POINT):
        block.lines.size, block.fields.size = len(block.lines) - 1, line.first_field
        return
    if end < stop or number != len(block.lines) - block.ended_lines():
        raise BadLine("'{text}' is not numbered as the sentence's next word; an empty line or a word may be missing")
    line.word_start, line.word_stop = bounds(block, line, FORM)
    if grammar.trees:
        _read_arc(grammar, cursor, block, line)
    else:
        grammar.label.read(cursor, block, line)


@entry
def parse_conllu(grammar: Grammar, cursor: Cursor, block: Block) -> None:
    text, opening = block.text, cursor.at
    while cursor.at < len(text):
        end = line_end(cursor, text)
        stop = trimmed(text, cursor.at, end)
        if stop > cursor.at and text[cursor.at] != HASH:
            _read_row(grammar, cursor, block, stop)
        if stop == cursor.at or end + 1 == len(text):
            if grammar.trees:
                _check_tree(grammar, cursor, block)
            opening = end_sentence(block, opening, end + 1)
        cursor.at, cursor.line = end + 1, cursor.line + 1


@kernel
def _put_others(out: Vector[Byte], text: Vector[Byte], at: int, stop: int) -> None:
    """The lines between two words, less empty ones and trailing blanks."""
    while at < stop:
        end = find(text, at, (NEWLINE,))
        if trimmed(text, at, end) > at:
            put_text(out, text, at, trimmed(text, at, end))
            out.push(NEWLINE)
        at = end + 1


@kernel
def _put_word(grammar: Grammar, batch: Batch, visit: Visit, line: Line, output: int, out: Vector[Byte]) -> None:
    block, label, at = visit.block, grammar.label, line.start
    for part in range(-1 if grammar.trees else 0, len(label.columns)):
        start, stop = bounds(block, line, label.columns[part] if part >= 0 else HEAD)
        put_text(out, block.text, at, start)
        if part < 0:
            put_integer(out, batch.outputs[output])
        else:
            label.put(out, line, batch.outputs[output + grammar.trees], part)
        at = stop
    put_text(out, block.text, at, line.stop)
    out.push(NEWLINE)


@entry
def write_conllu(grammar: Grammar, batch: Batch, out: Vector[Byte]) -> None:
    for visit in batch.visits:
        text, example, each = visit.block.text, visit.lines(), 1 + grammar.trees
        if has_answers(visit, each):
            at = example.text_start
            for place in range(example.stop - example.first):
                line = visit.block.lines[example.first + place]
                _put_others(out, text, at, line.start)
                _put_word(grammar, batch, visit, line, visit.first_output + each * place, out)
                at = line.stop
            _put_others(out, text, at, example.text_stop)
            out.push(NEWLINE)


class Conllu(RowFormat):
    """Fills each word's ten fields, and adds no features."""

    aside = b"#"
    name = "conllu"

    def __init__(self, labels: Labels, columns: Sequence[int] = (), trees: bool = False) -> None:
        """The label is read from `columns`, and a task's one output a word is written there.

        With `trees`, a word's labels and its two outputs are its head and its relation.
        """
        self.labels, self.columns = labels, [DEPREL] if trees else sorted(columns)
        self.grammar = Grammar(label=LabelColumns(labels=labels, columns=self.columns), trees=trees)
        wanted = " or ".join(NAMES[column].upper() for column in ([HEAD] if trees else self.columns))
        self.unlabelled_hint = f"no word has its {wanted} filled"

    def input_columns(self) -> dict[str, int]:
        return {
            NAMES[column]: column for column in (LEMMA, UPOS, XPOS, FEATS, DEPREL, MISC) if column not in self.columns
        }

    def parse(self, cursor: Cursor, block: Block) -> None:
        parse_conllu(self.grammar, cursor, block)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_conllu(self.grammar, batch, out)
