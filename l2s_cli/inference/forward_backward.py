"""The marginals of P(y) ∝ exp score(y), by the forward-backward algorithm (Rabiner, 1989).

With φ = exp node and E = exp edge:

    αₜ(j) ∝ φₜ(j)·Σᵢ αₜ₋₁(i)·E(i, j)            P(yₜ = j) ∝ αₜ(j)·βₜ(j)
    βₜ(i) ∝ Σⱼ E(i, j)·φₜ₊₁(j)·βₜ₊₁(j)          P(yₜ₋₁ = i | yₜ = j) = αₜ₋₁(i)·E(i, j) / Σᵢ αₜ₋₁(i)·E(i, j)

Each row is scaled to a sum of 1. Whatever is allowed keeps a floor, so no product underflows and no sum is zero:
a node counts as at most 230 below its token's best, and an edge as within ±50.
"""

import math

from l2s_cli.inference.lattice import FORBIDDEN, Lattice
from l2s_cli.native import Struct, Vector, inline, kernel

_LOWEST_NODE, _WIDEST_EDGE, _LEAST_SHARE = -230.0, 50.0, 1e-150
Table = Vector[float]


@kernel
def _add_product(out: Table, to: int, shares: Table, first: int, matrix: Table, rows: int, width: int) -> None:
    """out[to + j] += Σᵢ shares[first + i]·matrix[i, j]. Four rows a step spare most loads and stores of `out`."""
    for row in range(0, rows, 4):
        a, b, c, d = shares[first + row], shares[first + row + 1], shares[first + row + 2], shares[first + row + 3]
        at = row * width
        for j in range(width):
            upper = a * matrix[at + j] + b * matrix[at + width + j]
            out[to + j] += upper + (c * matrix[at + 2 * width + j] + d * matrix[at + 3 * width + j])


@kernel
def _multiply(out: Table, to: int, left: Table, right: Table, at: int, width: int) -> None:
    """The product of two rows, scaled to a sum of 1."""
    total = 0.0
    for j in range(width):
        out[to + j] = left[at + j] * right[at + j]
        total += out[to + j]
    scale = 1 / total
    for j in range(width):
        out[to + j] = max(out[to + j] * scale, _LEAST_SHARE) if out[to + j] > 0 else 0.0


class Marginals(Struct):
    lattice: Lattice
    edges: Table  # E, square,
    reversed_edges: Table  # and its transpose.
    nodes: Table  # φ
    arriving: Table  # Σᵢ αₜ₋₁(i)·E(i, j)
    forward: Table
    backward: Table
    leaving: Table  # One row of φ·β.
    shares: Table

    @inline
    def of_state(self, token: int, state: int) -> float:
        return self.shares[token * self.lattice.width + state]

    @inline
    def of_edge(self, token: int, previous: int, state: int) -> float:
        """Of a state that is possible at a token after the first, together with the state before it."""
        width = self.lattice.width
        given = self.forward[(token - 1) * width + previous] * self.edges[previous * width + state]
        return given / self.arriving[token * width + state] * self.of_state(token, state)

    @inline
    def _factor(self, row: int, state: int) -> float:
        score = self.lattice.edge(row, state)
        return 0.0 if score == FORBIDDEN else math.exp(min(max(score, -_WIDEST_EDGE), _WIDEST_EDGE))

    @kernel
    def _exponentiate(self) -> None:
        lattice, states, width = self.lattice, self.lattice.states, self.lattice.width
        self.edges.zeros(width * width)
        self.reversed_edges.zeros(width * width)
        for i in range(states):
            for j in range(states):
                self.edges[i * width + j] = self.reversed_edges[j * width + i] = self._factor(i, j)
        self.nodes.zeros(lattice.length * width)
        for row in range(0, len(self.nodes), width):
            top = FORBIDDEN
            for at in range(row, row + states):
                top = max(top, lattice.nodes[at])
            for at in range(row, row + states):
                self.nodes[at] = math.exp(max(lattice.nodes[at] - top, _LOWEST_NODE))

    @kernel
    def compute(self) -> None:
        """The lattice must allow some path."""
        self._exponentiate()
        lattice, states, width, size = self.lattice, self.lattice.states, self.lattice.width, len(self.nodes)
        self.arriving.zeros(size)
        self.backward.zeros(size)
        self.forward.resize(size)
        self.shares.resize(size)
        self.leaving.resize(width)
        for state in range(states):
            self.arriving[state] = self._factor(lattice.start(), state)
            self.backward[size - width + state] = self._factor(lattice.end(), state)
        for row in range(0, size, width):
            if row:
                _add_product(self.arriving, row, self.forward, row - width, self.edges, states, width)
            _multiply(self.forward, row, self.arriving, self.nodes, row, width)
        for row in range(size - width, -1, -width):
            _multiply(self.shares, row, self.forward, self.backward, row, width)
            if row:
                _multiply(self.leaving, 0, self.backward, self.nodes, row, width)
                _add_product(self.backward, row - width, self.leaving, 0, self.reversed_edges, states, width)
