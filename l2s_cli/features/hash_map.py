"""A hash map from whole numbers to 1, 2, 3…, given in the order of insertion. Values go in a vector beside it."""

from typing import Any

from l2s_cli.features.hashing import MASK
from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.native.primitives import prefetch

_MULTIPLIER = 0x61C8864680B583EB  # 2⁶⁴ over the golden ratio, negated: consecutive keys land far apart.
_FEWEST_SLOTS = 64
_AHEAD = 16


class HashMap(Struct):
    """Open addressing, at most half full. A slot holds a key's low 32 bits above its number; 0 is empty."""

    keys: Vector[int]
    slots: Vector[int]

    def __init__(self) -> None:
        super().__init__(slots=[0] * _FEWEST_SLOTS)

    @inline
    def __len__(self) -> int:
        return len(self.keys)

    @inline
    def home(self, key: int) -> int:
        return key * _MULTIPLIER >> 32 & (len(self.slots) - 1)

    @inline
    def prepare(self, key: int) -> None:
        """Fetch the key's slot ahead of its use."""
        prefetch(self.slots, self.home(key))

    @inline
    def prepare_ahead(self, keys: Vector[Any], place: int) -> None:
        """The same for a key that comes a little after this place."""
        self.prepare(keys[min(place + _AHEAD, len(keys) - 1)])

    @inline
    def slot_of(self, key: int, short: bool) -> int:
        at = self.home(key)
        while True:
            slot = self.slots[at]
            if (slot >> 32 ^ key) & MASK == 0 and (short or slot == 0 or self.keys[(slot & MASK) - 1] == key):
                return at
            if slot == 0:
                return at
            at = (at + 1) & (len(self.slots) - 1)

    @inline
    def find(self, key: int) -> int:
        """The key's number, or 0."""
        return self.slots[self.slot_of(key, False)] & MASK

    @inline
    def find_short(self, key: int) -> int:
        """The same in a table whose keys all fit 32 bits, so that a slot alone identifies one."""
        return self.slots[self.slot_of(key, True)] & MASK

    @inline
    def _put(self, key: int, number: int) -> None:
        signed = (key & MASK ^ 1 << 31) - (1 << 31)
        at = self.home(key)
        while self.slots[at]:
            at = (at + 1) & (len(self.slots) - 1)
        self.slots[at] = signed << 32 | number

    @kernel
    def add(self, key: int) -> int:
        """Number a key that `find` did not find."""
        self.keys.push(key)
        if 2 * len(self.keys) > len(self.slots):
            self.rebuild()
        else:
            self._put(key, len(self.keys))
        return len(self.keys)

    @kernel
    def rebuild(self) -> None:
        """Make the slots anew from `keys`."""
        size = _FEWEST_SLOTS
        while size < 3 * len(self.keys):
            size *= 2
        self.slots.size = 0
        self.slots.zeros(size)
        for index in range(len(self.keys)):
            self.prepare_ahead(self.keys, index)
            self._put(self.keys[index], index + 1)

    @kernel
    def clear(self) -> None:
        """Forget all keys, in time proportional to their number."""
        if len(self.keys):
            sparse = len(self.slots) > max(16 * len(self.keys), _FEWEST_SLOTS)
            self.slots.zeros(len(self.slots) // 2 if sparse else len(self.slots))
            self.keys.size = 0
