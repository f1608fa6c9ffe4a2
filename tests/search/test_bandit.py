import random
import re

import numpy as np
import pytest

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.runtime.model import Model
from tests.search.test_rollouts import completion
from tests.search.toys import K, Knotted, accuracy, chains, knotted_loss, labels_of, last_costs, resume, tagger, words
from tests.support import predict, source, train


def started(task, text, saved=None, **options):
    model = Model({"search_task": task} | options, saved)
    model.start(training=True)
    return model, next(model.format.read(source(text)))


def shown(batch):
    outputs = batch.outputs.array().tolist()
    return [outputs[visit.first_output : visit.stop_output] for visit in batch.visits]


def test_the_cost_estimate_is_unbiased():
    trained, text = train(chains(8), search=K, search_task=Knotted), chains(1, 3, 2, 2)
    [gold], path = labels_of(text), completion(trained, text, [])
    model, block = started(Knotted, text, trained.contents(), search_bandit=1, learning_rate=1e-12)
    estimates = [[], []]
    for serial in range(4000):
        batch = Batch.of(block)
        batch.visits[0].serial = serial
        trials = model.learner.explore(batch)
        model.learner.reinforce(batch, trials, [knotted_loss(shown(batch)[0], gold)])
        time = len(trials.actions) - 1
        estimates[time].append(last_costs(model)[time])
    for time, costs in enumerate(map(np.array, estimates)):
        truth = np.array([knotted_loss(completion(trained, text, [*path[:time], a]), gold) for a in (1, 2, 3)])
        centred = costs - costs.mean(1, keepdims=True)  # A shift of all the costs changes no regret.
        error = centred.std(0) / len(costs) ** 0.5
        assert len(costs) == pytest.approx(2000, rel=0.1)
        assert (abs(centred.mean(0) - (truth - truth.mean())) < 4 * error).all()
        assert np.ptp(truth) > 10 * error.max()


@pytest.mark.parametrize("reduction", ["hinge", "csoaa", "wap"])
def test_the_simulation_learns(reduction):
    model = train(words(1500), search_task=tagger, search_bandit=0.5, search_reduction=reduction, passes=3)
    assert accuracy(words(50, 1), predict(model, words(50, 1))) > 0.95


@pytest.mark.parametrize("reduction", ["hinge", "csoaa"])
def test_noise_does_not_undo_supervised_training(reduction):
    draws = random.Random(0)

    def text(count):  # Many actions, and a third of the labels at random, so that nearly every trial is noise.
        tokens = [
            (y := draws.randint(1, 30), y if draws.random() < 2 / 3 else draws.randint(1, 30))
            for _ in range(10 * count)
        ]
        return "".join(f"{y} | w{x} a b c\n" + "\n" * (at % 10 == 9) for at, (x, y) in enumerate(tokens))

    test, model = text(100), train(text(300), search=30, search_task="sequence", search_reduction=reduction)
    tuned = resume(model, text(3000), search_bandit=1)
    assert accuracy(test, predict(tuned, test)) > accuracy(test, predict(model, test)) - 0.03 > 0.55


def test_a_caller_teaches_it_without_labels():
    text = words(100)
    model, block = started(tagger, re.sub(r"(?m)^\d ", "", text), search_bandit=0.5)
    for turn in range(50):
        batch = Batch.of(block)
        batch.visits.array()["serial"] = 100 * turn + np.arange(100)
        trials = model.learner.explore(batch)
        losses = [np.not_equal(tags, gold).sum() for tags, gold in zip(shown(batch), labels_of(text))]
        model.learner.reinforce(batch, trials, losses)
    assert accuracy(words(50, 1), predict(model, words(50, 1))) > 0.95
    assert (trials.trials.array()["stop"] > trials.trials.array()["first"]).mean() == pytest.approx(0.5, abs=0.15)
    with pytest.raises(DataError, match="one loss"):
        model.learner.reinforce(batch, trials, [float("nan")] * 100)


def test_exploring_needs_the_option():
    model, block = started(tagger, words(1))
    with pytest.raises(OptionError, match="search_bandit"):
        model.learner.explore(Batch.of(block))
