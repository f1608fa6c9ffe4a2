"""Amortized inference: answer a program with the solution of an earlier one, where that is provably good.

After Chang, Upadhyay, Kundu and Roth (2015). For a solution y and scores c, let the margin m_j be the score of y's
choice in j's group, less c_j. Say y is optimal for scores p, and new scores q have, for some α ≥ 0,

    m^q_j + ε·|m^q_j| ≥ α·m^p_j  for every j.

Summing over the variables of any other solution z gives q·z − q·y ≤ ε·Σ_{j in z} |m^q_j|, since p favours y. So with
ε = 0, y is optimal for q. The paper's condition is the case α = 1 on raw scores; margins and α make it hold far more
often. With α = 0 it needs no earlier program: each group's best choice is optimal if the rules allow it. And a
variable whose score is under the program's `floor` is in no optimum, so q need not check it, and p may count it as
standing at the floor.
"""

from dataclasses import dataclass

import numpy as np

from l2s_cli.inference.ilp import Array, Program

_MOST_MARGINS = 100_000  # Kept for one program. It bounds the time of a look-up well below that of the solver.


@dataclass
class Savings:
    """How the programs so far were answered."""

    unconstrained: int = 0
    exact: int = 0
    approximate: int = 0
    solved: int = 0

    def total(self) -> int:
        return self.unconstrained + self.exact + self.approximate + self.solved


class Amortized:
    def __init__(self, program: Program, tolerance: float, savings: Savings) -> None:
        """`tolerance` is ε."""
        self.program, self.tolerance, self.savings = program, tolerance, savings
        self._solutions = np.zeros((0, len(program.starts)), int)  # The latest first.
        self._margins = np.zeros((0, len(program.group)))

    def _margins_of(self, solutions: Array, scores: Array) -> Array:
        margins: Array = scores[solutions][..., self.program.group] - scores
        return margins

    def _reusable(self, margins: Array) -> Array:
        """The earlier solutions for which some α ≥ 0 has `margins` ≥ α times theirs."""
        earlier = self._margins
        ratios = np.divide(margins, earlier, out=np.zeros_like(margins), where=earlier != 0)
        least = ratios.max(axis=1, where=earlier < 0, initial=0)
        most = ratios.min(axis=1, where=earlier > 0, initial=np.inf)
        return np.flatnonzero((least <= most) & (margins >= 0).all(axis=1, where=earlier == 0))

    def solve(self, scores: Array) -> Array:
        solution = self.program.unconstrained(scores)
        if self.program.allows(solution):
            self.savings.unconstrained += 1
            return solution
        floor = self.program.floor(scores)
        margins = np.where(scores < floor, np.inf, self._margins_of(self._solutions, scores))
        if len(found := self._reusable(margins)):
            self.savings.exact += 1
        elif self.tolerance and len(found := self._reusable(margins + self.tolerance * np.abs(margins))):
            self.savings.approximate += 1
        else:
            self.savings.solved += 1
            return self._remember(self.program.solve(scores), np.maximum(scores, floor))
        best: Array = self._solutions[found[scores[self._solutions[found]].sum(axis=1).argmax()]]
        return best

    def _remember(self, solution: Array, scores: Array) -> Array:
        room = _MOST_MARGINS // len(scores)
        self._solutions = np.vstack([solution, self._solutions[:room]])
        self._margins = np.vstack([self._margins_of(solution, scores), self._margins[:room]])
        return solution
