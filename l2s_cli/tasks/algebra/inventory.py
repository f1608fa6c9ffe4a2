"""The model's templates as compiled code needs them: terms to solve, and descriptions to make features of.

A template, a slot and a pair of slots are each described at several levels, from what they share with many
templates to what is theirs alone. A rare template then borrows most of its weights from common ones.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2s_cli.sdk import Struct, Vector, inline, kernel
from l2s_cli.tasks.algebra.templates import NO_UNKNOWN, SLOTS, UNKNOWNS, Template, Term, identify

MOST_SLOTS = len(SLOTS)
WIDTH = len(UNKNOWNS) + 1
SYSTEM_SIZE = len(UNKNOWNS) * WIDTH
LEVELS = 3


class Entry(Struct):
    """One template, with its ranges of `cells` and of `parts`."""

    key: int
    slots: int
    unknowns: int
    first_term: int
    stop_term: int
    first_part: int
    stop_part: int


class Cell(Struct):
    """A term, by its place in the augmented matrix."""

    place: int
    factor: float


class Inventory(Struct):
    entries: Vector[Entry]
    cells: Vector[Cell]
    powers: Vector[int]  # By cell and slot.
    parts: Vector[int]  # What a template is made of: itself, and the shape of each equation.
    roles: Vector[int]  # By template, slot and level.
    relations: Vector[int]  # By template, slot, other slot and level.
    places: Vector[int]  # By template and slot: its place in the matrix, if it is just one unknown's coefficient.

    def add(self, template: Template) -> None:
        entry = self.entries.add()
        entry.key, entry.slots, entry.unknowns = identify(template).key, template.slots, len(template.equations)
        entry.first_term, entry.first_part = len(self.cells), len(self.parts)
        for row, terms in enumerate(template.equations):
            for term in terms:
                cell = self.cells.add()
                cell.place = row * WIDTH + term.unknown % WIDTH
                cell.factor = -term.factor if term.unknown == NO_UNKNOWN else term.factor
                _extend(self.powers, [dict(term.powers).get(slot, 0) for slot in range(MOST_SLOTS)])
        _extend(self.parts, [entry.key, *(_key(_equation_shape(terms)) for terms in template.equations)])
        entry.stop_term, entry.stop_part = len(self.cells), len(self.parts)
        uses = [_uses(template, slot) for slot in range(template.slots)]
        roles = [_roles(template, entry.key, some) for some in uses]
        relations, places = np.zeros((MOST_SLOTS, MOST_SLOTS, LEVELS), int), [-1] * MOST_SLOTS
        for slot, some in enumerate(uses):
            if len(some) == 1 and some[0][1].unknown != NO_UNKNOWN:
                places[slot] = some[0][0] * WIDTH + some[0][1].unknown
            for other in range(template.slots):
                ties = _ties(some, uses[other])
                relations[slot, other] = [_key((ties, *pair)) for pair in zip(roles[slot], roles[other])]
        _extend(self.roles, roles + [(0,) * LEVELS] * (MOST_SLOTS - template.slots))
        _extend(self.relations, relations)
        _extend(self.places, places)

    @kernel
    def solve(self, template: int, values: NDArray[Any], system: NDArray[Any]) -> bool:
        """Gauss-Jordan elimination with partial pivoting. False if there is no single solution."""
        entry = self.entries[template]
        for place in range(entry.unknowns * WIDTH):
            system[place] = 0.0
        for cell in range(entry.first_term, entry.stop_term):
            product = self.cells[cell].factor
            for slot in range(entry.slots):
                power = self.powers[cell * MOST_SLOTS + slot]
                if power < 0 and values[slot] == 0:
                    return False
                for _ in range(abs(power)):
                    product = product * values[slot] if power > 0 else product / values[slot]
            system[self.cells[cell].place] += product
        for column in range(entry.unknowns):
            pivot = column
            for row in range(column + 1, entry.unknowns):
                if abs(system[row * WIDTH + column]) > abs(system[pivot * WIDTH + column]):
                    pivot = row
            lead = system[pivot * WIDTH + column]
            if not abs(lead) > 1e-10:
                return False
            for k in range(WIDTH):
                scaled = system[pivot * WIDTH + k] / lead
                system[pivot * WIDTH + k] = system[column * WIDTH + k]
                system[column * WIDTH + k] = scaled
            for row in range(entry.unknowns):
                times = system[row * WIDTH + column] if row != column else 0.0
                for k in range(WIDTH):
                    system[row * WIDTH + k] -= times * system[column * WIDTH + k]
        return True


@inline
def unknowns_in(system: NDArray[Any], entry: Entry) -> NDArray[Any]:
    """The last column of the matrix, where `solve` leaves the solution."""
    return system[WIDTH - 1 : entry.unknowns * WIDTH : WIDTH]


Use = tuple[int, Term, int]  # An equation, a term of it, and a slot's power there.


def _extend(vector: Vector[int], values: ArrayLike) -> None:
    start = len(vector)
    vector.resize(start + np.size(values))
    vector.array()[start:] = np.ravel(values)


def _key(description: object) -> int:
    return zlib.crc32(repr(description).encode())


def _shape(term: Term) -> tuple[object, ...]:
    return term.unknown != NO_UNKNOWN, sorted(power for _, power in term.powers), abs(term.factor)


def _seen_from(term: Term, terms: Sequence[Term]) -> list[tuple[object, ...]]:
    return sorted((_shape(one), one.factor * term.factor > 0, one.unknown == term.unknown) for one in terms)


def _equation_shape(terms: Sequence[Term]) -> object:
    return min(_seen_from(term, terms) for term in terms)


def _uses(template: Template, slot: int) -> list[Use]:
    return [
        (row, term, power)
        for row, terms in enumerate(template.equations)
        for term in terms
        for used, power in term.powers
        if used == slot
    ]


def _roles(template: Template, key: int, uses: Sequence[Use]) -> tuple[int, int, int]:
    """A slot by the terms that it is in, by their equations too, and by the whole template."""
    in_terms = sorted((_shape(term), power) for _, term, power in uses)
    in_equations = sorted((_shape(term), _seen_from(term, template.equations[row])) for row, term, _ in uses)
    return _key(in_terms), _key((in_terms, in_equations)), _key((in_terms, in_equations, key))


def _ties(uses: Sequence[Use], other_uses: Sequence[Use]) -> object:
    """Whether two slots share an equation, an unknown and a term, and if the first, a sign."""
    ties = {
        (
            row == other_row,
            term.unknown == other.unknown,
            term is other,
            row == other_row and term.factor * other.factor > 0,
        )
        for row, term, _ in uses
        for other_row, other, _ in other_uses
    }
    return sorted(ties)
