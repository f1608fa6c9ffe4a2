"""The names behind feature hashes, gathered only when someone is to read them."""

from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import MASK
from l2s_cli.native import Byte, Struct, Vector, inline, kernel


class Name(Struct):
    """A range of `Names.spelling`."""

    start: int
    own_start: int  # After the namespace.
    stop: int


class Names(Struct):
    """Whatever makes a feature asks `begins`, and if so spells the name. A hash keeps the first name that it gets."""

    wanted: bool
    hashes: HashMap
    names: Vector[Name]
    spelling: Vector[Byte]

    def __init__(self, wanted: bool = False) -> None:
        super().__init__(wanted=wanted, hashes=HashMap())

    @kernel
    def begins(self, index: int) -> bool:
        if not self.wanted or self.hashes.find(index & MASK):
            return False
        self.hashes.add(index & MASK)
        name = self.names.add()
        name.start = name.own_start = name.stop = len(self.spelling)
        return True

    @inline
    def latest(self) -> Name:
        return self.names[len(self.names) - 1]

    @kernel
    def put(self, byte: int) -> None:
        self.spelling.push(byte)
        self.latest().stop = len(self.spelling)

    @kernel
    def put_text(self, text: Vector[Byte], start: int, stop: int) -> None:
        for at in range(start, stop):
            self.put(text[at])

    @kernel
    def end_namespace(self) -> None:
        self.latest().own_start = len(self.spelling)

    @kernel
    def put_name(self, index: int, whole: bool) -> None:
        """Another feature's name, with its namespace if `whole`."""
        number = self.hashes.find(index & MASK)
        if number:
            name = self.names[number - 1]
            self.put_text(self.spelling, name.start if whole else name.own_start, name.stop)

    def of(self, index: int) -> bytes:
        """Python only."""
        number = self.hashes.find(index & MASK)
        if not number:
            return b""
        name = self.names[number - 1]
        return self.spelling.array()[name.start : name.stop].tobytes()

    def all(self) -> dict[int, bytes]:
        """By hash, in the order that they came. Python only."""
        spelling, ranges = self.spelling.array().tobytes(), self.names.array().tolist()
        hashes = self.hashes.keys.array().tolist()
        return {index: spelling[start:stop] for index, (start, _, stop) in zip(hashes, ranges)}
