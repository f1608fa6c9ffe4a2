"""Cost-sensitive losses that compare choices with each other: hinge, perceptron and softmax.

With e the estimates, c the costs less their minimum, and the good choices those with c = 0:

    hinge       max over a of (c_a − e_a), plus the least e of a good choice    (Crammer and Singer, 2001)
    perceptron  the same with no c, and only on a mistake
    softmax     log Σ_a exp(c_a − e_a) − log Σ_good exp(−e_a)                   (Gimpel and Smith, 2010)
"""

import math

import numpy as np

from l2s_cli.native import kernel
from l2s_cli.reductions.problems import ANY_COST, Choice, Problem, Problems
from l2s_cli.scorers import Scorer

# Softmax terms below this are dropped, which keeps updates, and so models, sparse.
_NEGLIGIBLE = 0.01
_LOG_NEGLIGIBLE = -9.0


@kernel
def contest(problems: Problems, problem: Problem, margin: float) -> tuple[Choice, Choice, float]:
    """The best good choice, its worst rival, and by how much it fails to beat that rival by the margin.

    The rival is the choice, not among the cheapest, whose estimate less `margin` times its cost is lowest. Of
    equals, the first is taken. With no rival the shortfall is −inf.
    """
    choices, scale = problems.choices, np.float32(margin)
    good = rival = problem.first_choice
    least, best, lowest = choices[good].cost, choices[good].estimate, np.float32(ANY_COST)
    for at in range(problem.first_choice + 1, problem.stop_choice):
        cost, estimate = choices[at].cost, choices[at].estimate
        if cost > least:
            if estimate - scale * cost < lowest and choices[at].has_cost():
                rival, lowest = at, estimate - scale * cost
        elif cost < least or estimate < best:
            deposed = best - scale * least
            if cost < least and choices[good].has_cost() and (deposed < lowest or (deposed == lowest and good < rival)):
                rival, lowest = good, deposed
            good, least, best = at, cost, estimate
    return choices[good], choices[rival], best - margin * least - float(lowest)


@kernel
def _share(exponent: float) -> float:
    return math.exp(exponent) if exponent > _LOG_NEGLIGIBLE else 0.0


@kernel
def add_softmax(scorer: Scorer, problems: Problems, problem: Problem, good: Choice, shortfall: float) -> None:
    """Accumulate the slopes of the softmax loss, given what `contest` found."""
    least, best_good = float(good.cost), float(good.estimate)
    best = best_good - max(shortfall, 0.0)
    total, total_good = 0.0, 0.0
    for at in range(problem.first_choice, problem.stop_choice):
        choice = problems.choices[at]
        if choice.has_cost():
            total += _share(best - choice.estimate + choice.cost - least)
            total_good += _share(best_good - choice.estimate) if choice.cost == least else 0.0
    for at in range(problem.first_choice, problem.stop_choice):
        choice = problems.choices[at]
        if choice.has_cost():
            slope = -_share(best - choice.estimate + choice.cost - least) / total
            slope += _share(best_good - choice.estimate) / total_good if choice.cost == least else 0.0
            if abs(slope) > _NEGLIGIBLE:
                problems.accumulate(scorer, problem, choice, slope)
