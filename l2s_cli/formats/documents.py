"""Whole documents as examples, from CoNLL-U or the CoNLL-2012 layout, with a line for each word."""

import abc
import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Visit
from l2s_cli.features.block import Block
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.format import LineFormat
from l2s_cli.native import Byte, Vector

_OPENING = rb"#[ \t]*(?:newdoc\s|begin document)"
_MARK = re.compile(rb"\n(?:(?=" + _OPENING + rb")|(#[ \t]*end document[^\n]*)(?=\n))")
_CONTENT = re.compile(rb"^(?:[ \t]*[^#\s]|" + _OPENING + rb")", re.MULTILINE)
_COMMENT = re.compile(rb"\n#([^\n=]*)=([^\n]*)")


def _ends(text: bytes | bytearray, start: int, unsearched: int) -> Iterator[int]:
    """Where the documents from `start` end, as far as marks show. Comments just above an opening are the next's."""
    for mark in _MARK.finditer(text, unsearched):
        end = mark.end() + bool(mark[1])
        while not mark[1] and end > start and text.startswith(b"#", above := text.rfind(b"\n", 0, end - 1) + 1):
            if _CONTENT.match(text, above):  # A document with no words is one all the same.
                end = mark.end()
                break
            end = above
        if _CONTENT.search(text, start, end):
            yield (start := end)


class Document:
    """Some of a block's examples as Python reads them, for annotation that is not worth a kernel.

    Words are counted from its first, and places in `text` from its start.
    """

    def __init__(self, block: Block, first: int, stop: int) -> None:
        self.block, self.first, self.examples = block, first, block.examples.array()[first:stop].copy()
        self.origin, self.first_line = int(self.examples["text_start"][0]), int(self.examples["first"][0])
        self.text = block.text.array()[self.origin : self.examples["text_stop"][-1]].tobytes()
        self.lines = block.lines.array()[self.first_line : self.examples["stop"][-1]]

    @classmethod
    def of(cls, visit: Visit) -> "Document":
        return cls(visit.block, visit.example, visit.example + 1)

    def bounds(self, column: int) -> list[tuple[int, int]]:
        """Where each word has a column; a negative one counts from the end."""
        fields = self.block.fields.array()[self.lines["first_field" if column >= 0 else "stop_field"] + column]
        return list(zip((fields["start"] - self.origin).tolist(), (fields["stop"] - self.origin).tolist()))

    def column(self, column: int) -> list[str]:
        return [self.text[start:stop].decode() for start, stop in self.bounds(column)]

    def sentences(self) -> list[int]:
        """Each word's sentence, from 0, until they are joined."""
        sizes = (self.examples["stop"] - self.examples["first"]).tolist()
        return [sentence for sentence, size in enumerate(sizes) for _ in range(size)]

    def comments(self) -> Iterator[tuple[str, str, int]]:
        """The name and value of each `# name = value`, and where the value starts."""
        for found in _COMMENT.finditer(b"\n" + self.text):
            yield found[1].decode().strip(), found[2].decode().strip(), found.start(2) - 1

    def labels(self) -> list[list[int]]:
        first = self.lines["first_cost"][0]
        numbers = self.block.costs.array()["action"][first : self.lines["stop_cost"][-1]].tolist()
        ranges = zip((self.lines["first_cost"] - first).tolist(), (self.lines["stop_cost"] - first).tolist())
        return [numbers[start:stop] for start, stop in ranges]

    def error(self, word: int, cause: str) -> DataError:
        return DataError.at(self.block.source, int(self.lines["number"][word]), cause)

    def add_token(self, start: int, stop: int) -> None:
        """Add a token after the words, with no columns, for something that belongs to the whole document."""
        start, stop = self.origin + start, self.origin + stop
        line = self.block.add_line(int(self.lines["number"][0]), start)
        self.block.end_line(line.set(word_start=start, word_stop=stop), stop)
        self.lines = self.block.lines.array()[self.first_line :]

    def join(self, labels: Sequence[Sequence[int]], labelled: bool) -> None:
        """Make the block's last sentences one example, whose tokens have these numbers as `label_at(0)` and on."""
        block, first, counts = self.block, int(self.lines["first_cost"][0]), np.fromiter(map(len, labels), int)
        self.lines["stop_cost"], self.lines["labelled"] = first + np.cumsum(counts), labelled
        self.lines["first_cost"] = self.lines["stop_cost"] - counts
        block.costs.resize(first + int(counts.sum()))
        costs = block.costs.array()[first:]
        costs["action"], costs["cost"] = list(chain.from_iterable(labels)), 0
        block.examples.size = self.first
        block.end_example(self.origin, self.origin + len(self.text))


class Documents(LineFormat):
    """A document runs from `# newdoc` to the next, or from `#begin document` to `#end document`."""

    divisible = False

    @abc.abstractmethod
    def sentence_format(self, text: bytes) -> LineFormat:
        """What reads the sentences of this document."""

    @abc.abstractmethod
    def annotate(self, document: Document) -> None:
        """Read what the task needs, and `join` the sentences. May raise `DataError`."""

    def parse(self, cursor: Cursor, block: Block) -> None:
        text = block.text.array().tobytes()
        for stop in chain(_ends(text, cursor.at, cursor.at), [len(text)]):
            start, line, first = cursor.at, cursor.line, len(block.examples)
            if _CONTENT.search(text, start, stop):
                try:
                    block.text.size = stop  # So that the reader of sentences stops there.
                    self._parse_one(cursor, block, text[start:stop])
                except DataError:
                    block.examples.size = first
                    block.lines.size = block.ended_lines()
                    cursor.set(at=start, line=line)
                    raise
                finally:
                    block.text.size = len(text)
            cursor.set(at=stop, line=line + text.count(b"\n", start, stop))

    def _parse_one(self, cursor: Cursor, block: Block, text: bytes) -> None:
        line, first = cursor.line, len(block.examples)
        if error := self.sentence_format(text).parse_until_error(cursor, block):
            raise error
        if len(block.examples) == first:
            line += text.count(b"\n", 0, text.index(b"#"))
            raise DataError.at(block.source, line, "the document has no words; remove it")
        block.examples[len(block.examples) - 1].text_stop = len(block.text)
        self.annotate(Document(block, first, len(block.examples)))

    def parse_until_error(self, cursor: Cursor, block: Block) -> DataError | None:
        try:
            self.parse(cursor, block)
        except DataError as error:
            return error
        return None

    def skip(self, cursor: Cursor, block: Block) -> None:
        text = bytearray(block.text.array()[cursor.at :].data)
        size = next(_ends(text, 0, 0), len(text))
        cursor.set(at=cursor.at + size, line=cursor.line + text.count(b"\n", 0, size))

    def _last_boundary(self, text: bytearray, start: int) -> int:
        return max(_ends(text, 0, start), default=0)


def append(out: Vector[Byte], text: bytes) -> None:
    out.resize(len(out) + len(text))
    out.array()[len(out) - len(text) :] = np.frombuffer(text, np.uint8)
