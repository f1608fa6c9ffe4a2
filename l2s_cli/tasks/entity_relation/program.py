"""The type constraints as an integer program. Its variables are each item's actions, in the schema's order."""

import functools
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.sdk.ilp import Amortized, Program, Rule, Savings
from l2s_cli.tasks.entity_relation.schema import Schema

Array = NDArray[Any]
Pairs = tuple[tuple[int, int], ...]
_MOST_SHAPES = 256


class Solver:
    """Examples with as many entities and the same pairs share a program, and so its earlier solutions."""

    def __init__(self, schema: Schema, tolerance: float) -> None:
        self.types, self.tolerance, self.savings = len(schema.types), tolerance, Savings()
        self.signatures = [  # For each relation, `none` included, the places of the types that it can join.
            {
                (h, t)
                for h, head in enumerate(schema.types)
                for t, tail in enumerate(schema.types)
                if schema.fits(relation, head, tail)
            }
            for relation in schema.relations
        ]
        self._amortized = functools.lru_cache(_MOST_SHAPES)(self._for_shape)

    def _rules(self, first: int, head: int, tail: int) -> Iterator[Rule]:
        """For the pair whose variables start at `first`, and whose entities' start at `head` and `tail`."""
        for relation, fitting in enumerate(self.signatures[1:], first + 1):
            heads, tails = (sorted({pair[side] for pair in fitting}) for side in (0, 1))
            yield Rule([relation], [head + h for h in heads])
            yield Rule([relation], [tail + t for t in tails])
            if len(fitting) < len(heads) * len(tails):
                yield from (Rule([relation, head + h], [tail + t for t in tails if (h, t) in fitting]) for h in heads)

    def _for_shape(self, entities: int, pairs: Pairs) -> Amortized:
        sizes = [self.types] * entities + [len(self.signatures)] * len(pairs)
        starts = list(accumulate(sizes, initial=0))
        rules = (
            rule
            for first, (head, tail) in zip(starts[entities:], pairs)
            for rule in self._rules(first, starts[head], starts[tail])
        )
        return Amortized(Program(sizes, rules), self.tolerance, self.savings)

    def solve(self, types: Array, relations: Array, pairs: Array) -> Array:
        """From a row of scores for each entity and each pair, the place in its row of each one's action.

        A pair that prefers `none` gets it whatever the types. Leaving those out, and numbering the other pairs'
        entities as they come, makes programs small, and alike for sentences of different sizes.
        """
        places = np.concatenate([types.argmax(axis=1), relations.argmax(axis=1)])
        related = np.flatnonzero(places[len(types) :])
        if not len(related):
            self.savings.unconstrained += 1
            return places
        numbers = {entity: at for at, entity in enumerate(dict.fromkeys(pairs[related].ravel().tolist()))}
        amortized = self._amortized(
            len(numbers), tuple((numbers[head], numbers[tail]) for head, tail in pairs[related])
        )
        solution = amortized.solve(np.append(types[list(numbers)], relations[related]))
        places[[*numbers, *(len(types) + related)]] = solution - amortized.program.starts
        return places

    def summary(self) -> dict[str, str]:
        savings = self.savings
        total = max(savings.total(), 1)
        return {
            "integer programs": str(savings.total()),
            "solver calls": f"{savings.solved} ({1 - savings.solved / total:.1%} saved)",
            "saved as no constraint was broken": f"{savings.unconstrained / total:.1%}",
            "saved by exact reuse": f"{savings.exact / total:.1%}",
            "saved by approximate reuse": f"{savings.approximate / total:.1%}",
        }
