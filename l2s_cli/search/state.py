"""The memory that the engine owns on a task's behalf: arrays of numbers, and tables of records."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from l2s_cli.native import Struct, Vector, entry, inline, kernel
from l2s_cli.native.primitives import array_at, record_at, size_of
from l2s_cli.search.pages import Buffer, Pager

MOST_ARRAYS = 64
_LARGEST_COPIED = 1 << 14  # In bytes. Copying a smaller table whole at each checkpoint is quicker than paging it.

T = TypeVar("T", bound=Struct)


class Records(Struct, Generic[T]):
    """A table of records with named fields. It is indexed and iterated as a list is, and its length is fixed."""

    buffer: Buffer
    size: int
    record_bytes: int
    resident: int  # How many records can be read without asking the pager: all, or none if the table is paged.
    copied_bytes: int  # What a checkpoint copies: all, or nothing if the table is paged.
    pager: Pager
    first_page: int

    @inline
    def __len__(self) -> int:
        return self.size

    @inline
    def place(self, index: int) -> int:
        """Where a record is in the buffer, once it is checked and loaded."""
        return index if 0 <= index < self.resident else _reach(self, index)

    @inline
    def __getitem__(self, index: int) -> T:
        return record_at(self.buffer.memory, self.place(index), self)  # type: ignore[no-any-return]

    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[T]: ...


@entry
def _reach(table: Records, index: int) -> int:  # type: ignore[type-arg]
    """Check an index, count it from the end if it is negative, and load its record if the table is paged."""
    if not -table.size <= index < table.size:
        raise IndexError("record index is out of range")
    if index < 0:
        index += table.size
    if table.resident == 0:
        table.pager.load(table.buffer, table.first_page, index * table.record_bytes, (index + 1) * table.record_bytes)
    return index


class Memory(Struct):
    """A run's first request gets the first buffer, and so on; growing one never moves another."""

    tables: Vector[Records]  # type: ignore[type-arg]
    used: int
    pager: Pager

    def __init__(self) -> None:
        super().__init__(pager=Pager())
        self.tables.resize(MOST_ARRAYS)
        for table in self.tables:
            table.buffer = Buffer()
        self.tables.array()["pager"] = self.pager.address

    @inline
    def _next_table(self, size: int) -> Records[Any]:
        if self.used == MOST_ARRAYS:
            raise ValueError("a task may ask for 64 arrays a run; make them before its loop")
        if size < 0:
            raise ValueError("an array's size cannot be negative")
        self.used += 1
        return self.tables[self.used - 1]

    @kernel
    def array(self, size: int, fill: Any, keep: bool) -> NDArray[Any]:
        """The next array, filled unless asked to `keep` what the last run left in one of that size."""
        table = self._next_table(size)
        memory, table.copied_bytes = table.buffer.memory, size * size_of(fill)
        keep = keep and len(memory) == table.copied_bytes
        memory.resize(table.copied_bytes)
        array = array_at(memory, 0, size, fill)
        if not keep:
            for index in range(size):
                array[index] = fill
        return array

    @kernel
    def records(self, size: int, record_bytes: int, keep: bool) -> Records[Any]:
        """The next table, zeroed unless asked to `keep` what the last run left in one of that size."""
        if self.pager.enabled and size * record_bytes > _LARGEST_COPIED:
            table = self._next_table(size)
            table.resident = table.copied_bytes = 0
            table.first_page = self.pager.add_table(table.buffer, size * record_bytes)
        else:
            self.array(size * record_bytes, np.uint8(0), keep)
            table = self.tables[self.used - 1]
            table.resident = size
        table.size, table.record_bytes = size, record_bytes
        return table
