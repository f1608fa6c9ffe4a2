import pytest

from l2s_cli.errors import OptionError
from l2s_cli.runtime import model_file
from l2s_cli.runtime.model import Model
from tests.search.toys import K, accuracy, chains, resume, tagger, weights
from tests.support import predict, run, train

PRESETS = ["searn", "dagger", "aggrevate", "lols"]


@pytest.mark.parametrize("algorithm", PRESETS)
@pytest.mark.parametrize("reduction", ["hinge", "softmax", "perceptron", "csoaa", "wap"])
def test_each_preset_learns_under_each_reduction_and_reloads(algorithm, reduction, tmp_path):
    model = train(chains(150), search_task=tagger, search_algorithm=algorithm, search_reduction=reduction, passes=3)
    test = chains(60, 1)
    for resumable in (True, False):
        (tmp_path / "model").write_bytes(model_file.encode(model.contents(resumable)))
        predictions = run(Model.load(tmp_path / "model", {"search_task": tagger}), test, training=False)
        assert predictions == predict(model, test)
        assert accuracy(test, predictions) > 0.95


@pytest.mark.parametrize(
    "options",
    [
        *({"search_algorithm": algorithm} for algorithm in PRESETS),
        {"search_algorithm": "searn", "search_passes_per_policy": 2, "search_reduction": "wap"},
        {"search_alpha": 0.01, "search_reduction": "csoaa"},
        {"search_beam": 3},
        {"search_beam": 3, "search_rollout": "ref"},
        {"search_bandit": 0.5},
    ],
)
def test_resuming_equals_uninterrupted_training(options):
    text = chains(30)
    resumed = resume(train(text, search_task=tagger, passes=3, **options), text, passes=2)
    assert weights(resumed) == weights(train(text, search_task=tagger, passes=5, **options))


def test_searn_mixes_every_policy_and_drops_the_reference():
    model = train(chains(10), search_task=tagger, search_algorithm="searn", search_beta=0.25, passes=3)
    assert model.learner.trainer.rolling_in.reference == pytest.approx(0.75**3)
    learner = model.for_prediction().learner
    mixture, shares = learner.engine.learned, [0.25 * 0.75**age / (1 - 0.75**3) for age in (2, 1, 0)]
    draws = [mixture.member(seed, 0) for seed in range(3000)]
    assert [draws.count(member) / 3000 for member in (1, 2, 3)] == pytest.approx(shares, abs=0.03)
    assert (mixture.reference, len(learner.classifiers.members)) == (0, 3)


def test_alpha_fades_the_reference_from_beta():
    model = train("1 | a\n2 | b\n\n" * 11, search_task=tagger, search_alpha=0.1, search_beta=0.8)
    assert model.learner.trainer.rolling_in.reference == pytest.approx(0.8 * 0.9**20)


@pytest.mark.parametrize(
    "options",
    [
        {"search_beta": 0.3},
        {"search_rollout_num_steps": 2, "search_rollout": "none"},
        {"search_completions": 2},
        {"search_passes_per_policy": 2},
        {"search_kbest": 2},
        {"search_beam_training": "decisions"},
        {"search_alpha": 0.1, "search_rollin": "ref", "search_rollout": "none"},
        {"search_perturb_oracle": 0.1, "search_rollin": "learn"},
        {"search_rollin": "ref", "search_bandit": 0.1},
        {"search_rollin": "ref", "search_algorithm": "laso", "search_beam": 2},
    ],
)
def test_an_option_that_cannot_act_is_refused(options):
    with pytest.raises(OptionError, match=f"--{next(iter(options))} has no effect"):
        train(chains(2), search=K, search_task="sequence", **options)


def test_a_training_option_is_refused_in_prediction():
    with pytest.raises(OptionError, match="--search_rollin has no effect on prediction"):
        predict(train(chains(2), search_task=tagger), chains(2), search_rollin="ref")
