"""Which namespaces are crossed on a line.

Wildcards range over the namespaces of that line alone, so an example's features depend on no other example.
Interactions that differ only in order count once.
"""

from l2s_cli.errors import OptionError
from l2s_cli.features import namespaces
from l2s_cli.features.block import Block
from l2s_cli.features.namespaces import AFFIXES, NEIGHBOURS, SPELLINGS, WILDCARD
from l2s_cli.native import Byte, Int32, Struct, Vector, inline, kernel

MOST_FEATURES = 50_000_000
MOST_TERMS = 16
TOO_MANY = f"the example has more than {MOST_FEATURES:,} features, which is the limit; cross or repeat fewer"


def _patterns(*options: tuple[str, ...]) -> list[bytes]:
    """Those of -q, --cubic and --interactions, without repeats. Any with a wildcard come first."""
    patterns: dict[bytes, bytes] = {}
    rules = (("quadratic", 2, 2), ("cubic", 3, 3), ("interactions", 2, MOST_TERMS))
    for (name, fewest, most), given in zip(rules, options):
        for spelled in given:
            terms = namespaces.letters(spelled)
            if not fewest <= len(terms) <= most:
                count = f"{fewest} to {most}" if most > fewest else most
                raise OptionError(f"--{name} takes the first letters of {count} namespaces, not '{spelled}'")
            unordered = bytes(sorted(terms))
            patterns[unordered] = min(terms, patterns.get(unordered, terms))
    wild = sorted(terms for terms in patterns.values() if WILDCARD in terms)
    return wild + [terms for terms in patterns.values() if WILDCARD not in terms]


class Group(Struct):
    """The features of one namespace. `stop` starts at `first`, for whoever lays the features out to advance."""

    crossed: bool
    size: Int32
    first: Int32
    stop: Int32


class Interactions(Struct):
    """`start` on a line, then `advance` through its interactions; `terms` holds the current one."""

    patterns: Vector[Byte]  # One after another.
    ends: Vector[Int32]
    wild: int  # How many of the patterns have a wildcard.
    longest: int  # The most terms that a pattern has.
    groups: Vector[Group]
    present: Vector[Byte]  # The line's crossed namespaces, in ascending order.
    pattern: int
    picks: Vector[Int32]  # Each wildcard's place in `present`; they never descend.
    terms: Vector[Byte]

    def __init__(self, quadratic: tuple[str, ...], cubic: tuple[str, ...], others: tuple[str, ...]) -> None:
        patterns = _patterns(quadratic, cubic, others)
        super().__init__(patterns=list(b"".join(patterns)), wild=sum(WILDCARD in terms for terms in patterns))
        self.longest, end = max(map(len, patterns), default=0), 0
        self.ends.assign([end := end + len(terms) for terms in patterns])
        self.groups.resize(namespaces.COUNT)
        crossed = self.groups.array()["crossed"]
        crossed[:] = self.wild > 0
        crossed[[NEIGHBOURS, AFFIXES, SPELLINGS]] = False  # As in VW, wildcards pass over derived features.
        crossed[self.patterns.array()] = True

    @inline
    def are_named_pairs(self) -> bool:
        return self.longest == 2 and not self.wild

    @inline
    def most(self, features: float) -> float:
        """A quick bound on what the interactions make of so many features."""
        return len(self.ends) * features**self.longest

    @kernel
    def _count(self, block: Block, line: int) -> None:
        for at in range(block.lines[line].first_span, block.lines[line].stop_span):
            span = block.spans[at]
            group = self.groups[span.namespace % namespaces.COUNT]
            if group.crossed:
                if not group.size:
                    self.present.push(span.namespace % namespaces.COUNT)
                group.size += span.stop - span.first

    @kernel
    def start(self, block: Block, line: int, shared: int) -> int:
        """Start on a line, joined with `shared` unless that is negative. Returns how many features take part."""
        for namespace in self.present:
            self.groups[namespace].size = 0
        self.present.size = self.picks.size = 0
        self._count(block, line)
        if shared >= 0:
            self._count(block, shared)
        _sort(self.present)
        total, self.pattern = 0, -1
        for namespace in self.present:
            group = self.groups[namespace]
            group.first = group.stop = total
            total += group.size
        return total

    @inline
    def _start(self, pattern: int) -> int:
        return self.ends[pattern - 1] if pattern else 0

    @kernel
    def _next_picks(self) -> bool:
        for place in range(len(self.picks) - 1, -1, -1):
            if self.picks[place] + 1 < len(self.present):
                pick = self.picks[place] + 1
                for later in range(place, len(self.picks)):
                    self.picks[later] = pick
                return True
        return False

    @kernel
    def _next_pattern(self) -> bool:
        """Move to the next pattern whose named namespaces are all present."""
        while len(self.present) and self.pattern + 1 < len(self.ends):
            self.pattern += 1
            self.picks.size, possible = 0, True
            for at in range(self._start(self.pattern), self.ends[self.pattern]):
                if self.patterns[at] == WILDCARD:
                    self.picks.push(0)
                elif not self.groups[self.patterns[at]].size:
                    possible = False
            if possible:
                return True
        return False

    @kernel
    def _covers(self, pattern: int) -> bool:
        """Whether a pattern yields the current terms, in some order."""
        first, stop = self._start(pattern), self.ends[pattern]
        if stop - first != len(self.terms):
            return False
        for at in range(first, stop):
            letter = self.patterns[at]
            if letter != WILDCARD and _times(self.patterns, first, stop, letter) > _times(
                self.terms, 0, stop - first, letter
            ):
                return False
        return True

    @kernel
    def advance(self) -> bool:
        terms = self.terms
        while self._next_picks() or self._next_pattern():
            terms.size, filled, repeats = 0, 0, False
            for at in range(self._start(self.pattern), self.ends[self.pattern]):
                letter = self.patterns[at]
                if letter == WILDCARD:
                    letter, filled = self.present[self.picks[filled]], filled + 1
                repeats |= _times(terms, 0, len(terms), letter) > 0
                terms.push(letter)
            if repeats:  # Equal terms must be neighbours.
                _sort(terms)
            earlier = 0
            while earlier < min(self.pattern, self.wild) and not self._covers(earlier):
                earlier += 1
            if earlier == min(self.pattern, self.wild):
                return True
        return False

    @kernel
    def size(self, terms: int) -> float:
        """The features of the current interaction's first terms: r equal terms of n features give C(n + r − 1, r)."""
        size, run = 1.0, 0
        for place in range(terms):
            run = run + 1 if place and self.terms[place] == self.terms[place - 1] else 1
            size *= self.groups[self.terms[place]].size + run - 1
            size = size / run if run > 1 else size
        return size

    @kernel
    def count(self, block: Block, line: int, shared: int) -> float:
        """How many features all of a line's interactions have, or some number above the limit."""
        members, total = self.start(block, line, shared), 0.0
        while total <= MOST_FEATURES and self.advance():
            least = 1.0  # The wildcards alone give this many, which spares walking through a vast number of them.
            for place in range(len(self.picks)):
                least = least * (members + place) / (place + 1)
            total += self.size(len(self.terms)) if least <= MOST_FEATURES else least
        return total


@inline
def _times(letters: Vector[Byte], first: int, stop: int, letter: int) -> int:
    times = 0
    for at in range(first, stop):
        times += letters[at] == letter
    return times


@kernel
def _sort(letters: Vector[Byte]) -> None:
    for end in range(1, len(letters)):
        at = end
        while at and letters[at - 1] > letters[at]:
            letters[at - 1], letters[at] = letters[at], letters[at - 1]
            at -= 1
