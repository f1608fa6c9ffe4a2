"""Arrays that the engine owns on a task's behalf, and the checkpoints that copy them."""

from typing import Any

from numpy.typing import NDArray

from l2s_cli.native import Byte, Struct, Vector, inline, kernel
from l2s_cli.native.primitives import array_at, copy_bytes, size_of

MOST_ARRAYS = 64
NO_CHECKPOINT = -1
_MOST_BYTES = 1 << 29  # Of checkpoints. Beyond it, runs replay from the last that was saved.


class Buffer(Struct):
    memory: Vector[Byte]


class Held(Struct):
    buffer: Buffer


class Arrays(Struct):
    """A run's first request gets the first buffer, and so on; growing one never moves another."""

    held: Vector[Held]
    used: int

    def __init__(self) -> None:
        super().__init__()
        self.held.resize(MOST_ARRAYS)
        for held in self.held:
            held.buffer = Buffer()

    @kernel
    def take(self, size: int, fill: Any, keep: bool) -> NDArray[Any]:
        """The next array, filled unless asked to `keep` what the last run left in one of that size."""
        if self.used == MOST_ARRAYS:
            raise ValueError("a task may ask for 64 arrays a run; make them before its loop")
        if size < 0:
            raise ValueError("an array's size cannot be negative")
        memory = self.held[self.used].buffer.memory
        self.used += 1
        keep = keep and len(memory) == size * size_of(fill)
        memory.resize(size * size_of(fill))
        array = array_at(memory, 0, size, fill)
        if not keep:
            for index in range(size):
                array[index] = fill
        return array

    @kernel
    def bytes_used(self) -> int:
        total = 0
        for index in range(self.used):
            total += len(self.held[index].buffer.memory)
        return total

    @kernel
    def transfer(self, store: Vector[Byte], at: int, saving: bool) -> None:
        for index in range(self.used):
            memory = self.held[index].buffer.memory
            if saving:
                copy_bytes(store, at, memory, 0, len(memory))
            else:
                copy_bytes(memory, 0, store, at, len(memory))
            at += len(memory)


class Checkpoint(Struct):
    """A run as it stood at the top of its task's loop."""

    step: int
    time: int
    loss: float
    losses: int
    wanted: bool


class Checkpoints(Struct):
    """Checkpoint i keeps its arrays in the i-th slot of `store`."""

    saved: Vector[Checkpoint]
    free: Vector[int]
    store: Vector[Byte]
    slot: int

    @kernel
    def clear(self) -> None:
        self.saved.size = self.free.size = self.store.size = 0

    @kernel
    def _check(self, arrays: Arrays) -> None:
        if not len(self.saved):
            self.slot = arrays.bytes_used()
        elif self.slot != arrays.bytes_used():
            raise ValueError("the task's arrays changed size between two runs on one example")

    @inline
    def has_room(self) -> bool:
        return len(self.free) > 0 or len(self.store) < _MOST_BYTES

    @kernel
    def latest(self, time: int, number: int) -> int:
        """Of checkpoints saved in order, the last up to this number that comes before a decision."""
        while number != NO_CHECKPOINT and self.saved[number].time > time:
            number -= 1
        return number

    @kernel
    def save(self, arrays: Arrays) -> int:
        self._check(arrays)
        if len(self.free):
            number = self.free[len(self.free) - 1]
            self.free.size -= 1
        else:
            number = len(self.saved)
            self.saved.add()
            self.store.resize(len(self.saved) * self.slot)
        arrays.transfer(self.store, number * self.slot, True)
        return number

    @kernel
    def restore(self, number: int, arrays: Arrays) -> Checkpoint:
        self._check(arrays)
        arrays.transfer(self.store, number * self.slot, False)
        return self.saved[number]

    @kernel
    def release_unwanted(self) -> None:
        """Let the slots of all checkpoints not marked `wanted` be used again, and clear the marks."""
        self.free.size = 0
        for number in range(len(self.saved)):
            if not self.saved[number].wanted:
                self.free.push(number)
            self.saved[number].wanted = False
