"""Constrained decoding as an integer linear program, solved by HiGHS.

    maximise Σ_j c_j·y_j over binary y,  with exactly one y_j = 1 in each group
    and, for each rule,  Σ_{j in premises} y_j − Σ_{j in consequences} y_j ≤ |premises| − 1

A group is one decision, and its variables, which are consecutive, are its actions.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import TaskError

Array = NDArray[Any]


class Rule(NamedTuple):
    """If all the premises are chosen, so is one of the consequences."""

    premises: Sequence[int]
    consequences: Sequence[int]


class Program:
    """The constraints, to be solved for many scores. A solution lists the chosen variable of each group."""

    def __init__(self, sizes: Sequence[int], rules: Iterable[Rule]) -> None:
        self.group = np.repeat(np.arange(len(sizes)), sizes)
        self.starts = np.cumsum([0, *sizes[:-1]])
        rules = list(rules)
        self._rows = np.repeat(np.arange(len(rules)), [len(some) + len(others) for some, others in rules])
        self._columns = np.array([variable for some, others in rules for variable in (*some, *others)], np.int32)
        self._signs = np.array([sign for some, others in rules for sign in [1.0] * len(some) + [-1.0] * len(others)])
        self._bounds = np.array([len(rule.premises) - 1.0 for rule in rules])
        self._solver: Any = None
        self._is_premise, self._is_consequence = (
            np.isin(np.arange(len(self.group)), self._columns[self._signs == sign]) for sign in (1, -1)
        )

    def floor(self, scores: Array) -> Array:
        """Under this score a variable is in no optimum: if no rule needs it, it can give way to one that needs none."""
        free = np.maximum.reduceat(np.where(self._is_premise, -np.inf, scores), self.starts)
        return np.where(self._is_consequence, -np.inf, free[self.group])

    def unconstrained(self, scores: Array) -> Array:
        """Each group's best variable, the first of equals."""
        best: Array = np.lexsort((-scores, self.group))[self.starts]
        return best

    def allows(self, solution: Array) -> bool:
        chosen = np.bincount(solution, minlength=len(self.group))
        sums = np.bincount(self._rows, self._signs * chosen[self._columns], len(self._bounds))
        return bool((sums <= self._bounds).all())

    def _new_solver(self) -> Any:
        import highspy

        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        size, groups, rules = len(self.group), len(self.starts), len(self._bounds)
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("mip_rel_gap", 0.0)  # Only a proved optimum may be reused.
        solver.setOptionValue("mip_abs_gap", 0.0)
        solver.setOptionValue("mip_heuristic_run_feasibility_jump", False)  # It takes longer than solving does.
        variables, ones = np.arange(size), np.ones(size)
        solver.addVars(size, np.zeros(size), ones)
        solver.changeColsIntegrality(size, variables, np.full(size, int(highspy.HighsVarType.kInteger), np.uint8))
        solver.addRows(groups, ones[:groups], ones[:groups], size, self.starts, variables, ones)
        starts, unbounded = np.searchsorted(self._rows, np.arange(rules)), np.full(rules, -np.inf)
        solver.addRows(rules, unbounded, self._bounds, len(self._signs), starts, self._columns, self._signs)
        solver.changeObjectiveSense(highspy.ObjSense.kMaximize)
        return solver

    def solve(self, scores: Array) -> Array:
        solver = self._solver = self._solver or self._new_solver()
        solver.clearSolver()  # Or the last solution would decide ties.
        solver.changeColsCost(len(scores), np.arange(len(scores)), scores)
        solver.run()
        if (status := solver.modelStatusToString(solver.getModelStatus())) != "Optimal":
            raise TaskError(f"the constraints could not be solved: HiGHS says '{status}'")
        return np.flatnonzero(np.array(solver.getSolution().col_value) > 0.5)
