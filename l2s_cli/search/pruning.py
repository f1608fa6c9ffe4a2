"""Which of a decision's actions are worth rolling out.

An update compares the cheapest actions with those that the policy scores best, so the promising ones are the
references and the few best-scoring others. But a poor reference hides the cheapest action among the rest. So one more
action is drawn at random; and whenever an action that was not promising proves the cheapest, all the actions of the
next decisions are rolled out. That goes on for as long as it keeps finding such actions. Training starts that
way too, since a small data set may offer too few draws.
"""

import math

from l2s_cli.native import Struct, Vector, inline, kernel
from l2s_cli.search.run import Run

# Chosen on the development splits of EWT, Hungarian and French letters to sounds, with good references and poor ones.
_BEST_SCORING = 2
_EXPLORED_DECISIONS = 600


@inline
def _is_reference(run: Run, number: int, at: int, least_cost: float) -> bool:
    decision, guide, choice = run.trajectory.decisions[number], run.trajectory.guide, run.policy.problems.choices[at]
    if decision.knows_best:
        return choice.cost == least_cost
    return decision.time < len(guide) and guide[decision.time].action == choice.action


class Pruning(Struct):
    enabled: bool
    exploring: int  # For so many more decisions, every action is rolled out.
    chosen: Vector[int]  # Of one decision, the choices to roll out, as indices of the policy's.
    promising: int  # How many of those, at the front, are promising.

    def __init__(self, enabled: bool) -> None:
        super().__init__(enabled=enabled, exploring=_EXPLORED_DECISIONS)

    @inline
    def _promote(self, place: int) -> None:
        self.chosen[self.promising], self.chosen[place] = self.chosen[place], self.chosen[self.promising]
        self.promising += 1

    @kernel
    def choose(self, run: Run, number: int, draw: float) -> None:
        """Fill `chosen` for one of the trajectory's decisions, given a uniform draw from [0, 1)."""
        problem, problems, chosen = run.trajectory.problems[number], run.policy.problems, self.chosen
        chosen.size = self.promising = 0
        for at in range(problem.first_choice, problem.stop_choice):
            chosen.push(at)
        if not self.enabled:
            return
        least_cost = problems.least_cost(problem)
        for place in range(len(chosen)):
            if _is_reference(run, number, chosen[place], least_cost):
                self._promote(place)
        for _ in range(min(_BEST_SCORING, len(chosen) - self.promising)):
            best, lowest = self.promising, math.inf
            for place in range(self.promising, len(chosen)):
                if problems.choices[chosen[place]].estimate < lowest:
                    best, lowest = place, problems.choices[chosen[place]].estimate
            self._promote(best)
        others = len(chosen) - self.promising
        if self.exploring:
            self.exploring -= 1
        elif others > 1:
            chosen[self.promising] = chosen[self.promising + int(draw * others)]
            chosen.size = self.promising + 1

    @inline
    def observe(self, cheapest: int) -> None:
        """Take note of the first place in `chosen` that had the least loss."""
        if self.enabled and cheapest >= self.promising:
            self.exploring = _EXPLORED_DECISIONS
