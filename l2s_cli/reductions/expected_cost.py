"""Learning from costs that are right only on average, by descending the expected cost Σ_a p_a·c_a.

p is the softmax of the classifier's scores. The gradient is linear in the costs, so it is unbiased if they are, which
a margin's is not. The steps are plain ones: AdaGrad would give noise on a new feature a step as long as any.
"""

import math

from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.native import kernel
from l2s_cli.reductions.cost_regression import regress_on_costs
from l2s_cli.reductions.cost_sensitive import CostSensitive
from l2s_cli.reductions.problems import ANY_COST, Problem, Problems

_NEGLIGIBLE = 1e-3


@kernel
def descend_expected_cost(classifier: CostSensitive, problems: Problems, problem: Problem, scale: float) -> None:
    """Learn from a problem that has just been estimated, taking `scale` times its costs to be of the order of 1.

    One that regresses is given each estimate, moved down the gradient, as that choice's cost.
    """
    sharpness, best = classifier.sharpness(), problems.best(problem, ANY_COST).estimate
    total, expected = 0.0, 0.0
    for at in range(problem.first_choice, problem.stop_choice):
        share = math.exp(sharpness * (best - problems.choices[at].estimate))
        total, expected = total + share, expected + share * problems.choices[at].cost
    for at in range(problem.first_choice, problem.stop_choice):
        choice = problems.choices[at]
        slope = scale * math.exp(sharpness * (best - choice.estimate)) / total * (expected / total - choice.cost)
        if classifier.regresses():
            choice.cost = choice.estimate - choice.offset - slope if abs(slope) > _NEGLIGIBLE else UNKNOWN_COST
        elif abs(slope) > _NEGLIGIBLE:
            problems.accumulate(classifier.scorer, problem, choice, slope)
    if classifier.regresses():
        regress_on_costs(classifier.scorer, classifier.targets, problems, problem, False)
    else:
        size = 0
        for first, stop in problem.ranges(problems.best(problem, ANY_COST)):
            size += stop - first
        classifier.scorer.step_plainly(1 / math.sqrt(max(size, 1)))
