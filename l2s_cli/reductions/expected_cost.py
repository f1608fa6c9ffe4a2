"""Learning from costs that are right only on average, by descending the expected cost Σ_a p_a·c_a.

p is the softmax of the learner's scores. The gradient is linear in the costs, so it is unbiased if they are, which
a margin's is not. The steps are plain ones: AdaGrad would give noise on a new feature a step as long as any.
"""

import math

from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.native import kernel
from l2s_cli.reductions.cost_regression import regress_on_costs
from l2s_cli.reductions.cost_sensitive import CostSensitive
from l2s_cli.reductions.margin import add_choice
from l2s_cli.reductions.problems import ANY_COST, Problem, Problems

_NEGLIGIBLE = 1e-3


@kernel
def descend_expected_cost(learner: CostSensitive, problems: Problems, problem: Problem, scale: float) -> None:
    """Learn from a problem that has just been estimated, taking `scale` times its costs to be of the order of 1.

    A regressor is given each estimate, moved down the gradient, as that choice's cost.
    """
    sharpness, best = learner.sharpness(), problems.best(problem, ANY_COST).estimate
    total, expected = 0.0, 0.0
    for at in range(problem.first_choice, problem.stop_choice):
        share = math.exp(sharpness * (best - problems.choices[at].estimate))
        total, expected = total + share, expected + share * problems.choices[at].cost
    for at in range(problem.first_choice, problem.stop_choice):
        choice = problems.choices[at]
        slope = scale * math.exp(sharpness * (best - choice.estimate)) / total * (expected / total - choice.cost)
        if not learner.averages():
            choice.cost = choice.estimate - choice.offset - slope if abs(slope) > _NEGLIGIBLE else UNKNOWN_COST
        elif abs(slope) > _NEGLIGIBLE:
            add_choice(learner.gradient, problems, problem, choice, slope)
    if learner.averages():
        size = problem.stop_fixed - problem.first_fixed + problem.stop_common - problem.first_common
        chosen = problems.best(problem, ANY_COST)
        learner.gradient.descend(learner.rate / math.sqrt(max(size + chosen.stop - chosen.first, 1)))
    else:
        regress_on_costs(learner.regressor, problems, problem, False)
