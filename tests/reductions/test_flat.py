"""The flat learners against VW's wheel, and against their formulas where VW has no such learner."""

import itertools
import math
import re
from pathlib import Path

import pytest

from l2s_cli.scorers.linear import table
from tests.peer import assert_alike, assert_same_as_vw, ours, refusal, stream, theirs, write


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


RULES = ["", "--sgd -l 0.01", "--adaptive -l 0.2", "--normalized -l 0.02", "--invariant", "--adaptive --normalized"]
RULES += ["--adaptive --invariant", "--normalized --invariant"]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("loss", ["squared", "logistic", "hinge", "quantile --quantile_tau 0.3"])
def test_each_loss_and_rule(loss, rule):
    kind = "sign" if loss in ("logistic", "hinge") else "real"
    done, expected = assert_same_as_vw(stream(kind), f"--loss_function {loss} {rule}")
    assert done.loss == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        "--l1 0.001",
        "--l2 0.01",
        "--l1 0.001 --l2 0.001",
        "--power_t 0.3",
        "--power_t 1 --initial_t 10 --invariant",
        "--initial_t 2",
        "--initial_weight 0.1",
        "--constant 0.7",
        "--noconstant",
        "-b 5",
        "--min_prediction 0 --max_prediction 1",
        "--link logistic",
        "--link glf1",
        "--passes 3 -c -k --holdout_off --decay_learning_rate 0.5",
    ],
)
def test_regression_options(options):
    assert_same_as_vw(stream("real"), options)


@pytest.mark.parametrize(
    ("kind", "options", "outputs"),
    [
        ("sign", "--binary", "-p"),
        ("sign", "--classweight=-1:3,1:0.5", "-p -r"),
        ("class", "--oaa 3", "-p -r"),
        ("class", "--oaa=3 --loss_function logistic -q ab", "-p -r"),
        ("class", "--oaa 3 --scores", "-p"),
        ("class", "--oaa 3 --probabilities --loss_function logistic", "-p"),
        ("class", "--oaa 3 --classweight 1:2 --classweight 3:0.1", "-p"),
        ("class", "--oaa 20 -b 8 --hash all", "-p -r"),
        ("costs", "--csoaa 3", "-p -r"),
        ("candidates", "--csoaa_ldf m", "-p -r"),
        ("candidates", "--csoaa_ldf multiline -q sa", "-p -r"),
        ("candidates", "--csoaa_ldf mc --loss_function logistic", "-p -r"),
        ("candidates", "--csoaa_ldf m --csoaa_rank", "-p"),
        ("candidates", "--wap_ldf m", "-p -r"),
    ],
)
def test_learners(kind, options, outputs):
    done, expected = assert_same_as_vw(stream(kind), options, outputs.split())
    assert done.loss == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("kind", "learner"), [("real", ""), ("class", "--oaa 3"), ("class", "--oaa 9"), ("candidates", "--csoaa_ldf m")]
)
def test_long_examples_full_of_repeats_in_a_dense_table(kind, learner, monkeypatch):
    monkeypatch.setattr(table, "_FEWEST_TO_DENSIFY", 1)
    assert_same_as_vw(stream(kind), f"{learner} -q :: --cubic abc -b 9 --passes 3 -c -k --holdout_off")


def test_probabilities_of_candidates():
    """VW's own loss here is that of the wrong line wherever there is a shared one."""
    options = "--csoaa_ldf mc --loss_function logistic"
    done, _ = assert_same_as_vw(stream("candidates"), f"{options} --probabilities", ["-p"])
    assert done.loss == pytest.approx(theirs(f"-d data {options}"))


def test_a_very_sure_logistic_prediction_teaches_nothing():
    assert_same_as_vw("1 1 17 | a\n1 | a\n1 1 16 | b\n1 | b\n", "--loss_function logistic --noconstant", ["-p"])


def test_log_loss_is_that_of_the_probabilities():
    write("1 | a\n2 | a b\n3 2 | b\n")
    done = ours("-d data --oaa 3 --probabilities --loss_function logistic -p -")
    right = [float(line.split()[k].split(":")[1]) for k, line in enumerate(done.stdout.splitlines())]
    expected = -sum(weight * math.log(p) for weight, p in zip([1, 1, 2], right)) / 4
    assert float(re.search(r"log loss = (\S+)", done.stderr)[1]) == pytest.approx(expected, abs=1e-5)


