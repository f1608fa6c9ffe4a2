"""The marginals of P(y) ∝ exp score(y), by the forward-backward algorithm (Rabiner, 1989).

With φ = exp node and E = exp edge:

    αₜ(j) ∝ φₜ(j)·Σᵢ αₜ₋₁(i)·E(i, j)            P(yₜ = j) ∝ αₜ(j)·βₜ(j)
    βₜ(i) ∝ Σⱼ E(i, j)·φₜ₊₁(j)·βₜ₊₁(j)          P(yₜ₋₁ = i | yₜ = j) = αₜ₋₁(i)·E(i, j) / Σᵢ αₜ₋₁(i)·E(i, j)

Each row is scaled to a sum of 1. Whatever is allowed keeps a floor, so no product underflows and no sum is zero:
a node counts as at most 230 below its token's best, and an edge as within ±50.
"""

import math

import numpy as np

from l2s_cli.inference.lattice import FORBIDDEN, Lattice
from l2s_cli.native import Float32, Struct, Vector, inline, kernel
from l2s_cli.native.lanes import WIDE, bits, load, wide
from l2s_cli.native.primitives import lowest_bit

_LOWEST_NODE, _WIDEST_EDGE, _LEAST_SHARE = -230.0, 50.0, 1e-150
Table = Vector[float]


class _Range(Struct):
    row: int
    first: int
    stop: int


class _Matrix(Struct):
    """A square one. Many of its rows may be nearly all 0, as are those of the states that a span must go on from."""

    width: int
    values: Table
    full: Vector[int]  # The rows that are used whole. They come in fours.
    others: Vector[_Range]  # Of each of the rest, the part that is not 0.

    @kernel
    def sort_rows(self, rows: int) -> None:
        self.full.size = self.others.size = 0
        for row in range(rows):
            first, stop = self.width, 0
            for j in range(self.width):
                if self.values[row * self.width + j] > 0:
                    first, stop = min(first, j), j + 1
            if 4 * (stop - first) > self.width:
                self.full.push(row)
            else:
                self._add_other(row, first, stop)
        while len(self.full) % 4:
            self._add_other(self.full[len(self.full) - 1], 0, self.width)
            self.full.size -= 1

    @inline
    def _add_other(self, row: int, first: int, stop: int) -> None:
        other = self.others.add()
        other.row, other.first, other.stop = row, first, stop

    @kernel
    def add_product(self, out: Table, to: int, shares: Table, first: int) -> None:
        """out[to + j] += Σᵢ shares[first + i]·values[i, j]. Four rows a step spare most loads and stores of `out`."""
        values, width, full = self.values, self.width, self.full
        for at in range(0, len(full), 4):
            a, b, c, d = full[at], full[at + 1], full[at + 2], full[at + 3]
            of_a, of_b, of_c, of_d = shares[first + a], shares[first + b], shares[first + c], shares[first + d]
            for j in range(width):
                upper = of_a * values[a * width + j] + of_b * values[b * width + j]
                out[to + j] += upper + (of_c * values[c * width + j] + of_d * values[d * width + j])
        for other in self.others:
            share, start = shares[first + other.row], other.row * width
            for j in range(other.first, other.stop):
                out[to + j] += share * values[start + j]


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
    edges: _Matrix  # E,
    reversed_edges: _Matrix  # its transpose,
    edge_scores: Vector[Float32]  # and the scores that they were made of.
    nodes: Table  # φ
    arriving: Table  # Σᵢ αₜ₋₁(i)·E(i, j)
    forward: Table
    backward: Table
    leaving: Table  # One row of φ·β.
    shares: Table

    def __init__(self, lattice: Lattice) -> None:
        width = lattice.width
        edges, reversed_edges = (_Matrix(width=width, values=np.zeros(width * width)) for _ in range(2))
        super().__init__(lattice=lattice, edges=edges, reversed_edges=reversed_edges)
        self.set(edge_scores=np.full(lattice.states * width, FORBIDDEN))

    @inline
    def of_state(self, token: int, state: int) -> float:
        return self.shares[token * self.lattice.width + state]

    @inline
    def of_edge(self, token: int, previous: int, state: int) -> float:
        """Of a state that is possible at a token after the first, together with the state before it."""
        width = self.lattice.width
        given = self.forward[(token - 1) * width + previous] * self.edges.values[previous * width + state]
        return given / self.arriving[token * width + state] * self.of_state(token, state)

    @inline
    def _factor(self, row: int, state: int) -> float:
        score = self.lattice.edge(row, state)
        return 0.0 if score == FORBIDDEN else math.exp(min(max(score, -_WIDEST_EDGE), _WIDEST_EDGE))

    @kernel
    def _update_edges(self) -> None:
        """Only those whose scores have changed. A step of training changes few, and prediction none."""
        scores, known, width, reshaped = self.lattice.edges, self.edge_scores, self.lattice.width, False
        for lane in range(0, len(known), WIDE):
            new, old = load(scores, lane, wide()), load(known, lane, wide())
            changed = bits(new > old) | bits(new < old)
            while changed:
                at, changed = lane + lowest_bit(changed), changed & (changed - 1)
                i, j = at // width, at % width
                if j < self.lattice.states:
                    reshaped |= min(scores[at], known[at]) == FORBIDDEN
                    self.edges.values[at] = self.reversed_edges.values[j * width + i] = self._factor(i, j)
                known[at] = scores[at]
        if reshaped:
            self.edges.sort_rows(self.lattice.states)
            self.reversed_edges.sort_rows(self.lattice.states)

    @kernel
    def _exponentiate_nodes(self) -> None:
        lattice, states, width = self.lattice, self.lattice.states, self.lattice.width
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
        self._update_edges()
        self._exponentiate_nodes()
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
                self.edges.add_product(self.arriving, row, self.forward, row - width)
            _multiply(self.forward, row, self.arriving, self.nodes, row, width)
        for row in range(size - width, -1, -width):
            _multiply(self.shares, row, self.forward, self.backward, row, width)
            if row:
                _multiply(self.leaving, 0, self.backward, self.nodes, row, width)
                self.reversed_edges.add_product(self.backward, row - width, self.leaving, 0)
