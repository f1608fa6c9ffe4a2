"""Plain columns with no label and no features, for a task that finds its answers in them itself."""

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.cursor import BadLine, Cursor
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.rows import HASH, RowFormat, bounds, end_sentence, line_end, split, trimmed
from l2s_cli.formats.vw_layouts import write_sequences
from l2s_cli.native import Byte, Struct, Vector, entry


class ColumnsReader(Struct):
    word: int
    comments: bool
    whole: bool


@entry
def parse_columns(reader: ColumnsReader, cursor: Cursor, block: Block) -> None:
    text, opening = block.text, cursor.at
    while cursor.at < len(text):
        end = line_end(cursor, text)
        stop = trimmed(text, cursor.at, end)
        if stop > cursor.at and not (reader.comments and text[cursor.at] == HASH):
            line = block.add_line(cursor.line, cursor.at)
            if split(block, line, stop, False) <= reader.word:
                cursor.mark(cursor.at, stop)
                raise BadLine("'{text}' has too few columns; mend or remove the row")
            line.word_start, line.word_stop = bounds(block, line, reader.word)
        if (stop == cursor.at and not reader.whole) or end + 1 == len(text):
            opening = end_sentence(block, opening, end + 1)
        cursor.at, cursor.line = end + 1, cursor.line + 1


class Columns(RowFormat):
    def __init__(self, labels: Labels, word: int = 0, comments: bool = False, whole: bool = False) -> None:
        """`word` is the word's column, from 0. With `comments`, lines that start with # hold no word.

        With `whole`, empty lines end nothing: all the text given to `parse` is one example.
        """
        self.labels, self.wordless_starts = labels, b"#" if comments else b"\0"
        self.reader = ColumnsReader(word=word, comments=comments, whole=whole)

    def parse(self, cursor: Cursor, block: Block) -> None:
        parse_columns(self.reader, cursor, block)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        write_sequences(batch, self.labels, out)
