import itertools

import numpy as np
import pytest

from l2s_cli.inference.ratios import Ratio, relax


def ratio(labels, first, second, share):
    return Ratio("", np.isin(range(labels), first), np.isin(range(labels), second), share)


def decoder(scores):
    return lambda offsets: np.bincount((scores + offsets).argmax(axis=1), minlength=scores.shape[1]).astype(float)


def value(scores, choices):
    return scores[range(len(scores)), choices].sum()


@pytest.mark.parametrize("seed", range(30))
def test_one_label_against_the_rest_is_the_best_assignment_within_the_margin(seed):
    random = np.random.default_rng(seed)
    scores = (random.normal(size=(7, 3)) + random.normal(size=3)) * 10.0 ** random.integers(-3, 4)
    share, margin = random.uniform(0.1, 0.9), 0.08
    legal = (one for one in itertools.product(range(3), repeat=7) if abs(one.count(0) / 7 - share) <= margin)
    relaxed = relax([ratio(3, [0], [1, 2], share)], margin, decoder(scores))
    found = (scores + relaxed.offsets).argmax(axis=1)
    assert tuple(found) == max(legal, key=lambda one: value(scores, one))


@pytest.mark.parametrize("seed", range(10))
def test_coupled_ratios_all_hold_and_cost_little_more_than_the_linear_program(seed):
    from scipy.optimize import linprog

    random = np.random.default_rng(seed)
    scores = random.normal(size=(600, 6)) + 0.5 * random.normal(size=6)
    ratios = [ratio(6, [at], [at + 1], random.uniform(0.3, 0.7)) for at in (0, 1, 2, 4)]
    relaxed = relax(ratios, 0.02, decoder(scores))
    after = relaxed.after
    assert all(abs(after[at] / after[at : at + 2].sum() - one.share) <= 0.02 for at, one in zip((0, 1, 2, 4), ratios))
    rows = np.tile([row for one in ratios for row in one.rows(0.02)], 600)
    bound = -linprog(-scores.ravel(), rows, np.zeros(8), np.repeat(np.eye(600), 6, axis=1), np.ones(600)).fun
    assert bound - 0.01 * abs(bound) <= value(scores, (scores + relaxed.offsets).argmax(axis=1)) <= bound + 1e-6


def test_a_ratio_that_already_holds_changes_nothing():
    relaxed = relax([ratio(2, [0], [1], 0.5)], 0.05, decoder(np.eye(2)))
    assert relaxed.rounds == 1
    assert not relaxed.offsets.any()


def test_a_share_out_of_reach_gives_the_nearest():
    wanted = ratio(2, [0], [1], 0.3)
    relaxed = relax([wanted], 0.01, decoder(np.array([[1.0, 0], [2, 0], [3, 0], [4, 0]])))
    assert relaxed.after.tolist() == [1, 3]
    assert not wanted.holds(relaxed.after, 0.01)


def test_amplification_is_the_gain_of_the_favoured_side():
    counts = np.array([1.0, 9.0, 50.0])
    assert ratio(3, [0], [1], 0.3).amplification(counts) == pytest.approx(0.2)
    assert ratio(3, [1], [0], 0.7).amplification(counts) == pytest.approx(0.2)
    assert ratio(3, [0], [1], 0.6).amplification(counts) == pytest.approx(-0.5)
