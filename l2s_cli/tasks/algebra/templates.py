"""Templates: linear systems whose coefficients are built from slots, such as `a*x + b*y = c; x + y = d`.

Two templates are the same if some renaming of the slots gives both the same solution, whatever the slots hold.
That is tested on one set of irrational values, so no rearrangement of an equation needs a rule of its own.
"""

import functools
import itertools
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.tasks.algebra.equations import Literal, Tree, parse

SLOTS = "abcdefgh"
UNKNOWNS = "xyzw"
NO_UNKNOWN = -1
_PROBES = np.log([7.0, 13, 29, 59, 131, 283, 617, 1361])
_MOST_TERMS = 64

Monomial = tuple[tuple[str, int], ...]  # Names and their powers, sorted.
Polynomial = dict[Monomial, float]
_ONE: Polynomial = {(): 1.0}


class Unsuitable(Exception):
    """The equations are well formed, but are not a small linear system with one solution."""


def _add(left: Polynomial, right: Polynomial, sign: int) -> Polynomial:
    total = {term: left.get(term, 0.0) + sign * right.get(term, 0.0) for term in left | right}
    return {term: factor for term, factor in total.items() if abs(factor) > 1e-12 * abs(left.get(term, 0.0))}


def _multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > _MOST_TERMS:
        raise Unsuitable
    product: Polynomial = defaultdict(float)
    for (first, one), (second, other) in itertools.product(left.items(), right.items()):
        powers = Counter(dict(first))
        powers.update(dict(second))
        product[tuple(sorted(item for item in powers.items() if item[1]))] += one * other
    return _add({}, product, 1)


def _quotient(tree: Tree) -> tuple[Polynomial, Polynomial]:
    """A numerator and a denominator. Dividing by one term without an unknown gives negative powers instead."""
    if isinstance(tree, str):
        return {((tree, 1),): 1.0}, _ONE
    if isinstance(tree, Literal):
        return {(): tree.value} if tree.value else {}, _ONE
    (above, below), (other_above, other_below) = _quotient(tree.left), _quotient(tree.right)
    if tree.sign in "+-":
        if below != other_below:
            above, other_above = _multiply(above, other_below), _multiply(other_above, below)
            below = _multiply(below, other_below)
        return _add(above, other_above, 1 if tree.sign == "+" else -1), below
    if tree.sign == "/":
        if not other_above:
            raise Unsuitable
        other_above, other_below = other_below, other_above
    above, below = _multiply(above, other_above), _multiply(below, other_below)
    (term, factor), *others = below.items()
    if others or any(name in UNKNOWNS for name, _ in term):
        return above, below
    return _multiply(above, {tuple((name, -power) for name, power in term): 1 / factor}), _ONE


class Term(NamedTuple):
    """factor · Π slot^power · unknown. An equation says that its terms sum to 0."""

    unknown: int
    powers: tuple[tuple[int, int], ...]
    factor: float

    def spelled(self, slots: Sequence[str], sign: int) -> str:
        above = [slots[slot] for slot, power in self.powers for _ in range(power)]
        below = [slots[slot] for slot, power in self.powers for _ in range(-power)]
        above += [UNKNOWNS[self.unknown]] if self.unknown != NO_UNKNOWN else []
        if abs(self.factor) != 1 or not above:
            above.insert(0, spell_number(abs(self.factor)))
        return (" + " if sign * self.factor > 0 else " - ") + "/".join(["*".join(above), *below])


def spell_number(value: float) -> str:
    text = np.format_float_positional(value, precision=12, fractional=False, trim="-")
    return f"({text})" if value < 0 else text


def _term(monomial: Monomial, factor: float) -> Term:
    unknowns = [UNKNOWNS.index(name) for name, power in monomial if name in UNKNOWNS for _ in range(power)]
    if len(unknowns) > 1 or not math.isfinite(factor):
        raise Unsuitable
    powers = tuple((SLOTS.index(name), power) for name, power in monomial if name in SLOTS)
    return Term(unknowns[0] if unknowns else NO_UNKNOWN, powers, float(f"{factor:.12g}"))


def _side(terms: Sequence[Term], slots: Sequence[str], sign: int) -> str:
    text = "".join(term.spelled(slots, sign) for term in sorted(terms, key=lambda term: sign * term.factor < 0))
    return text[3:] if text.startswith(" + ") else f"-{text[3:]}" if text else "0"


@dataclass(frozen=True)
class Template:
    equations: tuple[tuple[Term, ...], ...]

    @classmethod
    def of(cls, trees: Sequence[Tree]) -> "Template":
        """From equations whose names are the first of `SLOTS` and of `UNKNOWNS`."""
        equations = tuple(tuple(sorted(itertools.starmap(_term, _quotient(tree)[0].items()))) for tree in trees)
        if {term.unknown for terms in equations for term in terms} - {NO_UNKNOWN} != set(range(len(equations))):
            raise Unsuitable
        return cls(equations)

    @classmethod
    def read(cls, text: str) -> "Template":
        return cls.of([parse(equation) for equation in text.split(";")])

    def __str__(self) -> str:
        return "; ".join(self.spelled(SLOTS))

    def spelled(self, slots: Sequence[str]) -> list[str]:
        """The equations, with the unknowns on the left and these texts in the slots."""
        equations = []
        for terms in self.equations:
            left = [term for term in terms if term.unknown != NO_UNKNOWN]
            right = [term for term in terms if term.unknown == NO_UNKNOWN]
            sign = 1 if any(term.factor > 0 for term in left) else -1
            equations.append(f"{_side(left, slots, sign)} = {_side(right, slots, -sign)}")
        return equations

    @functools.cached_property
    def slots(self) -> int:
        return max((slot + 1 for terms in self.equations for term in terms for slot, _ in term.powers), default=0)

    def renamed(self, names: Mapping[int, int]) -> "Template":
        def rename(term: Term) -> Term:
            return term._replace(powers=tuple(sorted((names[slot], power) for slot, power in term.powers)))

        return Template(tuple(tuple(sorted(map(rename, terms))) for terms in self.equations))

    def solve(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """A row of unknowns for each row of slot values."""
        size = len(self.equations)
        system = np.zeros((len(values), size, size + 1))
        for row, terms in enumerate(self.equations):
            for term in terms:
                product = math.prod(values[:, slot] ** power for slot, power in term.powers)
                system[:, row, term.unknown] += term.factor * product
        try:
            return np.asarray(np.linalg.solve(system[:, :, :size], -system[:, :, size:])[:, :, 0], np.float64)
        except np.linalg.LinAlgError:
            raise Unsuitable from None


class Identity(NamedTuple):
    key: int  # The same for templates that are the same.
    template: Template  # With its slots in the order that all such templates agree on.
    orders: list[list[int]]  # Each way, by symmetry, of giving the original's slots new numbers.


@functools.lru_cache(4096)
def identify(template: Template) -> Identity:
    """Try the probes in every order. The orders whose solution has the least digest define the standard form."""
    orders = np.array(list(itertools.permutations(range(template.slots))))
    with np.errstate(all="ignore"):
        digests = np.arcsinh(template.solve(_PROBES[orders]) * math.pi + 1).sum(axis=1)
    if not np.isfinite(digests).all():
        raise Unsuitable
    least = orders[digests < digests.min() + 1e-11].tolist()
    key = zlib.crc32(f"{len(template.equations)} {template.slots} {digests.min():.8f}".encode())
    return Identity(key, template.renamed(dict(enumerate(least[0]))), least)
