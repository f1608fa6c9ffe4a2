"""Rows of columns, with an empty line after each sentence: what the CoNLL formats have in common."""

from typing import Any

from l2s_cli.errors import TaskError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block, Line
from l2s_cli.features.characters import INVALID, character_at
from l2s_cli.features.digits import is_digit
from l2s_cli.formats.accents import compose, put_input
from l2s_cli.formats.cursor import NEWLINE, SPACE, TAB, BadLine, Cursor, skip_blanks
from l2s_cli.formats.format import ONLY_COMMENTS, LineFormat
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import put_text
from l2s_cli.formats.text import append_text
from l2s_cli.native import Byte, Struct, Vector, inline, kernel
from l2s_cli.native.primitives import find, word_at

UNDERSCORE, HASH = b"_#"
_NO_BREAK_SPACE = (0xC2, 0xA0)
_HIGH_BITS = ~0x7F7F7F7F7F7F7F7F


@kernel
def line_end(cursor: Cursor, text: Vector[Byte]) -> int:
    """Where the newline of the cursor's line is. Raises unless the line is UTF-8."""
    at, end = cursor.at, find(text, cursor.at, (NEWLINE,))
    while at < end:
        if word_at(text, at) & _HIGH_BITS == 0:
            at += 8
            continue
        point, at = character_at(text, at, end)
        if point == INVALID:
            cursor.mark(cursor.at, end)
            raise BadLine("'{text}' is not UTF-8; name the file's encoding, as in --encoding latin-1")
    return end


@inline
def trimmed(text: Vector[Byte], start: int, stop: int) -> int:
    """Where the text stops without its trailing blanks."""
    while stop > start and (text[stop - 1] == SPACE or text[stop - 1] == TAB):
        stop -= 1
    return stop


@kernel
def split(block: Block, line: Line, stop: int, at_tabs: bool) -> int:
    """Make the fields of the block's last line, parted by single tabs or else by any blanks. Returns how many."""
    text, at = block.text, skip_blanks(block.text, line.start)
    block.fields.size = line.first_field
    while at < stop:
        end = min(find(text, at, (TAB, NEWLINE)) if at_tabs else find(text, at, (SPACE, TAB, NEWLINE)), stop)
        field = block.fields.add()
        field.stop = trimmed(text, at, end)
        field.start = skip_blanks(text, at) if text[at] == SPACE and field.stop > at else at
        at = end + 1 if at_tabs else skip_blanks(text, end)
    block.end_line(line, stop)
    return line.stop_field - line.first_field


@inline
def bounds(block: Block, line: Line, column: int) -> tuple[int, int]:
    field = block.fields[line.first_field + column]
    return field.start, field.stop


@inline
def is_filled(block: Block, line: Line, column: int) -> bool:
    start, stop = bounds(block, line, column)
    return stop > start + (block.text[start] == UNDERSCORE)


@inline
def end_sentence(block: Block, opening: int, stop: int) -> int:
    """End the example that began at `opening`, and say where the next begins. Text with no word goes to the next."""
    if len(block.lines) == block.ended_lines():
        return opening
    block.end_example(opening, stop)
    return stop


@kernel
def has_answers(visit: Visit, each: int) -> bool:
    """Whether the task answered an example, which it does not when that is skipped."""
    outputs = visit.stop_output - visit.first_output
    if outputs != each * (visit.example().stop - visit.example().first) and visit.weight != 0:
        raise TaskError("to be written in columns, a task must output one answer for each token")
    return outputs > 0


@inline
def _label_bounds(block: Block, line: Line, column: int) -> tuple[int, int]:
    """A column, less the no-break space that a spreadsheet or a web page may leave after a label."""
    start, stop = bounds(block, line, column)
    while stop - start > 2 and (block.text[stop - 2], block.text[stop - 1]) == _NO_BREAK_SPACE:
        stop -= 2
    return start, stop


