"""A line's feature vector as a learner sees it: its own features, the constant and the interactions."""

import os

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.block import Block
from l2s_cli.features.hashing import CONSTANT, CROSS
from l2s_cli.native import Float32, Int32, Struct, UInt32, Vector, inline, kernel
from l2s_cli.options import Option, Saved, Section, Settings

MOST_FEATURES = 100_000_000
TOO_MANY = f"interactions give one example more than {MOST_FEATURES:,} features, which is the limit"
NO_LINE = -1


class FeatureOptions(Section):
    title = "Features"
    quadratic = Option[tuple[str, ...]](
        (),
        "Cross two namespaces, each named by its first letter.",
        short="-q",
        metavar="AB",
        saved=Saved.FIXED,
    )
    cubic = Option[tuple[str, ...]]((), "Cross three namespaces.", metavar="ABC", saved=Saved.FIXED)
    noconstant = Option(False, "Leave out the constant feature.", saved=Saved.FIXED)


class Features(Struct):
    """Parallel vectors. `at` is scratch: the weight table fills it with where each feature's weights are."""

    index: Vector[UInt32]
    value: Vector[Float32]
    at: Vector[int]

    @inline
    def __len__(self) -> int:
        return len(self.index)

    @inline
    def resize(self, size: int) -> None:
        self.index.resize(size)
        self.value.resize(size)
        self.at.resize(size)

    @inline
    def add(self, index: int, value: float) -> None:
        last = len(self)
        self.resize(last + 1)
        self.index[last], self.value[last] = index, value

    @kernel
    def extend(self, index: Vector[UInt32], value: Vector[Float32], first: int, stop: int) -> None:
        shift = len(self) - first
        self.resize(shift + stop)
        for i in range(first, stop):
            self.index[shift + i] = index[i]
        for i in range(first, stop):
            self.value[shift + i] = value[i]


class Recipe(Struct):
    constant: bool
    terms: Vector[Int32]  # The namespaces of each interaction, one interaction after another.
    ends: Vector[Int32]  # Where each interaction's terms stop.
    members: Features
    partial: Features

    def __init__(self, settings: Settings) -> None:
        options = FeatureOptions(settings)
        super().__init__(constant=not options.noconstant, members=Features(), partial=Features())
        seen = set()
        for name, size, listed in (("quadratic", 2, options.quadratic), ("cubic", 3, options.cubic)):
            for terms in map(os.fsencode, listed):
                if len(terms) != size or b":" in terms:
                    raise OptionError(f"--{name} takes the first letters of {size} namespaces")
                if (ordered := bytes(sorted(terms))) not in seen:
                    seen.add(ordered)
                    for term in ordered if len(set(terms)) < size else terms:
                        self.terms.push(term)
                    self.ends.push(len(self.terms))


@kernel
def _copy(block: Block, line: int, namespace: int, out: Features) -> None:
    """Append a line's features in one namespace, or in all if it is negative."""
    if line != NO_LINE:
        for at in range(block.lines[line].first_span, block.lines[line].stop_span):
            span = block.spans[at]
            if namespace < 0 or span.namespace == namespace:
                out.extend(block.index, block.value, span.first, span.stop)


@kernel
def _cross(recipe: Recipe, first: int, stop: int, block: Block, line: int, shared: int, out: Features) -> None:
    """Append one interaction, a term at a time: index (CROSS·i) xor j, value xᵢ·xⱼ.

    A namespace crossed with itself gives unordered pairs, squares included, so `at` records for each partial
    product which member came last.
    """
    partial, members = recipe.partial, recipe.members
    partial.resize(0)
    partial.add(0, 1.0)
    begin = 0
    for term in range(first, stop):
        members.resize(0)
        _copy(block, line, recipe.terms[term], members)
        _copy(block, shared, recipe.terms[term], members)
        repeated = term > first and recipe.terms[term] == recipe.terms[term - 1]
        target = out if term == stop - 1 else partial
        end = len(partial)
        if (end - begin) * len(members) // (term - first + 1 if repeated else 1) + len(target) > MOST_FEATURES:
            raise DataError(TOO_MANY)
        for left in range(begin, end):
            index, value = CROSS * partial.index[left], partial.value[left]
            lowest = partial.at[left] if repeated else 0
            shift = len(target) - lowest
            target.resize(shift + len(members))
            for right in range(lowest, len(members)):
                target.index[shift + right] = index ^ members.index[right]
                target.value[shift + right] = value * members.value[right]
                target.at[shift + right] = right
        begin = end


@kernel
def gather(recipe: Recipe, block: Block, line: int, shared: int, out: Features) -> None:
    """Append the vector of a line, joined with a `shared` line unless that is NO_LINE."""
    _copy(block, line, -1, out)
    _copy(block, shared, -1, out)
    if recipe.constant:
        out.add(CONSTANT, 1.0)
    first = 0
    for stop in recipe.ends:
        _cross(recipe, first, stop, block, line, shared, out)
        first = stop
