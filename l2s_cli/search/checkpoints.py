"""Checkpoints: a run as it stood at the top of its task's loop, from which another run can start."""

from l2s_cli.native import Byte, Struct, Vector, entry, inline, kernel
from l2s_cli.native.primitives import copy_bytes
from l2s_cli.search.state import Memory

NO_CHECKPOINT = -1
_MOST_BYTES = 1 << 29  # Of checkpoints. Beyond it, runs replay from the last that was saved.


class Checkpoint(Struct):
    step: int
    time: int
    loss: float
    losses: int
    wanted: bool


class Checkpoints(Struct):
    """Checkpoint i keeps the arrays and small tables in the i-th slot of `store`. The pager keeps the large tables."""

    state: Memory
    saved: Vector[Checkpoint]
    free: Vector[int]
    store: Vector[Byte]
    slot_bytes: int
    pages: int

    @inline
    def clear(self) -> None:
        self.saved.size = self.free.size = self.store.size = 0

    @inline
    def has_room(self) -> bool:
        paged_bytes = 8 * self.state.pager.tree.surviving_words
        return len(self.free) > 0 or not len(self.saved) or len(self.store) + paged_bytes < _MOST_BYTES

    @kernel
    def latest(self, time: int, number: int) -> int:
        """The checkpoint to resume from to reach a decision, searching back from a number. They must be in order."""
        while number != NO_CHECKPOINT and self.saved[number].time > time:
            number -= 1
        return number

    @kernel
    def release_unwanted(self) -> None:
        """Let the slots of all checkpoints not marked `wanted` be used again, and clear the marks."""
        self.free.size = 0
        for number in range(len(self.saved)):
            if not self.saved[number].wanted:
                self.free.push(number)
            self.saved[number].wanted = False


@kernel
def _check_sizes(checkpoints: Checkpoints) -> None:
    """The first checkpoint of an example fixes the size of the state."""
    state, copied_bytes = checkpoints.state, 0
    for index in range(state.used):
        copied_bytes += state.tables[index].copied_bytes
    if not len(checkpoints.saved):
        checkpoints.slot_bytes, checkpoints.pages = copied_bytes, state.pager.pages
        state.pager.tree.clear(state.pager.pages)
    elif checkpoints.slot_bytes != copied_bytes or checkpoints.pages != state.pager.pages:
        raise ValueError("the task's arrays changed size between two runs on one example")


@entry
def save_state(checkpoints: Checkpoints) -> int:
    """Save the task's state under a new checkpoint, and return its number."""
    _check_sizes(checkpoints)
    if len(checkpoints.free):
        number = checkpoints.free[len(checkpoints.free) - 1]
        checkpoints.free.size -= 1
    else:
        number = len(checkpoints.saved)
        checkpoints.saved.add()
        checkpoints.store.resize(len(checkpoints.saved) * checkpoints.slot_bytes)
    state, at = checkpoints.state, number * checkpoints.slot_bytes
    for index in range(state.used):
        table = state.tables[index]
        copy_bytes(checkpoints.store, at, table.buffer.memory, 0, table.copied_bytes)
        at += table.copied_bytes
    if state.pager.pages:
        state.pager.save(number)
    return number


@entry
def restore_state(checkpoints: Checkpoints, number: int) -> None:
    _check_sizes(checkpoints)
    state, at = checkpoints.state, number * checkpoints.slot_bytes
    for index in range(state.used):
        table = state.tables[index]
        copy_bytes(table.buffer.memory, 0, checkpoints.store, at, table.copied_bytes)
        at += table.copied_bytes
    if state.pager.pages:
        state.pager.restore(number)
