"""Pairs of named namespaces are crossed by a short cut, which must give what the general way gives."""

import random

import pytest

from tests.support import predict, train


def line(draws):
    """Some namespaces, now and then with one in two pieces."""
    letters = draws.choices("abc", k=draws.randint(1, 3))
    return " ".join(
        f"|{letter} " + " ".join(f"w{draws.randrange(9)}:{draws.random():.2f}" for _ in range(draws.randrange(12)))
        for letter in letters
    )


@pytest.mark.parametrize("learner", [{}, {"csoaa_ldf": "m"}], ids=str)
def test_an_interaction_that_no_line_has_changes_nothing(learner):
    draws = random.Random(0)
    example = "shared {}\n1:{} {}\n2:0.5 {}\n\n" if learner else "{1} {0}\n"
    text = "".join(example.format(line(draws), draws.random(), line(draws), line(draws)) for _ in range(200))
    models = (train(text, quadratic=["ab", "cc", "ca"], **learner, **more) for more in ({}, {"cubic": ["xyz"]}))
    short, general = (predict(model, text, raw=True) for model in models)
    assert short == general
    assert len(set(short.split())) > 100
