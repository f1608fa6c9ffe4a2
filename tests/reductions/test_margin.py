import math

from hypothesis import given, settings
from hypothesis import strategies as st

from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.reductions.margin import contest
from l2s_cli.reductions.problems import Problem, Problems

CHOICES = st.lists(st.tuples(st.sampled_from([0, 1, 2.5, UNKNOWN_COST]), st.integers(-3, 3)), min_size=1, max_size=6)


@settings(derandomize=True, deadline=None)
@given(CHOICES.filter(lambda choices: min(choices)[0] < UNKNOWN_COST), st.sampled_from([0.0, 1.0]))
def test_one_scan_finds_what_the_definition_does(choices, margin):
    problems = Problems()
    for action, (cost, estimate) in enumerate(choices):
        problems.add_choice(action, 0, cost).estimate = estimate
    least, best = min(choices)
    rivals = [(e - margin * (c - least), at) for at, (c, e) in enumerate(choices) if least < c < UNKNOWN_COST]
    good, rival, shortfall = contest(problems, Problem(stop_choice=len(choices)), margin)
    assert good.action == choices.index((least, best))
    assert shortfall == (best - min(rivals)[0] if rivals else -math.inf)
    assert not rivals or rival.action == min(rivals)[1]
