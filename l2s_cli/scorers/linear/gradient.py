"""A sparse gradient: the slope of a loss in each of a few weights."""

from l2s_cli.features.hash_map import HashMap
from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.scorers.inputs import Inputs
from l2s_cli.scorers.linear.table import OWN, Table


class Gradient(Struct):
    table: Table
    cells: HashMap
    slopes: Vector[float]  # For each of `cells.keys`.

    def __init__(self, table: Table) -> None:
        super().__init__(table=table, cells=HashMap())

    @inline
    def __len__(self) -> int:
        return len(self.slopes)

    @inline
    def cell(self, place: int) -> int:
        return self.cells.keys[place]

    @inline
    def clear(self) -> None:
        self.cells.clear()
        self.slopes.size = 0

    @kernel
    def add(self, inputs: Inputs, first: int, stop: int, of_class: int, slope: float) -> None:
        """Add a multiple of located features. Terms for one weight merge, so what two structures share cancels."""
        for i in range(first, stop):
            if inputs.rows[i] == 0:  # The feature has not been admitted.
                continue
            cell = self.table.cell(inputs.rows[i], of_class)
            number = self.cells.find(cell)
            if number == 0:
                number = self.cells.add(cell)
                self.slopes.push(0.0)
            self.slopes[number - 1] += slope * inputs.features.value[i]

    @kernel
    def set_unmerged(self, inputs: Inputs, of_class: int, slope: float) -> None:
        """Become a multiple of all the features, in which one that comes twice is two terms, as it is in VW."""
        size = len(inputs.features)
        self.cells.keys.resize(size)
        self.slopes.resize(size)
        for i in range(size):
            self.cells.keys[i], self.slopes[i] = inputs.rows[i] + of_class, slope * inputs.features.value[i]

    @kernel
    def move(self, size: float) -> None:
        """Move the weights by −size times the slopes, and keep their mean over time up to date."""
        table = self.table
        for i in range(len(self)):
            cell, change = self.cell(i), -size * self.slopes[i]
            table.values[cell] += change
            if table.averaged:
                table.values[cell + OWN * table.width] += table.clock * change
