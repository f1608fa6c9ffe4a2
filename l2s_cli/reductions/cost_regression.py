"""Cost-sensitive one-against-all: regress each choice on its cost, and choose the lowest estimate."""

from l2s_cli.native import kernel
from l2s_cli.reductions.problems import Problem, Problems
from l2s_cli.scorers import Scorer, Targets


@kernel
def regress_on_costs(
    scorer: Scorer, targets: Targets, problems: Problems, problem: Problem, as_classifier: bool
) -> None:
    """Learn from a problem that has just been estimated.

    `as_classifier` is VW's `mc`: the cheapest choices learn −1, weighted by the range of the costs, and the
    others +1, weighted by their excess cost.
    """
    least = most = problems.least_cost(problem)
    for at in range(problem.first_choice, problem.stop_choice):
        if problems.choices[at].has_cost():
            most = max(most, problems.choices[at].cost)
    for at in range(problem.first_choice, problem.stop_choice):
        choice = problems.choices[at]
        if not choice.has_cost():
            continue
        label, importance = float(choice.cost), float(problem.importance)
        if as_classifier:
            importance *= most - least if label == least else label - least
            label = -1.0 if label == least else 1.0
        if problem.has_candidates:  # They share weights, so each is scored after the update before it.
            problems.combine(scorer, problem, choice, 1.0)
            scorer.fit_combination(targets, label, importance)
        else:
            targets.aim(choice.lane, choice.estimate - choice.offset, label, importance)
    if not problem.has_candidates:
        scorer.fit_ranges(problems.inputs, problem.shared_ranges(), targets)
