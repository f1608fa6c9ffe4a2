import itertools
import math

import numpy as np
import pytest

from l2s_cli import task
from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.runtime.model import Model
from l2s_cli.search.beam import predict_in_beam
from tests.search.toys import K, Knotted, accuracy, chains, tagger
from tests.support import predict, source, train

# The first label shows only in the last word, and the others repeat it: no greedy policy can beat chance.
GARDEN_PATH = "1 | a\n1 | b\n1 | one\n\n2 | a\n2 | b\n2 | two\n\n" * 30
PUSH = 64.0


class Steered(Knotted):
    @staticmethod
    def decoder(search, sentence, prefix):
        offsets = search.array(K, 0.0)
        for index in search.steps(len(sentence)):
            for action in range(1, K + 1):
                offsets[action - 1] = PUSH * (len(prefix.actions) > 0 and prefix.actions[index] == action)
            tag = search.predict(sentence[index], reference=sentence[index].label, offsets=offsets)
            search.loss(tag != sentence[index].label)
            search.output(tag)


def started(model, text, **options):
    copy = Model({"search_task": tagger} | options, model.contents())
    copy.start(training=False)
    return copy.learner, Batch.of(next(copy.format.read(source(text))))


def path_score(model, text, tags, normalised):
    """The score of a path, from the raw scores of a run in which offsets leave no other."""
    learner, batch = started(model, text, search_task=Steered, search_beam=1)
    learner.task.data.set(actions=tags)
    batch.keeps_scores = True
    learner.run(batch, None)
    table = batch.scores.array()["value"].reshape(-1, K).astype(float)
    taken = range(len(tags)), np.array(tags) - 1
    table[taken] -= PUSH
    sharp = table * learner.classifiers.current[0].sharpness()
    return (sharp - np.log(np.exp(sharp).sum(1, keepdims=True)) if normalised else table)[taken].sum()


@pytest.mark.parametrize("beam", [1, 2])
def test_an_unbounded_beam_is_exhaustive_search(beam):
    model = train(chains(6), search=K, search_task=Steered, search_beam=beam, search_history_length=2)
    text = chains(1, 5, shortest=4, longest=4)
    paths = itertools.product(range(1, K + 1), repeat=4)
    expected = {tags: path_score(model, text, tags, normalised=beam == 1) for tags in paths}
    learner, batch = started(model, text, search_task=Steered, search_kbest=K**4)
    learner.run(batch, None)
    [ranked] = learner.ranking(batch)
    assert {tuple(answer.outputs): answer.score for answer in ranked} == pytest.approx(expected, abs=1e-3)
    assert tuple(ranked[0].outputs) == max(expected, key=expected.get)


@pytest.mark.parametrize("beam", [1, 3])
def test_a_beam_of_one_is_greedy(beam):
    model, text = train(chains(10), search_task=tagger, search_beam=beam), chains(50, 1)
    learner, batch = started(model, text, search_beam=1)
    predict_in_beam(learner.engine, learner.beam, batch)
    assert batch.outputs.array().tolist() == list(map(int, predict(model, text, search_beam=1).split()))


def test_training_in_a_beam_escapes_a_garden_path():
    greedy, searching = (train(GARDEN_PATH, search_task=tagger, passes=3, search_beam=beam) for beam in (1, 3))
    assert accuracy(GARDEN_PATH, predict(greedy, GARDEN_PATH)) < 0.7
    assert accuracy(GARDEN_PATH, predict(searching, GARDEN_PATH)) == 1


@pytest.mark.parametrize(
    "options",
    [{"search_reduction": "csoaa"}, {"search_algorithm": "dagger"}, {"search_beam_training": "decisions"}],
)
def test_otherwise_a_beam_serves_prediction_only(options):
    in_beam = train(chains(20), search_task=tagger, search_beam=4, **options)
    greedy = train(chains(20), search_task=tagger, **options | {"search_beam_training": None})
    assert predict(in_beam, chains(20, 1), raw=True) == predict(greedy, chains(20, 1), raw=True, search_beam=4)


def test_laso_is_refused_where_it_cannot_run():
    with pytest.raises(OptionError, match="LaSO needs"):
        train(chains(2), search_task=tagger, search_algorithm="laso", search_beam=4, search_reduction="wap")


def test_the_best_answers_are_ranked_and_their_chances_sum_to_one():
    model, text = train(chains(10), search_task=tagger), "| w1\n| same\n\n| w2\n"
    lines = predict(model, text, search_kbest=20).splitlines()
    ranks = [int(line.split()[3].rstrip(",")) for line in lines[::2]]
    chances = [math.exp(float(line.split()[-1])) for line in lines[::2]]
    assert ranks == [*range(1, K * K + 1), *range(1, K + 1)]
    assert len(set(lines[1::2])) == K * K + K
    assert chances[: K * K] == sorted(chances[: K * K], reverse=True)
    assert sum(chances) == pytest.approx(2, abs=1e-4)
    assert lines[1] == predict(model, text, search_beam=20).splitlines()[0]


def test_confidences_multiply_to_the_chance_of_the_answer():
    model = train(chains(10), search_task=tagger)
    learner, batch = started(model, chains(5, 1) + "| w1\n\n| w2\n\n", search_kbest=2)
    batch.keeps_scores = True
    learner.run(batch, None)
    expected = [math.exp(answers[0].score) for answers in learner.ranking(batch)]
    assert [math.prod(shares) for shares in learner.answers.confidences(batch)] == pytest.approx(expected, rel=1e-4)


def test_the_command_writes_confidences(l2s, tmp_path):
    l2s("train --search 2 --search_task sequence -f model", stdin="1 | a\n2 | b\n\n" * 20)
    l2s("predict -i model --search_confidence sure", stdin="| a\n| b\n\n| c\n")
    known, unknown = ([*map(float, line.split())] for line in (tmp_path / "sure").read_text().splitlines())
    assert (len(known), len(unknown)) == (2, 1)
    assert min(known) > unknown[0] >= 0.5


@pytest.mark.parametrize("opening", [0, 1])
def test_a_resumed_task_may_look_far_back_and_decide_before_its_loop(opening):
    def choose(search, token):
        tag = search.predict(token, reference=token.label, condition=(search.time // 3 - 1, search.time - 1))
        search.loss(tag != token.label)
        search.output(tag)

    @task(hamming=True)
    def replayed(search, sentence):
        for token in sentence:
            choose(search, token)

    @task(hamming=True)
    def resumed(search, sentence):
        for index in range(opening):
            choose(search, sentence[index])
        for index in search.steps(len(sentence) - opening):
            choose(search, sentence[opening + index])

    draw = np.random.default_rng(0)
    text = "\n".join("".join(f"{draw.integers(1, 4)} | w{draw.integers(5)}\n" for _ in range(40)) for _ in range(9))
    one, other = (train(text, search_task=kind, search=3, search_beam=4) for kind in (replayed, resumed))
    assert predict(one, text, raw=True) == predict(other, text, raw=True)
