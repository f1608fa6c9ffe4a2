"""Gradients kept for later, as a dual method keeps its constraints. Only a linear scorer's stay true as it learns."""

from l2s_cli.native import Float32, Struct, Vector, inline, kernel
from l2s_cli.scorers.inputs import Inputs
from l2s_cli.scorers.linear.gradient import Gradient
from l2s_cli.scorers.linear.table import SQUARES, add_one_score
from l2s_cli.scorers.scorer import Scorer


class VectorStore(Struct):
    """Sparse vectors in the space of the weights, laid end to end. Each is known by its range."""

    gradient: Gradient
    entries: Inputs
    product: Vector[Float32]

    def __init__(self, scorer: Scorer) -> None:
        super().__init__(gradient=scorer.rule.gradient, entries=Inputs().set(learning=True), product=[0])

    @inline
    def __len__(self) -> int:
        return len(self.entries.rows)

    @inline
    def truncate(self, size: int) -> None:
        self.entries.rows.size = self.entries.features.value.size = size

    @kernel
    def take_gradient(self) -> float:
        """Append what the scorer has accumulated, in place of a step along it. Returns its squared norm."""
        gradient, norm = self.gradient, 0.0
        for i in range(len(gradient)):
            if gradient.slopes[i]:
                self.entries.rows.push(gradient.cell(i))
                self.entries.features.value.push(gradient.slopes[i])
                norm += gradient.slopes[i] ** 2
        gradient.clear()
        return norm

    @inline
    def dot(self, first: int, stop: int) -> float:
        """A vector's product with the weights."""
        self.product[0] = 0.0
        add_one_score(self.gradient.table, self.entries, first, stop, self.product, 0)
        return self.product[0]

    @inline
    def add_to_weights(self, first: int, stop: int, factor: float) -> None:
        for i in range(first, stop):
            self.gradient.table.values[self.entries.rows[i]] += factor * self.entries.features.value[i]

    @inline
    def count_as_seen(self, first: int, stop: int) -> None:
        """Add a vector to the squared gradients, by which several workers' weights are mixed."""
        table = self.gradient.table
        for i in range(first, stop):
            table.values[self.entries.rows[i] + SQUARES * table.width] += self.entries.features.value[i] ** 2

    @inline
    def move(self, first: int, stop: int, to: int) -> None:
        """Copy a vector to an earlier place."""
        cells, values = self.entries.rows, self.entries.features.value
        for i in range(stop - first):
            cells[to + i], values[to + i] = cells[first + i], values[first + i]