class LabelColumns(Struct):
    """The columns that hold the label. Several make one joint class, named as `Labels.parts_of` says."""

    labels: Labels
    columns: Vector[int]
    name: Vector[Byte]  # Scratch.

    @kernel
    def _join(self, block: Block, line: Line) -> int:
        """Put a line's label in `name`, and return its length."""
        separator = SPACE
        for column in self.columns:
            start, stop = _label_bounds(block, line, column)
            if find(block.text, start, (SPACE, NEWLINE)) < stop:
                separator = TAB
        self.name.size = 0
        for column in self.columns:
            start, stop = _label_bounds(block, line, column)
            put_input(self.name, block, start, stop)
            self.name.push(separator)
        return len(self.name) - 1

    @kernel
    def is_known(self, block: Block, line: Line) -> bool:
        """Whether the columns of a line hold one of the classes, or `_`."""
        if not is_filled(block, line, self.columns[0]):
            return True
        length = self._join(block, line)
        return self.labels.find(self.name, 0, length) > 0 if self.labels.named else is_digit(self.name[0])

    @kernel
    def read(self, cursor: Cursor, block: Block, line: Line) -> None:
        """Label a line, unless each of the columns holds `_` and it is not already marked as labelled."""
        labels = self.labels
        for column in self.columns:
            line.labelled |= is_filled(block, line, column)
        if line.labelled and len(self.columns) == 1 and not (labels.named and len(block.original)):
            start, stop = _label_bounds(block, line, self.columns[0])
            line.action = labels.read(cursor, block.text, start, stop)
        elif line.labelled:
            length = self._join(block, line)
            if not (labels.collecting or labels.lenient or labels.find(self.name, 0, length)):
                cursor.mark(line.start, line.stop)
                raise BadLine("the labels of '{text}' are not one of the classes, which are {labels}")
            line.action = labels.read(cursor, self.name, 0, length)
        line.zero_based = labels.base == 0

    @kernel
    def put(self, out: Vector[Byte], line: Line, action: int, part: int) -> None:
        """Append what an action puts in one of the columns."""
        name = self.name
        name.size = 0
        self.labels.put(name, action, line.zero_based)
        start, end = 0, len(name)
        name.push(TAB)
        name.push(SPACE)
        is_tabbed = find(name, 0, (TAB,)) < end
        for place in range(part + 1):
            stop = find(name, start, (TAB,)) if is_tabbed else find(name, start, (TAB, SPACE))
            if place < part:
                start = min(stop + 1, end)
            else:
                put_text(out, name, start, stop if part + 1 < len(self.columns) else end)


class RowFormat(LineFormat):
    wordless_starts: bytes | tuple[bytes, ...]  # How the lines start that hold no word.
    composes = True  # Whether accents are composed before reading. Models of format 1 were trained without that.

    def word_field(self, inputs: int = 1) -> int:
        """The word's place among a line's fields. A format that has seen no data takes rows to have so many inputs."""
        return 0

    def input_columns(self) -> dict[str, int]:
        """The fields that features may read beside the word, by their names in templates."""
        return {}

    def feature_columns(self) -> list[str]:
        """Those of them that the built-in templates read unless told otherwise."""
        return []

    def state(self) -> dict[str, Any]:
        return {"composes": self.composes}

    def restore(self, state: dict[str, Any]) -> None:
        self.composes = state.get("composes", False)

    def prepare(self, cursor: Cursor, block: Block) -> None:
        if self.composes:
            compose(block)

    def write_closing(self, batch: Batch, out: Vector[Byte]) -> None:
        """Append the comments that follow a file's last sentence. They come as a batch with no example."""
        if not len(batch.visits) and batch.blocks:
            text = batch.blocks[0].original.tobytes() or batch.blocks[0].text.tobytes()
            if ONLY_COMMENTS.fullmatch(text):
                lines = (line.rstrip() for line in text.decode().split("\n"))
                append_text(out, "".join(f"{line}\n" for line in lines if line))

    def _last_boundary(self, text: bytearray, start: int) -> int:
        """Where the last whole sentence ends. Lines that hold no word stay with the next, which writes them out."""
        stop, cut = super()._last_boundary(text, start), 0
        while stop:
            opening = text.rfind(b"\n", 0, stop - 1) + 1
            if not text[opening:stop].strip():
                cut = cut or stop
            elif cut and not text.startswith(self.wordless_starts, opening):
                break
            else:
                cut = 0
            stop = opening
        return cut
