"""The check that a sentence's heads form a tree, for every format that has them."""

from l2s_cli.features.block import Block, Line
from l2s_cli.formats.cursor import BadLine, Cursor
from l2s_cli.native import Vector, inline, kernel


@inline
def point_at(cursor: Cursor, line: Line) -> None:
    """Make the next `BadLine` about a word that was read earlier."""
    cursor.at, cursor.line = line.start, line.number
    cursor.mark(line.word_start, line.word_stop)


@kernel
def check_tree(reached_from: Vector[int], cursor: Cursor, block: Block) -> None:
    """Raise `BadLine` unless each word of the unfinished example leads up to the root, or to a word with no head.

    `reached_from` is scratch: for each word, the word from which a walk upwards first reached it.
    """
    first = block.ended_lines()
    size = len(block.lines) - first
    reached_from.zeros(size + 1)
    for origin in range(1, size + 1):
        word = origin
        while word > 0 and not reached_from[word]:
            line, reached_from[word] = block.lines[first + word - 1], origin
            word = line.head
            if word > size:
                point_at(cursor, line)
                raise BadLine("the head of '{text}' is beyond the sentence; number words from 1, with 0 for the root")
            if word > 0 and reached_from[word] == origin:
                point_at(cursor, line)
                raise BadLine("the heads above '{text}' form a cycle; mend them so that they lead to 0")
