"""Whole documents as examples, from CoNLL-U or the CoNLL-2012 layout, with a line for each word."""

import abc
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError, TaskError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import MISSING, Block
from l2s_cli.features.hashing import MASK, key
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.format import LineFormat
from l2s_cli.formats.rows import RowFormat
from l2s_cli.formats.text import append_text
from l2s_cli.native import Byte, Vector

_OPENING = rb"#[ \t]*(?:newdoc\s|begin document)"
_MARK = re.compile(rb"\n(?:(?=" + _OPENING + rb")|(#[ \t]*end document[^\n]*)(?=\n))")
_CONTENT = re.compile(rb"^(?:[ \t]*[^#\s]|" + _OPENING + rb")", re.MULTILINE)
_EMPTY_MARKS = list(b"-_*")


def _ends(text: bytes | bytearray, start: int, unsearched: int) -> Iterator[int]:
    """Where each complete document from `start` ends. Marks are looked for from `unsearched` on.

    A document ends after `#end document`, or else before the next one's opening and the comments just above that.
    """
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
    """A document as ordinary Python reads it: its text, and each word's columns and annotations.

    Words are counted from 0 through the whole document, and places in `text` in bytes from its start.
    """

    def __init__(self, block: Block, first: int, stop: int) -> None:
        self.block, self.first, self.examples = block, first, block.examples.array()[first:stop].copy()
        self.origin, self.first_line = int(self.examples["text_start"][0]), int(self.examples["first"][0])
        self.text = block.text.array()[self.origin : self.examples["text_stop"][-1]].tobytes()
        self.lines = block.lines.array()[self.first_line : self.examples["stop"][-1]]
        self._attached = [np.zeros((0, 3), np.int64)]  # Rows of the hash of a name, a word and a value.

    def _bounds(self, column: int) -> NDArray[np.int32]:
        """A row for each word: where a column starts and stops in the block. A negative one counts from the end."""
        fields = self.block.fields.array()[self.lines["first_field" if column >= 0 else "stop_field"] + column]
        return np.stack([fields["start"], fields["stop"]], axis=1)

    def column(self, column: int) -> list[str]:
        return [self.text[start:stop].decode() for start, stop in (self._bounds(column) - self.origin).tolist()]

    def filled(self, column: int) -> dict[int, str]:
        """A column by word, less the words for which it is empty or one of - _ *. Quicker than `column`."""
        starts, stops = self._bounds(column).T
        is_mark = np.isin(self.block.text.array()[starts], _EMPTY_MARKS)
        words = np.flatnonzero(stops - starts > is_mark)
        ranges = zip(words.tolist(), (starts[words] - self.origin).tolist(), (stops[words] - self.origin).tolist())
        return {word: self.text[start:stop].decode() for word, start, stop in ranges}

    def rewritten(self, column: int, words: list[int], change: Callable[[int, str], str]) -> str:
        """The text as the input spells it, with a column of some words, in order, set to `change(word, old)`."""
        block, text = self.block, self.block.text.array()
        places = np.concatenate([[self.origin], self._bounds(column)[words].ravel(), [self.origin + len(self.text)]])
        if len(block.original):
            text, places = block.original.array(), block.original_at.array()[places]
        written = text[places[0] : places[-1]].tobytes()
        pieces = [written[start:stop].decode() for start, stop in pairwise((places - places[0]).tolist())]
        pieces[1::2] = map(change, words, pieces[1::2])
        return "".join(pieces)

    def sentences(self) -> list[int]:
        """Each word's sentence, from 0, until they are joined."""
        sizes = self.examples["stop"] - self.examples["first"]
        return list(np.repeat(np.arange(len(sizes)), sizes).tolist())

    def sentence_at(self, place: int) -> int:
        """The sentence whose text, with the comments above it, holds a place. Until they are joined."""
        return int(np.searchsorted(self.examples["text_stop"], self.origin + place, "right"))

    def comments(self, name: str = "") -> Iterator[tuple[str, str, int]]:
        """The name and value of each `# name = value`, or of those with one name, and where the value starts."""
        wanted = re.escape(name.encode()) + rb"[ \t]*" if name else rb"[^\n=]*"
        for found in re.finditer(rb"\n#[ \t]*(" + wanted + rb")=([^\n]*)", b"\n" + self.text):
            yield found[1].decode().strip(), found[2].decode().strip(), found.start(2) - 1

    def heads(self) -> list[int | None]:
        """Each word's head among the document's words: -1 for the root, or None. Until the sentences are joined."""
        firsts = (self.examples["first"] - self.first_line).tolist()
        return [
            None if head == MISSING else firsts[sentence] + head - 1 if head else -1
            for sentence, head in zip(self.sentences(), self.lines["head"].tolist())
        ]

    def widths(self) -> list[int]:
        """How many columns each word has."""
        return list((self.lines["stop_field"] - self.lines["first_field"]).tolist())

    def annotations(self, name: str) -> list[tuple[int, int]]:
        """Each word and value that was attached under a name, in order. Once the sentences are joined."""
        first, stop = self.lines["first_annotation"], self.lines["stop_annotation"]
        words = np.repeat(np.arange(len(self.lines)), stop - first)
        listed = self.block.annotations.array()[first[0] : stop[-1]]
        named = listed["name"] == key(name) & MASK
        return list(zip(words[named].tolist(), listed["value"][named].tolist()))

    def line_number(self, word: int) -> int:
        return int(self.lines["number"][word])

    def error(self, word: int, cause: str) -> DataError:
        return DataError.at(self.block.source, self.line_number(word), cause)

    def error_at(self, place: int, cause: str) -> DataError:
        """An error at a place in the text, for a line that is no word."""
        word = int(self.lines["start"][0]) - self.origin
        number = self.line_number(0) + self.text.count(b"\n", 0, place) - self.text.count(b"\n", 0, word)
        return DataError.at(self.block.source, number, cause)

    def add_token(self, start: int, stop: int) -> int:
        """Add a token after the words, with no columns, for something of the whole document. Returns its index."""
        start, stop = self.origin + start, self.origin + stop
        line = self.block.add_line(self.line_number(0), start)
        self.block.end_line(line.set(word_start=start, word_stop=stop), stop)
        self.lines = self.block.lines.array()[self.first_line :]
        return len(self.lines) - 1

    def attach(self, name: str, values: Iterable[tuple[int, int]]) -> None:
        """Give words whole numbers, as pairs of a word and a value, for a decoder's `token.annotation(name)`."""
        pairs = np.fromiter(chain.from_iterable(values), np.int64).reshape(-1, 2)
        self._attached.append(np.insert(pairs, 0, key(name) & MASK, axis=1))

    def join(self, labelled: bool) -> None:
        """Make the sentences one example. It is `labelled` if it has a gold answer."""
        block, first = self.block, len(self.block.annotations)
        names, words, values = np.concatenate(self._attached).T
        order, counts = np.lexsort((names, words)), np.bincount(words, minlength=len(self.lines))
        block.annotations.resize(first + len(order))
        added = block.annotations.array()[first:]
        added["name"], added["value"] = names[order], values[order]
        self.lines["stop_annotation"], self.lines["labelled"] = first + np.cumsum(counts), labelled
        self.lines["first_annotation"] = self.lines["stop_annotation"] - counts
        block.examples.size = self.first
        block.end_example(self.origin, self.origin + len(self.text))


