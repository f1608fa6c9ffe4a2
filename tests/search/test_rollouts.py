import itertools

import pytest

from l2s_cli import task
from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch
from l2s_cli.runtime.model import Model
from tests.search.toys import (
    K,
    Knotted,
    Unguided,
    accuracy,
    chains,
    knotted_loss,
    labels_of,
    last_costs,
    resume,
    tagger,
    weights,
    words,
)
from tests.support import predict, source, train

ACTIONS = range(1, K + 1)


def completion(model, text, prefix):
    """What the model's policy makes of a sentence, after these first actions."""
    copy = Model({"search_task": Knotted}, model.contents())
    copy.start(training=False)
    copy.learner.task.data.set(actions=prefix)
    batch = Batch.of(next(copy.format.read(source(text))))
    copy.learner.run(batch, None)
    return batch.outputs.array().tolist()


def regrets(losses):
    return [loss - min(losses) for loss in losses]


@pytest.mark.parametrize("roll_in", ["learn", "ref"])
@pytest.mark.parametrize("roll_out", ["learn", "ref"])
def test_costs_are_those_of_brute_force(roll_in, roll_out):
    model = train(chains(8), search=K, search_task=Knotted, search_reduction="csoaa")
    for seed in range(1, 5):
        text = chains(1, seed, shortest=4)
        [gold] = labels_of(text)
        path = completion(model, text, []) if roll_in == "learn" else gold

        def finish(prefix, text=text, gold=gold):
            return completion(model, text, prefix) if roll_out == "learn" else prefix + gold[len(prefix) :]

        expected = [regrets([knotted_loss(finish([*path[:t], a]), gold) for a in ACTIONS]) for t in range(len(gold))]
        assert last_costs(resume(model, text, search_rollin=roll_in, search_rollout=roll_out)) == expected


@pytest.mark.parametrize("algorithm", ["lols", "searn"])
def test_memoization_changes_nothing(algorithm):
    options = {"search": K, "search_task": Knotted, "search_algorithm": algorithm, "search_history_length": 2}
    models = [train(chains(40), passes=3, search_no_caching=off, **options) for off in (False, True)]
    assert [len(model.learner.engine.run.episode.memo.signatures) > 0 for model in models] == [True, False]
    assert weights(models[0]) == weights(models[1])


def test_exact_costs_stand_in_for_reference_rollouts():
    exact = task(hamming=True, **tagger.defaults)(tagger.decoder)
    spared, rolled = train(chains(30), search_task=exact), train(chains(30), search_task=tagger, search_rollout="ref")
    assert spared.learner.engine.run.episode.runs == 1 < rolled.learner.engine.run.episode.runs
    assert weights(spared) == weights(rolled)


def test_a_rollout_of_one_loss_sees_only_its_own_step():
    collapsed = train(chains(30), search_task=tagger, search_rollout="learn", search_rollout_num_steps=1)
    assert weights(collapsed) == weights(train(chains(30), search_task=tagger, search_rollout="none"))
    assert weights(collapsed) != weights(train(chains(30), search_task=tagger, search_rollout="learn"))


@pytest.mark.parametrize(("setting", "expected"), [(0.25, 500), (2, 200)])
def test_subsampling_learns_from_so_many_decisions(setting, expected):
    model = train(chains(100, shortest=20, longest=20), search_task=tagger, search_subsample_time=setting)
    assert model.learner.trainer.decisions_learned == pytest.approx(expected, rel=0.2)


def test_a_perturbed_reference_strays_that_often():
    text = chains(1, shortest=1500, longest=1500)
    model = train(text, search_task=tagger, search_rollout="none", search_perturb_oracle=0.3)
    path = model.learner.engine.run.trajectory.path.array()["action"]
    assert (path != labels_of(text)[0]).mean() == pytest.approx(0.3 * (K - 1) / K, abs=0.04)


@pytest.mark.parametrize("seed", range(5))
def test_an_unbounded_search_finds_the_best_reference(seed):
    text = chains(1, seed, shortest=5, longest=5)
    [gold] = labels_of(text)
    model = train(text, search=K, search_task=Unguided, search_completions=K**5)
    guide = model.learner.engine.run.trajectory.guide.array()["action"].tolist()
    assert knotted_loss(guide, gold) == min(knotted_loss(tags, gold) for tags in itertools.product(ACTIONS, repeat=5))


@pytest.mark.parametrize(
    "options", [{}, {"search_algorithm": "dagger"}, {"search_algorithm": "searn"}, {"search_beam": 2}]
)
def test_a_task_with_no_reference_learns(options):
    model = train(words(100), search=K, search_task=Unguided, passes=2, **options)
    assert accuracy(words(50, 1), predict(model, words(50, 1))) > 0.95


def test_an_example_too_long_to_roll_out_is_refused_unless_bounded():
    text = "1 | a\n\n" + "1 | a\n2 | b\n" * 70_000
    with pytest.raises(DataError, match=r"text:3: .*limit.*--search_subsample_time"):
        train(text, search_task=tagger)
    assert train(text, search_task=tagger, search_subsample_time=5).learner.trainer.decisions_learned > 1


def test_an_example_too_long_to_search_for_its_reference_says_so():
    with pytest.raises(DataError, match=r"text:1: searching for this example's reference .*limit.*a reference"):
        train("1 | a\n2 | b\n" * 500, search=K, search_task=Unguided, search_completions=100_000)


def test_a_job_loads_only_the_algorithms_that_it_uses():
    def loaded(task):
        trainer = train(chains(3), search=K, search_task=task).learner.trainer
        return bool(trainer.rollouts.finder.loaded), bool(trainer.reference_search.finder.loaded)

    assert [loaded(task) for task in ("sequence", Knotted, Unguided)] == [(False, False), (True, False), (True, True)]
