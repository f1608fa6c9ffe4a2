"""Rows of columns, with an empty line after each sentence: what the CoNLL formats have in common."""

from l2s_cli.errors import TaskError
from l2s_cli.features.batch import Visit
from l2s_cli.features.block import Block, Line
from l2s_cli.features.characters import INVALID, character_at
from l2s_cli.features.hashing import key_of_bytes
from l2s_cli.formats.cursor import NEWLINE, SPACE, TAB, BadLine, Cursor, skip_blanks
from l2s_cli.formats.format import LineFormat
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import put_text
from l2s_cli.native import Byte, Struct, Vector, inline, kernel
from l2s_cli.native.primitives import find, word_at

UNDERSCORE, HASH = b"_#"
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
        field.start, field.stop = at, trimmed(text, at, end)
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
    if outputs != each * (visit.lines().stop - visit.lines().first) and visit.weight != 0:
        raise TaskError("to be written in columns, a task must output one answer for each token")
    return outputs > 0


class LabelColumns(Struct):
    """The columns that hold the label. Several make one joint class, whose name has a space between its parts."""

    labels: Labels
    columns: Vector[int]
    name: Vector[Byte]  # Scratch.

    @kernel
    def read(self, cursor: Cursor, block: Block, line: Line) -> None:
        """Label a line, unless each of the columns holds `_`."""
        labels, name = self.labels, self.name
        for column in self.columns:
            line.labelled |= is_filled(block, line, column)
        if line.labelled and len(self.columns) == 1:
            start, stop = bounds(block, line, self.columns[0])
            line.action = labels.read(cursor, block.text, start, stop)
        elif line.labelled:
            name.size = 0
            for column in self.columns:
                start, stop = bounds(block, line, column)
                put_text(name, block.text, start, stop)
                name.push(SPACE)
            if not (labels.collecting or labels.lenient or labels.numbering.find(key_of_bytes(name, 0, len(name) - 1))):
                cursor.mark(line.start, line.stop)
                raise BadLine("the labels of '{text}' are not one of the classes, which are {labels}")
            line.action = labels.read(cursor, name, 0, len(name) - 1)
        line.zero_based = labels.base == 0

    @kernel
    def put(self, out: Vector[Byte], line: Line, action: int, part: int) -> None:
        """Append what an action puts in one of the columns."""
        name, start = self.name, 0
        name.size = 0
        self.labels.put(name, action, line.zero_based)
        name.push(SPACE)
        for _ in range(part):
            start = min(find(name, start, (SPACE,)) + 1, len(name) - 1)
        put_text(out, name, start, find(name, start, (SPACE,)) if part + 1 < len(self.columns) else len(name) - 1)


class RowFormat(LineFormat):
    aside: bytes  # How the lines start that hold no word.

    def input_columns(self) -> dict[str, int]:
        """The columns that features may read beside the word, by their names in templates."""
        return {}

    def _last_boundary(self, text: bytearray, start: int) -> int:
        """Lines that hold no word stay with the sentence after them, which writes them out."""
        stop, cut = super()._last_boundary(text, start), 0
        while stop:
            opening = text.rfind(b"\n", 0, stop - 1) + 1
            if not text[opening:stop].strip():
                cut = cut or stop
            elif cut and not text.startswith(self.aside, opening):
                break
            else:
                cut = 0
            stop = opening
        return cut