class Documents(RowFormat):
    """A document runs from `# newdoc` to the next, or from `#begin document` to `#end document`."""

    divisible = composes = False

    @abc.abstractmethod
    def sentence_format(self, text: bytes) -> LineFormat:
        """What reads the sentences of this document."""

    @abc.abstractmethod
    def annotate(self, document: Document) -> None:
        """`attach` what the task needs, and `join` the sentences. May raise `DataError`."""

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

    def answer_text(self, document: Document, outputs: list[int]) -> str:
        """The document with its answer written in, for a task that has no `answer_text` of its own."""
        raise TaskError("a task that reads documents must define answer_text, or its format must")

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        for visit in batch.visits:
            document = Document(visit.block, visit.example_index, visit.example_index + 1)
            outputs = batch.outputs.array()[visit.first_output : visit.stop_output].tolist()
            append_text(out, f"{self.answer_text(document, outputs)}\n")
        self.write_closing(batch, out)

    def skip(self, cursor: Cursor, block: Block) -> None:
        text = bytearray(block.text.array()[cursor.at :].data)
        size = next(_ends(text, 0, 0), len(text))
        cursor.set(at=cursor.at + size, line=cursor.line + text.count(b"\n", 0, size))

    def _last_boundary(self, text: bytearray, start: int) -> int:
        return max(_ends(text, 0, start), default=0)
