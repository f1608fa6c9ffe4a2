import itertools

import numpy as np
import pytest

from l2s_cli.inference.amortized import Amortized, Savings
from l2s_cli.inference.ilp import Program, Rule

SIZES = [3, 2, 3, 3]
GROUPS = np.split(np.arange(sum(SIZES)), np.cumsum(SIZES)[:-1])


def random_problem(seed):
    """A program, and all its solutions. No group's first variable is a premise, so there is one."""
    draw, rules = np.random.default_rng(seed), []
    for _ in range(5):
        *causes, effect = draw.permutation(len(SIZES))[: draw.integers(2, 4)]
        premises = [draw.choice(GROUPS[group][1:]) for group in causes]
        rules.append(Rule(premises, list(draw.choice(GROUPS[effect], draw.integers(0, 3), replace=False))))
    solutions = [
        chosen
        for chosen in itertools.product(*GROUPS)
        if all(not set(some) <= set(chosen) or set(others) & set(chosen) for some, others in rules)
    ]
    return Program(SIZES, rules), np.array(solutions), draw


def drifting_scores(draw, count):
    centres = draw.normal(size=(4, sum(SIZES)))
    return [draw.uniform(0.5, 2) * (draw.choice(centres) + draw.normal(0, 0.3, sum(SIZES))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(6))
def test_the_solver_finds_what_brute_force_does(seed):
    program, solutions, draw = random_problem(seed)
    assert [chosen for chosen in itertools.product(*GROUPS) if program.allows(np.array(chosen))] == [
        tuple(solution) for solution in solutions
    ]
    for scores in draw.normal(size=(10, sum(SIZES))):
        assert program.solve(scores).tolist() == solutions[scores[solutions].sum(axis=1).argmax()].tolist()


def test_exact_reuse_changes_no_answer():
    savings = Savings()
    for seed in range(8):
        program, solutions, draw = random_problem(seed)
        amortized = Amortized(program, 0, savings)
        for scores in drifting_scores(draw, 120):
            assert amortized.solve(scores).tolist() == solutions[scores[solutions].sum(axis=1).argmax()].tolist()
    assert savings.exact > 50
    assert (savings.total(), savings.approximate) == (8 * 120, 0)


def test_approximate_reuse_keeps_to_the_rules_and_to_its_bound():
    savings, tolerance = Savings(), 0.6
    for seed in range(8):
        program, solutions, draw = random_problem(seed)
        amortized = Amortized(program, tolerance, savings)
        for scores in drifting_scores(draw, 120):
            found, best = amortized.solve(scores), solutions[scores[solutions].sum(axis=1).argmax()]
            gains = scores[best] - scores[found]
            assert found.tolist() in solutions.tolist()
            assert gains.sum() <= tolerance * np.abs(gains).sum() + 1e-9
    assert savings.approximate > 50
