"""Everyday Python in whole tasks, the options that choose how they run, and namespaces of their own features."""

import itertools
import re

import pytest

from l2s_cli import Struct, TaskError, task
from l2s_cli.runtime.model import Model
from tests.search.toys import weights
from tests.support import predict, run, train

TEXT = "1 | the\n2 | cat\n1 | a\n2 | dög\n\n1 | a\n2 | 12\n\n" * 5
PAIRS = list(itertools.product((0, 1), repeat=2))
EXCLUSIVE_OR = "".join(f"{1 + (left != right)} |w {left}{right} |t bit{left}\n\n" for left, right in PAIRS)
ARTICLES = {"the", "a"}


@task(labels=2)
def everyday(search, sentence):
    for token in reversed(sentence[:]):
        before = sum(other.text in ARTICLES for other in sentence[: token.index])
        search.feature(f"word={token.text},{token.text in ARTICLES}")
        search.feature("at", f"{token.index}/{before}", 1)
        search.real_feature(0.5, f"{len(sentence[1::2])}")
        tag = search.predict(reference=token.label)
        search.loss(tag != token.label)
        search.output(tag + 10 * (token.text in ARTICLES))


def test_compiled_and_interpreted_learn_the_same(capsys):
    compiled = train(TEXT, search_task=everyday, search_must_compile=True)
    interpreted = train(TEXT, search_task=everyday, search_interpret=True)
    assert compiled.learner.decoder.is_compiled
    assert not interpreted.learner.decoder.is_compiled
    assert weights(compiled) == weights(interpreted)
    assert "interpreter" not in capsys.readouterr().err


def test_a_model_follows_a_container_that_changes():
    model = Model({"search_task": everyday}, train(TEXT, search_task=everyday).contents())
    assert int(run(model, "| an\n", training=False)) < 10
    ARTICLES.add("an")
    try:
        assert int(run(model, "| an\n", training=False)) > 10
    finally:
        ARTICLES.remove("an")


class Count(Struct):
    tokens: int


def test_threads_share_containers_but_no_struct():
    seen = Count()

    @task(labels=2)
    def counter(search, sentence):
        seen.tokens = len(sentence)
        search.loss(search.predict(reference=sentence[0].label) != sentence[0].label)

    assert train(TEXT, search_task=counter, search_must_compile=True).learner.for_another_thread() is None
    assert seen.tokens == 2
    assert train(TEXT, search_task=everyday).learner.for_another_thread() is not None


def test_falling_back_can_be_an_error():
    @task(labels=2)
    def cleaner(search, sentence):
        search.loss(len(re.sub("a", "", sentence[0].text)))

    with pytest.raises(TaskError, match=r"cleaner does not compile: .*re\.sub does not compile"):
        train(TEXT, search_task=cleaner, search_must_compile=True)


@task(labels=2, exact_costs=True, options={"ranks": False})
def exclusive_or(search, sentence, options):
    token = sentence[0]
    search.namespace("left")
    search.feature(token.text[0])
    search.namespace("right")
    search.feature(token.text[1])
    if options.ranks:
        search.namespace("action")
        for action in (1, 2):
            search.candidate(action)
            search.feature(action)
    search.output(search.predict(token, reference=token.label))


@pytest.mark.parametrize(
    ("options", "learns"),
    [
        ({}, False),
        ({"quadratic": ["lr"]}, True),
        ({"quadratic": ["tr"]}, True),
        ({"quadratic": ["lt"]}, False),
        ({"quadratic": ["::"], "search_interpret": True}, True),
        ({"ranks": True, "quadratic": ["la", "ra"]}, False),
        ({"ranks": True, "cubic": ["lra"]}, True),
    ],
)
def test_namespaces_of_own_features_are_crossed(options, learns):
    model = train(EXCLUSIVE_OR * 50, search_task=exclusive_or, ignore=["w"], **options)
    assert (predict(model, EXCLUSIVE_OR).split() == ["1", "2", "2", "1"]) == learns