def test_wap_follows_its_formula():
    """With plain gradient steps of 0.1 on one feature, a class's score is its one weight."""
    costs = [[0, 1, 3, 1], [2, 0.5, 0.5, 4], [5, 6, 7, 9], [1, 1, 1, 1], [3, 0, 2, 2]]
    weights, expected = [0.0] * 4, ""
    for row in costs:
        expected += " ".join(f"{k + 1}:{weight:f}" for k, weight in enumerate(weights)) + "\n"
        grid = [min(row) + step / 2 for step in range(20)]
        v = [sum(0.5 / sum(other <= t for other in row) for t in grid if t < cost) for cost in row]
        for i, j in itertools.combinations(range(4), 2):
            error = (-1 if row[i] < row[j] else 1) - max(-1, min(1, weights[i] - weights[j]))
            step = 0.1 * abs(v[i] - v[j]) * 2 * error
            weights[i], weights[j] = weights[i] + step, weights[j] - step
    write("".join(" ".join(f"{k + 1}:{cost}" for k, cost in enumerate(row)) + " | x\n" for row in costs))
    options = "--sgd -l 0.1 --power_t 0 --noconstant --min_prediction -1 --max_prediction 1"
    assert_alike(ours(f"-d data --wap 4 {options} -r -").stdout, expected)


@pytest.mark.parametrize("options", ["", "--holdout_period 4", "--holdout_after 30", "--early_terminate 1"])
def test_holdout_stops_and_keeps_the_best_pass_as_vw_does(options):
    write(stream("real", 60))
    done = ours(f"-d data --passes 30 {options} -f ours.model -p ours")
    theirs(f"-d data --passes 30 -c -k {options} -f vw.model -p vw")
    assert_alike(Path("ours").read_text(), Path("vw").read_text())
    assert int(re.search(r"passes used = (\d+)", done.stderr)[1]) < 30
    theirs("-d data -t -i vw.model -p vw")
    assert_alike(ours("predict data -i ours.model").stdout, Path("vw").read_text())


def test_all_passes_run_when_the_holdout_is_empty():
    write(stream("real", 3))
    assert "passes used = 10" in ours("-d data --passes 10").stderr


def test_holdout_works_for_candidates():
    write(stream("candidates"))
    assert re.search(r"average loss = \d\S+ h", ours("-d data --csoaa_ldf m --passes 10").stderr)


LEARNERS = [
    ("real", "--loss_function quantile --link glf1 -q :: --ngram 2 --affix -2a --ignore c --constant 1"),
    ("sign", "--binary --loss_function hinge --redefine a:=b --spelling a"),
    ("class", "--oaa 3 --probabilities --loss_function logistic --keep ab"),
    ("costs", "--wap 3 --ignore_linear a --cubic aab"),
    ("candidates", "--csoaa_ldf m --csoaa_rank -q s:"),
]


@pytest.mark.parametrize(("kind", "options"), LEARNERS)
def test_resuming_with_no_flag_equals_uninterrupted_training(kind, options):
    first, second = stream(kind), stream(kind, seed=1)
    write(first, "first"), write(second, "second"), write(first + second)
    whole = ours(f"-d data {options} -p -").stdout
    assert ours(f"-d first {options} -f model -p -").stdout + ours("-d second -i model -p -").stdout == whole


def test_classes_numbered_from_zero_survive_reloading():
    write("0:1 1:0 | a\n0:0 1:1 | b\n" * 2), write("| a\n| b\n", "new")
    ours("-d data --csoaa 2 -f model")
    assert ours("predict new -i model").stdout == "1\n0\n"


def test_a_lower_bound_alone_bounds_one_side():
    write("5 | a\n" * 20 + "-5 | b\n" * 20)
    predictions = [float(line) for line in ours("-d data --min_prediction 0 -p -").stdout.split()]
    assert min(predictions) == 0
    assert max(predictions) > 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--probabilities", "--probabilities has no effect"),
        ("--oaa 2 --binary", "--binary has no effect"),
        ("--oaa 2 --scores --probabilities", "different outputs"),
        ("--oaa 2 --classweight 3:1", "--classweight takes"),
        ("--csoaa 2 --classweight 1:1", "--classweight has no effect"),
        ("--constant 1 --noconstant", "contradict"),
    ],
)
def test_options_without_effect_are_refused(options, message):
    write("1 | a\n")
    assert message in refusal(f"-d data {options}")
