"""A linear chain: a state for each of T tokens, scored as

    score(y) = start(y₁) + Σₜ node(t, yₜ) + Σₜ edge(yₜ₋₁, yₜ) + end(y_T)

States count from 0. A forbidden start, edge or end scores −inf.
"""

import math

from l2s_cli.native import Float32, Int32, Struct, Vector, inline, kernel
from l2s_cli.native.lanes import WIDE

FORBIDDEN = -math.inf
Path = Vector[Int32]


class Lattice(Struct):
    """Each table has rows of `width` floats, of which the first `states` count."""

    states: int
    width: int
    length: int
    nodes: Vector[Float32]  # A row for each token.
    wrong: Vector[Float32]  # Likewise: 1 where the state contradicts the token's label, else 0.
    edges: Vector[Float32]  # A row for each earlier state, then the rows `start` and `end`.

    def __init__(self, states: int) -> None:
        super().__init__(states=states, width=-(-states // WIDE) * WIDE)

    @inline
    def start(self) -> int:
        return self.states

    @inline
    def end(self) -> int:
        return self.states + 1

    @inline
    def edge(self, row: int, state: int) -> float:
        return self.edges[row * self.width + state]

    @kernel
    def score(self, path: Path) -> float:
        total, previous = 0.0, self.start()
        for token in range(self.length):
            total += self.edge(previous, path[token])
            total += self.nodes[token * self.width + path[token]]
            previous = path[token]
        return total + self.edge(self.end(), previous)

    @kernel
    def hamming(self, path: Path) -> float:
        total = 0.0
        for token in range(self.length):
            total += self.wrong[token * self.width + path[token]]
        return total
