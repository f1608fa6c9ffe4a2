"""N-grams and skip-grams of a namespace's features, in the order that they stand on the line."""

import itertools
import math

from l2s_cli.errors import OptionError
from l2s_cli.features import namespaces
from l2s_cli.features.block import Block
from l2s_cli.features.names import Names
from l2s_cli.native import Int32, Struct, Vector, kernel

FOLLOWS = 27942141  # VW joins i and j as FOLLOWS·i + j.
MOST_SHAPES = 256
_CARET = ord("^")


def _by_namespace(option: str, given: tuple[str, ...]) -> list[int]:
    """`3` sets every namespace, and `a3` one."""
    numbers = [0] * namespaces.COUNT
    for spelled in given:
        letters = namespaces.letters(spelled)
        digits = letters if letters.isdigit() else letters[1:]
        if not digits.isdigit() or len(digits) > 9 or letters[0] == namespaces.WILDCARD:
            raise OptionError(f"--{option} takes a number, or a namespace's letter and a number, not '{spelled}'")
        if letters.isdigit():
            numbers = [int(digits)] * namespaces.COUNT
        else:
            numbers[letters[0]] = int(digits)
    return numbers


def _shapes(longest: int, skips: int) -> list[int]:
    """For each kind of gram, the offsets of its later features and then a zero."""
    if longest < 2:
        return []
    if max(longest, skips) > MOST_SHAPES or math.comb(longest + skips, skips + 1) - 1 > MOST_SHAPES:
        raise OptionError(f"--ngram and --skips make over {MOST_SHAPES} grams a word, which is the limit; lower them")
    shapes = (itertools.combinations(range(1, later + skips + 1), later) for later in range(1, longest))
    return [offset for shape in itertools.chain(*shapes) for offset in (*shape, 0)]


class Ngrams(Struct):
    offsets: Vector[Int32]
    starts: Vector[Int32]  # For each namespace, its range of `offsets`.
    stops: Vector[Int32]
    names: Names

    def __init__(self, ngram: tuple[str, ...], skips: tuple[str, ...], names: Names) -> None:
        kinds = list(zip(_by_namespace("ngram", ngram), _by_namespace("skips", skips)))
        if skips and not any(longest > 1 and skipped for longest, skipped in kinds) and any(kind[1] for kind in kinds):
            raise OptionError("--skips needs --ngram 2 or more, for the same namespaces")
        offsets: list[int] = []
        ranges = {}
        for kind in dict.fromkeys(kinds):
            start = len(offsets)
            offsets += _shapes(*kind)
            ranges[kind] = start, len(offsets)
        starts, stops = zip(*(ranges[kind] for kind in kinds))
        super().__init__(offsets=offsets, starts=starts, stops=stops, names=names)

    @kernel
    def most(self, namespace: int, length: int) -> int:
        """A bound on the grams of so many features."""
        shapes = 0
        for at in range(self.starts[namespace], self.stops[namespace]):
            shapes += self.offsets[at] == 0
        return shapes * length

    @kernel
    def _name(self, block: Block, word: int, shape: int, index: int) -> None:
        if self.names.begins(index):
            self.names.put_name(block.index[word], True)
            while self.offsets[shape]:
                self.names.put(_CARET)
                self.names.put_name(block.index[word + self.offsets[shape]], False)
                shape += 1

    @kernel
    def extend(self, block: Block, namespace: int, first: int) -> None:
        """Append the grams of the block's features from `first` on. Each has the value 1."""
        length, shape = len(block.index) - first, self.starts[namespace]
        while shape < self.stops[namespace]:
            end = shape
            while self.offsets[end]:
                end += 1
            to, count = len(block.index), max(length - self.offsets[end - 1], 0)
            block.index.resize(to + count)
            block.value.resize(to + count)
            for i in range(count):
                block.index[to + i], block.value[to + i] = block.index[first + i], 1.0
            for at in range(shape, end):
                later = first + self.offsets[at]
                for i in range(count):
                    block.index[to + i] = FOLLOWS * block.index[to + i] + block.index[later + i]
            for i in range(count * self.names.wanted):
                self._name(block, first + i, shape, block.index[to + i])
            shape = end + 1
