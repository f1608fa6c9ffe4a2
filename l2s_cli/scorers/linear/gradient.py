"""A sparse gradient, and the AdaGrad step with weight averaging that the margin learners take along it.

For each weight, with g its summed gradient, t the clock and τ the step size:

    G += g²          (plane 1)
    Δ  = −τ·g/√G     w += Δ
    U += t·Δ         (plane 2), so that the mean of w over time is w − U/t

The clock speeds up, so that the n-th example counts about n³ in that mean: early, poor weights fade.
"""

import math

from l2s_cli.features.numbering import Numbering
from l2s_cli.features.vectors import Features
from l2s_cli.native import Struct, Vector, kernel
from l2s_cli.scorers.linear.weights import Weights


class Gradient(Struct):
    """Terms for the same weight are merged, so what two structures have in common cancels."""

    weights: Weights
    places: Numbering
    values: Vector[float]

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights=weights, places=Numbering())

    @kernel
    def add(self, features: Features, factor: float) -> None:
        """Add a multiple of features whose `at` points to single weights."""
        for i in range(len(features)):
            if features.at[i] < self.weights.stride():  # It has no row.
                continue
            number = self.places.find(features.at[i])
            if number == 0:
                number = self.places.add(features.at[i])
                self.values.push(0.0)
            self.values[number - 1] += factor * features.value[i]

    @kernel
    def prepare(self) -> float:
        """Update G and turn each g into g/√G. Returns how far a step of 1 would lower the objective."""
        table, reach = self.weights.values, 0.0
        for i in range(len(self.values)):
            at, slope = self.places.keys[i] + self.weights.width, self.values[i]
            if abs(slope) > 1e-15:
                table[at] += slope * slope
                self.values[i] = slope / math.sqrt(table[at])
                reach += slope * self.values[i]
        return reach

    @kernel
    def descend(self, step: float) -> None:
        """Take the prepared step, and start afresh."""
        weights = self.weights
        for i in range(len(self.values)):
            at, change = self.places.keys[i], -step * self.values[i]
            weights.values[at] += change
            weights.values[at + 2 * weights.width] += weights.clock * change
        self.places.clear()
        self.values.size = 0

    @kernel
    def tick(self) -> None:
        """End an example."""
        self.weights.clock += self.weights.clock**0.75
