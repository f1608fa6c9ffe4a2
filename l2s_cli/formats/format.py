"""What every format offers, and the part common to those made of lines: cutting, and reporting bad ones."""

import abc
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.formats.cursor import BadLine, Cursor
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.source import Source
from l2s_cli.native import Byte, Vector
from l2s_cli.options import Options
from l2s_cli.system import cores
from l2s_cli.threads import LoadMonitor, WorkerPool

LARGEST_EXAMPLE = 256 << 20
MOST_LINES = 2_000_000
_VISIT_BYTES = Vector[Visit](Visit).array().itemsize
_MOST_READERS = 4  # One learner keeps no more busy.
ONLY_COMMENTS = re.compile(rb"\s*+(?:#.*+\s*+)++")
_NEWLINE = re.compile(rb"\n")
_SEPARATOR = re.compile(rb"\n[ \t]*\n")

# Told of each bad example. It raises to stop the reading, or returns to have the example skipped.
OnError = Callable[[DataError], None]


class _Overlong(DataError):
    """An example that passes the limits. Its second argument is the cause alone, without a file and line."""

    def __str__(self) -> str:
        return str(self.args[0])


def stop_at(error: DataError) -> None:
    raise error


class Format(abc.ABC):
    labels: Labels
    name: str | None = None  # What --format calls it.
    options: Options = ()  # Those that it obeys.
    has_templates = False  # Whether it makes its tokens' features itself, from their words and columns.
    holds_texts = False  # Whether its examples are the sentences of texts, whose answers are spans of characters.
    holds_objects = False  # Whether its examples are Python objects, rather than tokens.
    unlabelled_hint = "no line has a label"

    @abc.abstractmethod
    def read(self, source: Source, on_error: OnError = stop_at) -> Iterator[Block]:
        """The examples, in order. Those before a bad one are yielded before `on_error` hears of it."""

    @abc.abstractmethod
    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        """Append a search task's outputs, taking each for a label."""

    def used_columns(self) -> dict[str, int]:
        """The fields of a line that features come from, by the names that messages give them."""
        return {}

    def gold_columns(self) -> Iterable[int]:
        """The fields of a line that hold the gold answer, which a decoder must not see when it predicts."""
        return ()

    def state(self) -> dict[str, Any]:
        """What the model must keep for later input to be read alike: JSON values and arrays."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:  # noqa: B027
        """Take back what `state` gave."""


class LineFormat(Format):
    """An example is one line or, if `multiline`, the lines up to a blank one."""

    multiline = True
    divisible = True  # A file can be cut between any two examples, and its parts read apart.

    def prepare(self, cursor: Cursor, block: Block) -> None:
        """Look over a block's text once, before any of it is parsed. May raise `DataError`."""

    @abc.abstractmethod
    def parse(self, cursor: Cursor, block: Block) -> None:
        """Read the block's text from the cursor to its end, which is a newline. May raise `BadLine`."""

    def read(self, source: Source, on_error: OnError = stop_at) -> Iterator[Block]:
        cursor = Cursor(line=1)
        return self.blocks(source, self.chunks(source, cursor), cursor, on_error)

    def for_another_thread(self) -> "LineFormat | None":
        """A reader for another thread. None until what a chunk gives has stopped depending on the chunks before."""
        return None

    def blocks(self, source: Source, chunks: Iterable[bytearray], cursor: Cursor, on_error: OnError) -> Iterator[Block]:
        maker = _BlockMaker(source)
        try:
            for block, lines in self._new_blocks(iter(chunks), maker):
                if lines:
                    block.lines.array()["number"] += cursor.line
                cursor.set(at=len(block.text) if lines else 0, line=cursor.line + lines)
                self.prepare(cursor, block)
                while not lines and (error := self.parse_until_error(cursor, block)) is not None:
                    try:
                        on_error(error)
                    except DataError:
                        yield block
                        raise
                    self.skip(cursor, block)
                maker.note_sizes(block)
                yield block
        except _Overlong as error:  # The cutting may have run ahead of the cursor.
            raise DataError.at(source.name, cursor.line, error.args[1]) from None

    def _new_blocks(self, chunks: Iterator[bytearray], maker: "_BlockMaker") -> Iterator[tuple[Block, int]]:
        """Each chunk's block, and how many of its lines another thread has parsed, numbered from 0: all or none."""

        def attempt(reader: LineFormat, text: bytearray) -> tuple[Block, int]:
            block, cursor = maker.make(text), Cursor()
            if reader.parse_until_error(cursor, block) is None:
                return block, cursor.line
            block.clear()
            return block, 0

        monitor = None
        for text in chunks:
            yield maker.make(text), 0
            monitor = monitor or LoadMonitor()  # After the first chunk, which also loads the code.
            if monitor.wants_help() and (reader := self.for_another_thread()):
                readers = [
                    reader,
                    *filter(None, (self.for_another_thread() for _ in range(min(cores(), _MOST_READERS) - 1))),
                ]
                yield from WorkerPool(readers).map(attempt, chunks)

    def parse_until_error(self, cursor: Cursor, block: Block) -> DataError | None:
        try:
            self.parse(cursor, block)
        except BadLine as bad:
            block.lines.size = block.ended_lines()
            marked = block.text_of(cursor.mark_start, min(cursor.mark_stop, cursor.mark_start + 60))
            return DataError.at(block.source, cursor.line, self.labels.cause(bad, marked))
        return None

    def skip(self, cursor: Cursor, block: Block) -> None:
        """Move past the example that the cursor is in."""
        text = block.text.array().data
        stop = (
            found.end()
            if (found := (_SEPARATOR if self.multiline else _NEWLINE).search(text, cursor.at))
            else len(text)
        )
        cursor.set(at=stop, line=cursor.line + bytes(text[cursor.at : stop]).count(b"\n"))

    def chunks(self, source: Source, cursor: Cursor, limit: int = LARGEST_EXAMPLE) -> Iterator[bytearray]:
        """The text, cut between examples."""
        pending, lines, last_line = bytearray(), 0, 0
        for piece in source.pieces():
            unsearched = last_line if self.multiline and b"\n" in piece else len(pending)
            pending += piece
            last_line = max(last_line, pending.rfind(b"\n", unsearched))
            if cut := self._last_boundary(pending, unsearched):
                chunk, pending = pending, pending[cut:]
                lines, last_line = pending.count(b"\n"), max(last_line - cut, 0)
                del chunk[cut:]
                yield chunk
            elif (lines := lines + piece.count(b"\n")) > MOST_LINES or len(pending) > limit:
                size = f"{MOST_LINES:,} lines" if lines > MOST_LINES else f"{limit >> 20} MB"
                remedy = "an empty line ends an example" if self.multiline else "check the line ends"
                cause = f"the example is longer than {size}, which is the limit; {remedy}"
                raise _Overlong(str(DataError.at(source.name, cursor.line, cause)), cause)
        if pending:
            yield pending + b"\n"

    def _last_boundary(self, text: bytearray, start: int) -> int:
        if not self.multiline:
            return text.rfind(b"\n", start) + 1
        start = max(start, text.rfind(b"\n\n", start))
        return max((found.end() for found in _SEPARATOR.finditer(text, start)), default=0)


class _BlockMaker:
    """Makes the blocks of a source. Each parsed one shows how much text to read next, and how much room to reserve."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text_size = 1
        self.sizes: dict[str, int] = {}

    def note_sizes(self, block: Block) -> None:
        self.source.pace(max(block.footprint() + len(block.examples) * _VISIT_BYTES, 1) / len(block.text))
        self.sizes = {name: len(vector) for name, vector in block.vectors().items() if name != "text"}
        self.text_size = len(block.text)

    def make(self, text: bytearray) -> Block:
        block, scale = Block(self.source.name), 1.1 * min(len(text) / self.text_size, 8)
        block.text.assign(np.frombuffer(text, np.uint8))
        for name, size in self.sizes.items():
            getattr(block, name).reserve(int(scale * size))
        return block
