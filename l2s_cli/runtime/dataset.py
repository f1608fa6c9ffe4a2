"""The input as blocks, for one pass or many: parsed on another thread, and parsed only once."""

import abc
import functools
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.block import Block
from l2s_cli.formats.format import Format, OnError, stop_at
from l2s_cli.formats.source import Source
from l2s_cli.native import Vector
from l2s_cli.native.primitives import WINDOW
from l2s_cli.runtime.interrupts import on_callers_thread
from l2s_cli.threads import prefetched

MEMORY_BUDGET = 1 << 30
GENERATOR_BUDGET = 1 << 25  # A caller gives a generator in order to save memory.
_MOST_SHARED = 1 << 22  # A longer vector, of one giant example, keeps its own memory.


@functools.cache
def _ones(dtype: "np.dtype[Any]", size: int) -> NDArray[Any]:
    return np.ones(size + WINDOW, dtype)  # Kernels may read a little past the end.


def _share_ones(vector: Vector[Any], size: int) -> None:
    vector.borrow(_ones(vector.array().dtype, 1 << size.bit_length())[:size])


class BlockSource(abc.ABC):
    """Data that becomes blocks without being text first. It is read on the caller's thread."""

    name = "<data>"
    can_be_read_again = False
    has_tags = False  # Whether each example is known to have a label for each of its tokens.

    @abc.abstractmethod
    def blocks(self, format: Format, on_error: OnError) -> Iterator[Block]: ...


AnySource = Source | BlockSource


def is_stream(source: AnySource) -> bool:
    """Whether it is a pipe or the like, which may never end."""
    return isinstance(source, Source) and source.size() is None


def can_be_read_again(source: AnySource) -> bool:
    return source.can_be_read_again if isinstance(source, BlockSource) else not is_stream(source)


def in_memory(source: AnySource) -> AnySource:
    """The same data for another thread or machine. A file is read whole, since threads cannot share standard input."""
    return Source(source.name, content=b"".join(source.pieces())) if isinstance(source, Source) else source


class BlockStore:
    """Blocks in memory up to a budget, and beyond it in a temporary file that has no name to leave behind.

    Values that are all 1, and text that nothing will read, are replaced by ones that all blocks share.
    """

    def __init__(self, budget: int, keeps_text: bool = True) -> None:
        self.room, self.keeps_text = budget, keeps_text
        self.held: list[Block] = []
        self.spilled: list[tuple[str, Any, list[int], list[str]]] = []  # Source, Python values, sizes, shared vectors.
        self.file: BinaryIO | None = None

    def _needless(self, block: Block) -> Iterator[str]:
        if len(block.value) < _MOST_SHARED and (block.value.array() == 1).all():
            yield "value"
        if len(block.text) < _MOST_SHARED and not (self.keeps_text or block.lines.array()["tag_stop"].any()):
            yield "text"

    def add(self, block: Block) -> None:
        vectors, shared = block.vectors(), list(self._needless(block))
        own = [vector.array() for name, vector in vectors.items() if name not in shared]
        self.room -= sum(array.nbytes for array in own)
        if self.room >= 0:
            for name in shared:
                _share_ones(vectors[name], len(vectors[name]))
            self.held.append(block)
            return
        import tempfile

        self.file = self.file or tempfile.TemporaryFile()  # noqa: SIM115
        self.spilled.append((block.source, (block.steps, block.objects), list(map(len, vectors.values())), shared))
        self.file.writelines(array.view(np.uint8).data for array in own)

    def _read_back(self, file: BinaryIO) -> Iterator[Block]:
        file.seek(0)
        for source, values, sizes, shared in self.spilled:
            block = Block(source)
            block.steps, block.objects = values
            for (name, vector), size in zip(block.vectors().items(), sizes):
                if name in shared:
                    _share_ones(vector, size)
                else:
                    vector.resize(size)
                    file.readinto(vector.array().view(np.uint8).data)  # type: ignore[attr-defined]
            yield block

    def __iter__(self) -> Iterator[Block]:
        yield from self.held
        if self.file:
            yield from prefetched(self._read_back(self.file))


class Dataset:
    def __init__(
        self,
        format: Format,
        sources: Sequence[AnySource],
        rereads: bool,
        on_error: OnError = stop_at,
        budget: int = MEMORY_BUDGET,
        keeps_text: bool = True,
        keeps_empty: bool = False,
    ) -> None:
        """If it `rereads`, it stores the blocks of its first whole pass for the later ones.

        Unless it `keeps_text`, only the tags in a block's text can be relied on. If it `keeps_empty`, it gives
        even the blocks with no example, whose text, such as a last comment, a writer may carry through.
        """
        self.format, self.sources, self.on_error = format, sources, on_error
        if any(isinstance(source, BlockSource) and not source.can_be_read_again for source in sources):
            budget = min(budget, GENERATOR_BUDGET)
        self.store = BlockStore(budget, keeps_text) if rereads else None
        self.keeps_empty, self.stored = keeps_empty, False

    @property
    def can_be_read_again(self) -> bool:
        return self.store is not None or all(map(can_be_read_again, self.sources))

    def _read(self, source: AnySource) -> Iterator[Block]:
        if isinstance(source, BlockSource):
            return on_callers_thread(source.blocks(self.format, self.on_error))
        return self.format.read(source, self.on_error)

    def _parse(self) -> Iterator[Block]:
        for source in self.sources:
            for block in self._read(source):
                if len(block.examples) or self.keeps_empty:
                    if self.store:
                        self.store.add(block)
                    yield block
        self.stored = self.store is not None

    def __iter__(self) -> Iterator[Block]:
        if self.store and self.stored:
            return iter(self.store)
        is_text = all(isinstance(source, Source) for source in self.sources)
        return prefetched(self._parse()) if is_text else self._parse()

    def release(self) -> None:
        """Free the memory of the stored blocks. It cannot be read again."""
        if self.store:
            self.store.held.clear()
