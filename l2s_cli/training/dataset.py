"""The input as blocks, for one pass or many: parsed on another thread, and parsed only once."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np

from l2s_cli.features.block import Block
from l2s_cli.formats.format import Format, OnError, stop_at
from l2s_cli.formats.source import Source
from l2s_cli.threads import ahead

MEMORY_BUDGET = 1 << 30


class BlockStore:
    """Blocks in memory up to a budget, and beyond it in a temporary file that has no name to leave behind."""

    def __init__(self, budget: int) -> None:
        self.room = budget
        self.held: list[Block] = []
        self.spilled: list[tuple[str, list[int]]] = []  # Each block's source and the sizes of its vectors.
        self.file: BinaryIO | None = None

    def add(self, block: Block) -> None:
        vectors = block.vectors().values()
        self.room -= block.footprint()
        if self.room >= 0:
            self.held.append(block)
            return
        import tempfile

        self.file = self.file or tempfile.TemporaryFile()  # noqa: SIM115
        self.spilled.append((block.source, [len(vector) for vector in vectors]))
        for vector in vectors:
            self.file.write(vector.array().view(np.uint8).data)

    def _read_back(self, file: BinaryIO) -> Iterator[Block]:
        file.seek(0)
        for source, sizes in self.spilled:
            block = Block(source)
            for vector, size in zip(block.vectors().values(), sizes):
                vector.resize(size)
                file.readinto(vector.array().view(np.uint8).data)  # type: ignore[attr-defined]
            yield block

    def __iter__(self) -> Iterator[Block]:
        yield from self.held
        if self.file:
            yield from ahead(self._read_back(self.file))


class Dataset:
    def __init__(
        self,
        format: Format,
        sources: Sequence[Source],
        rereads: bool,
        on_error: OnError = stop_at,
        budget: int = MEMORY_BUDGET,
    ) -> None:
        """It can be iterated more than once only if it `rereads`, and only after one whole pass."""
        self.format, self.sources, self.on_error = format, sources, on_error
        self.store = BlockStore(budget) if rereads else None
        self.stored = False

    def _parse(self) -> Iterator[Block]:
        for source in self.sources:
            for block in self.format.read(source, self.on_error):
                if len(block.examples):
                    if self.store:
                        self.store.add(block)
                    yield block
        self.stored = self.store is not None

    def __iter__(self) -> Iterator[Block]:
        return iter(self.store) if self.store and self.stored else ahead(self._parse())
