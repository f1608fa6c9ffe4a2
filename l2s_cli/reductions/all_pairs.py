"""Weighted All Pairs (Beygelzimer, Dani, Hayes, Langford and Zadrozny, 2005).

With L(t) the number of choices that cost at most t, a choice of cost c has v = ∫ dt / L(t), from the least
cost to c. Each pair i < j is a binary example: features φᵢ − φⱼ, label −1 if i is cheaper and +1 otherwise,
importance |vᵢ − vⱼ|. The choice that wins most pairs is then the one with the lowest w·φ.
"""

from l2s_cli.errors import DataError
from l2s_cli.native import Float32, Vector, kernel
from l2s_cli.reductions.problems import ANY_COST, Problem, Problems
from l2s_cli.scorers import Scorer, Targets

_NEGLIGIBLE = 1e-6
MOST_PAIRED = 5_000  # The work grows with its square.
_TOO_MANY = f"all pairs of over {MOST_PAIRED:,} choices is past the limit; use csoaa in place of wap"


@kernel
def _integrate(problems: Problems, problem: Problem, values: Vector[Float32]) -> None:
    """v for each choice, climbing through the distinct costs."""
    values.zeros(problem.stop_choice - problem.first_choice)
    level, value = problems.least_cost(problem), 0.0
    while level < ANY_COST:
        cheaper, following = 0, ANY_COST
        for place in range(len(values)):
            choice = problems.choices[problem.first_choice + place]
            if choice.cost == level:
                values[place] = value
            if choice.cost <= level:
                cheaper += 1
            elif choice.has_cost():
                following = min(following, choice.cost)
        level, value = following, value + (following - level) / cheaper


@kernel
def learn_pairs(
    scorer: Scorer, targets: Targets, problems: Problems, problem: Problem, values: Vector[Float32]
) -> None:
    """Learn from a problem that has just been estimated. `values` is scratch."""
    if problem.stop_choice - problem.first_choice > MOST_PAIRED:
        raise DataError(_TOO_MANY)
    _integrate(problems, problem, values)
    for i in range(len(values)):
        for j in range(i + 1, len(values)):
            if abs(values[i] - values[j]) < _NEGLIGIBLE:
                continue
            one, other = (
                problems.choices[problem.first_choice + i],
                problems.choices[problem.first_choice + j],
            )
            if one.has_cost() and other.has_cost():
                problems.combine(scorer, problem, one, 1.0)
                problems.combine(scorer, problem, other, -1.0)
                label, importance = -1.0 if one.cost < other.cost else 1.0, abs(values[i] - values[j])
                scorer.fit_combination(targets, label, importance * problem.importance)
