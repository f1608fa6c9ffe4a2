"""Each worker's share of the data, in parts, of which a round takes one or all.

A plain file is cut into ranges, which the workers take in turn, so that together they go through it in its order.
A file that cannot be entered midway is read by every worker, and its examples are dealt out among them.
"""

import contextlib
import copy
import functools
import itertools
import mmap
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeGuard

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.block import Block
from l2s_cli.formats.format import Format, LineFormat, OnError
from l2s_cli.formats.source import COMPRESSED, PIECE, Source
from l2s_cli.runtime.dataset import MEMORY_BUDGET, AnySource, Dataset
from l2s_cli.runtime.ordering import scattered

_SAMPLE_SIZE, _SAMPLED_RANGE = 32 << 20, 128 << 10
_NEWLINE = rb"(?:\r\n|\r(?!\n)|\n)"
_ENDS = {False: re.compile(_NEWLINE), True: re.compile(_NEWLINE + rb"[ \t]*" + _NEWLINE)}


class Range(Source):
    """One of so many parts of a plain file, cut where the first example ends after each even division."""

    def __init__(self, source: Source, part: int, parts: int, multiline: bool) -> None:
        super().__init__(source.path)
        self.whole, self.name = source.name, f"{source.name} (part {part + 1})"
        with Path(self.path).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
            found = [_ENDS[multiline].search(text, len(text) * edge // parts) for edge in (part, part + 1)]
            self.start, self.stop = (end.end() if end else len(text) for end in found)
            del found  # A match would keep the map open.
        self.start *= part > 0

    def _bytes(self) -> Iterator[bytes]:
        with Path(self.path).open("rb") as file:
            file.seek(self.start)
            yield from iter(lambda: file.read(min(PIECE, self.stop - file.tell())), b"")

    def in_whole_file(self, error: DataError) -> DataError:
        """The error with its line numbered from the file's start, which only now is worth counting from."""
        if not (found := re.match(re.escape(self.name) + r":(\d+): ", str(error))):
            return error
        return DataError.at(self.whole, self.lines_before + int(found[1]), str(error)[found.end() :])

    @functools.cached_property
    def lines_before(self) -> int:
        head = copy.copy(self)
        head.start, head.stop = 0, self.start
        return sum(piece.count(b"\n") for piece in head.pieces())


def _can_be_cut(source: AnySource, format: Format) -> TypeGuard[Source]:
    if not (isinstance(source, Source) and isinstance(format, LineFormat) and format.divisible):
        return False
    if source.content is not None or source.encoding:
        return False
    with Path(source.path).open("rb") as file:
        return bool(start := file.read(8)) and not start.startswith(COMPRESSED)


def sample_of(sources: Sequence[AnySource], format: Format) -> Iterator[AnySource]:
    """The sources, or if they are large, ranges at even intervals in those that can be cut."""
    sizes = [source.size() or 0 if _can_be_cut(source, format) else 0 for source in sources]
    step = 1 + sum(sizes) // _SAMPLE_SIZE
    for source, size in zip(sources, sizes):
        if step > 1 and _can_be_cut(source, format):
            parts, multiline = 1 + size // _SAMPLED_RANGE, isinstance(format, LineFormat) and format.multiline
            yield from (Range(source, part, parts, multiline) for part in range(0, parts, step))
        else:
            yield source


class Shard:
    def __init__(
        self, format: Format, sources: Sequence[AnySource], number: int, shards: int, parts: int, deals: bool = False
    ) -> None:
        """If it `deals`, even files that could be cut are dealt out by the example, as grouped ones must be."""
        self.format, self.parts = format, shards * parts
        self.own = range(number, self.parts, shards)
        cut = [source for source in sources if not deals and _can_be_cut(source, format)]
        multiline = isinstance(format, LineFormat) and format.multiline
        self.ranges = [[Range(source, part, self.parts, multiline) for source in cut] for part in self.own]
        self.whole = [source for source in sources if source not in cut]

    def open(self, on_error: OnError, rereads: bool) -> None:
        budget = MEMORY_BUDGET // len(self.own)
        self._ranges = [Dataset(self.format, ranges, rereads, on_error, budget) for ranges in self.ranges]
        self._whole = Dataset(self.format, self.whole, True, on_error)

    def in_whole_file(self, error: DataError) -> DataError:
        return functools.reduce(lambda found, part: part.in_whole_file(found), itertools.chain(*self.ranges), error)

    @contextlib.contextmanager
    def blocks(self, parts: Sequence[int]) -> Iterator[Iterable[Block]]:
        """Some parts' data. Meanwhile the blocks of whole files list only their examples."""
        with contextlib.ExitStack() as restore:

            def thinned() -> Iterator[Block]:
                seen, own = 0, [self.own[part] for part in parts]
                for block in self._whole if self.whole else ():
                    examples = block.examples.array().copy()
                    if self._whole.store and any(block is held for held in self._whole.store.held):
                        restore.callback(block.examples.assign, examples)
                    places = seen + np.arange(len(examples))
                    block.examples.assign(examples[np.isin(scattered(places, self.parts), own)])
                    seen += len(examples)
                    if len(block.examples):
                        yield block

            yield itertools.chain(*(self._ranges[part] for part in parts), thinned())
