"""By default, only the actions that can matter are rolled out."""

import random
import warnings

import pytest

from l2s_cli import task
from l2s_cli.features.block import UNKNOWN_COST
from tests.search.toys import accuracy, last_costs, resume, weights
from tests.support import predict, train

K = 30


def text(count, seed=0):
    draws = random.Random(seed)
    return "".join("".join(f"{y} | w{y}\n" for y in draws.choices(range(1, K + 1), k=5)) + "\n" for _ in range(count))


@task(labels=K, options={"poor": False, "sign": 1})
def graded(search, sentence, options):
    """The poor reference always gives the last label, which is the second best: no promising action can beat it."""
    for token in sentence:
        tag = search.predict(token, reference=K if options.poor else token.label)
        search.loss(options.sign * (0.0 if tag == token.label else 0.5 if tag == K else 1.0))
        search.output(tag)


def known(costs):
    return {action: cost for action, cost in enumerate(costs, 1) if cost < UNKNOWN_COST / 2}


def test_the_costs_found_are_the_true_ones_and_include_the_reference():
    model, example = train(text(150), search_task=graded), text(1, 1)
    pruned, whole = (last_costs(resume(model, example, search_algorithm=name)) for name in (None, "lols"))
    assert [len(known(costs)) for costs in whole] == [K] * 5
    for some, every, line in zip(pruned, whole, example.splitlines()):
        assert len(known(some)) == 4
        assert known(some).items() <= known(every).items()
        assert known(some)[int(line.split()[0])] == 0


@pytest.mark.filterwarnings("ignore:the reference of")
@pytest.mark.parametrize("options", [{}, {"search_rollout": "learn"}, {"search_reduction": "csoaa"}])
def test_it_still_learns_to_beat_a_poor_reference(options):
    model = train(text(150), search_task=graded, poor=True, **options)
    assert accuracy(text(50, 1), predict(model, text(50, 1))) > 0.95


def test_resuming_explores_as_uninterrupted_training_would():
    options = {"search_task": graded, "search_reduction": "csoaa"}
    assert weights(resume(train(text(90), **options), text(90))) == weights(train(text(90), passes=2, **options))


def test_a_loss_with_the_wrong_sign_is_pointed_out():
    with pytest.warns(UserWarning, match="reference of graded had more loss than the learner on .* lower for better"):
        train(text(30), search_task=graded, sign=-1)
    with warnings.catch_warnings(action="error"):
        train(text(30), search_task=graded)
