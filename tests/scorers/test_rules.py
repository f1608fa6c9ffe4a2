"""Every update rule under every loss, with and without penalties."""

import random
from pathlib import Path

import pytest

from l2s_cli.runtime.model import Model
from tests.peer import assert_same_as_vw, ours, refusal, stream, write
from tests.support import predict, run, train

TAGGER = {"search": 4, "search_task": "sequence"}
MARGINS = [{"search_reduction": name} for name in ("hinge", "softmax", "perceptron")] + [{"search_beam": 2}]
CHAINS = [{"structured": "crf"}, {"structured": "perceptron"}]
LEARNERS = [*MARGINS, *CHAINS, {"structured": "svm"}, {"search_reduction": "csoaa"}]


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sentences(count, seed):
    """A word decides its tag, but for one label in ten that is drawn afresh. A second feature is noise."""
    draw = random.Random(seed)

    def token():
        word = draw.randrange(40)
        return f"{draw.randint(1, 4) if draw.random() < 0.1 else word % 4 + 1} | w{word} n{draw.randrange(2000)}\n"

    return "".join("".join(token() for _ in range(5)) + "\n" for _ in range(count))


TRAINING, WORDS = sentences(600, 0), "".join(f"| w{word}\n\n" for word in range(40))


def words_right(model):
    return sum(int(tag) == word % 4 + 1 for word, tag in enumerate(predict(model, WORDS).split()))


def weights(model):
    return model.learner.scorers()[0].weights().values


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("real", ""),
        ("real", "--ftrl_alpha 0.1 --ftrl_beta 1 --l1 0.5 --l2 0.3 -q ab"),
        ("real", "--ftrl_alpha 0.1 --loss_function quantile --passes 3 -c -k --holdout_off"),
        ("sign", "--ftrl_alpha 0.5 --loss_function logistic --l1 0.2"),
        ("sign", "--ftrl_alpha 0.5 --loss_function hinge --min_prediction -9 --max_prediction 9"),
        ("class", "--ftrl_alpha 0.1 --oaa 3 --l1 0.1"),
        ("class", "--ftrl_alpha 0.1 --oaa 20 --l2 1"),
        ("costs", "--ftrl_alpha 0.1 --csoaa 3"),
        ("candidates", "--ftrl_alpha 0.1 --csoaa_ldf m -q sa"),
        ("candidates", "--ftrl_alpha 0.1 --wap_ldf m"),
    ],
)
def test_ftrl_has_vws_numbers(kind, options):
    assert_same_as_vw(stream(kind, 100), f"--ftrl {options}")


@pytest.mark.parametrize("penalty", ["--l1 0.001", "--l2 0.01"])
def test_penalties_over_several_passes_have_vws_numbers(penalty):
    assert_same_as_vw(stream("real"), f"{penalty} --passes 3 -c -k --holdout_off")


@pytest.mark.parametrize("options", ["--l1 0.001", "--l1 0.001 --l2 0.01 --oaa 3", "--ftrl --ftrl_alpha 0.1 --l1 0.1"])
def test_a_flat_learner_resumes_as_it_would_have_gone_on(options):
    first, second = stream("class", 100), stream("class", 100, seed=1)
    write(first, "first"), write(second, "second"), write(first + second)
    ours(f"-d data {options} -r whole")
    ours(f"-d first {options} -f model -r one"), ours("-d second -i model -r two")
    assert Path("one").read_text() + Path("two").read_text() == Path("whole").read_text()


@pytest.mark.parametrize("rule", [{}, {"ftrl": True}], ids=str)
@pytest.mark.parametrize("learner", [MARGINS[0], CHAINS[0]], ids=str)
def test_a_tagger_resumes_as_it_would_have_gone_on(learner, rule):
    options = TAGGER | learner | rule | {"l1": 0.3, "l2": 0.1}
    resumed = Model({"holdout_off": True}, train(TRAINING, **options).contents())
    run(resumed, TRAINING, training=True)
    assert predict(resumed, WORDS, raw=True) == predict(train(TRAINING, passes=2, **options), WORDS, raw=True)


@pytest.mark.parametrize("learner", LEARNERS, ids=str)
def test_a_small_penalty_has_a_small_effect_and_a_large_one_a_large_effect(learner):
    plain = train(TRAINING, **TAGGER, **learner)
    for penalty in ({"l1": 1e-5}, {"l2": 1e-3}):
        model = train(TRAINING, **TAGGER, **learner, **penalty)
        assert model.learner.state(False).keys() == plain.learner.state(False).keys()
        assert model.contents()["stages"][0]["options"] == plain.contents()["stages"][0]["options"] | penalty
        assert words_right(model) >= words_right(plain) - 1 >= 37
        assert abs(weights(model)).sum() == pytest.approx(abs(weights(plain)).sum(), rel=0.1)
    assert len(weights(train(TRAINING, **TAGGER, **learner, l1=5))) < len(weights(plain)) / 2
    assert abs(weights(train(TRAINING, **TAGGER, **learner, l2=1e5))).max() < abs(weights(plain)).max() / 2


@pytest.mark.parametrize("rule", [{"ftrl": True}, {"adaptive": True, "invariant": True}], ids=str)
@pytest.mark.parametrize("learner", [*MARGINS[:3], {"search_beam": 2, "search_reduction": "hinge"}, *CHAINS], ids=str)
def test_any_rule_learns_under_any_loss(learner, rule):
    model = train(TRAINING, **TAGGER, **learner, **rule)
    assert words_right(model) >= 34
    assert predict(model, WORDS, raw=True) != predict(train(TRAINING, **TAGGER, **learner), WORDS, raw=True)


def test_ftrl_with_l1_drops_the_noise_from_a_crf():
    model = train(TRAINING, **TAGGER, structured="crf", ftrl=True, l1=3)
    assert words_right(model) == 40
    assert len(weights(model)) < 250


@pytest.mark.parametrize(("option", "loss"), [("ftrl", "hinge"), ("l2", "hinge"), ("sgd", "csoaa")])
def test_only_vws_own_flags_choose_vws_loss_under_search(option, loss):
    options = train(TRAINING, **TAGGER, **{option: 1}).contents()["stages"][0]["options"]
    assert options["search_reduction"] == loss


def test_another_rule_goes_on_from_the_weights_that_prediction_read():
    model = train(TRAINING, **TAGGER)
    resumed = Model({"ftrl": True, "ftrl_alpha": 1e-9}, model.contents())
    run(resumed, TRAINING, training=True)
    assert weights(resumed)[: len(weights(model))].max() == pytest.approx(weights(model).max(), abs=1e-4)
    assert predict(resumed, WORDS) == predict(model, WORDS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--ftrl --sgd", "different update rules"),
        ("--ftrl_alpha 1", "--ftrl_alpha has no effect"),
        ("--ftrl --power_t 1", "--power_t has no effect"),
        ("--ftrl --search 2 --search_task sequence --structured svm", "--ftrl has no effect"),
    ],
)
def test_options_of_a_rule_that_is_not_in_use_are_refused(options, message):
    write("1 | a\n")
    assert message in refusal(f"-d data {options}")


@pytest.mark.parametrize(("value", "kind"), [(1, "float16"), (1e6, "float32")])
def test_a_crf_for_prediction_is_rounded_unless_its_features_are_huge(value, kind):
    model = train(TRAINING.replace(" n", f" big:{value} n"), **TAGGER, structured="crf")
    small = model.contents(resumable=False)
    assert small["stages"][0]["learner"]["weights"]["values"].dtype == kind
    assert run(Model({}, small), WORDS, training=False) == predict(model, WORDS)
