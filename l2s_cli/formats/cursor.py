"""Where a compiled reader stands in a block's text, and how it says that a line is bad."""

from l2s_cli.native import Byte, Struct, Vector, inline
from l2s_cli.native.primitives import find

TAB, NEWLINE, SPACE, BAR, COLON, COMMA = b"\t\n |:,"


class BadLine(Exception):
    """Raised by a reader's kernel with a constant message.

    Python adds the file and line, and fills `{text}` with the marked text and `{labels}` with those allowed.
    """


class Cursor(Struct):
    at: int  # The start of the line being read.
    line: int  # Its number in the file.
    mark_start: int
    mark_stop: int

    @inline
    def mark(self, start: int, stop: int) -> None:
        """Name the text that the next `BadLine` is about."""
        self.mark_start, self.mark_stop = start, stop


@inline
def skip_blanks(text: Vector[Byte], at: int) -> int:
    while text[at] == SPACE or text[at] == TAB:
        at += 1
    return at


@inline
def word_end(text: Vector[Byte], at: int) -> int:
    """Where a word of VW text ends: at a blank, a bar or the end of the line."""
    return find(text, at, (SPACE, TAB, BAR, NEWLINE))
