"""A set or a dictionary that a compiled decoder can read."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from l2s_cli.features.block import MISSING
from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import key
from l2s_cli.native import Struct, Vector, entry, inline


class Lookup(Struct):
    """A table from names to whole numbers. A name is a string, a whole number or a tuple of them.

    It is data, so its size costs no compiling. It keeps a 63-bit hash of each name, not the name.
    """

    suits_threads = True  # It is only read.
    names: HashMap
    values: Vector[int]

    def __init__(self, entries: Mapping[Any, int] | Iterable[Any]) -> None:
        """From a dictionary; or from a list or a set, each of whose members then has the value 1."""
        given = entries if isinstance(entries, Mapping) else dict.fromkeys(entries, 1)
        keys = np.fromiter(map(key, given), np.int64, len(given))
        super().__init__(names=HashMap().set(keys=keys), values=list(given.values()))
        _index(self.names)

    @inline
    def has(self, name: Any) -> bool:
        return self.names.find(key(name)) > 0

    @inline
    def get(self, name: Any, default: int = MISSING) -> int:
        number = self.names.find(key(name))
        return self.values[number - 1] if number else default


@entry
def _index(names: HashMap) -> None:
    names.rebuild()
