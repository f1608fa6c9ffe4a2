import json
import re

import numpy as np
import pytest

from l2s_cli.runtime import model_file
from tests.support import DATA

TAGGING = (DATA / "tagging.train.vw", DATA / "tagging.test.vw")


def scores(l2s, *arguments):
    return json.loads(l2s("eval -i model --json", *arguments).stdout)


def labels_in(path):
    return [line.split()[0] for line in path.read_text().splitlines() if line]


@pytest.mark.parametrize(("sample", "options"), [("tagging", "--search_task sequence"), ("topics", "--oaa")])
def test_accuracy_is_that_of_the_predictions(l2s, sample, options):
    test = DATA / f"{sample}.test.vw"
    l2s(f"train -f model {options} -d", DATA / f"{sample}.train.vw")
    predicted = l2s("predict -i model", test).stdout.split()
    expected = 100 * np.mean(np.array(labels_in(test)) == predicted)
    assert scores(l2s, test)["accuracy"] == pytest.approx(expected)
    assert re.search(rf"^accuracy +{expected:.2f}$", l2s("eval -i model", test).stdout, re.MULTILINE)


def test_regression_is_scored_by_its_errors(l2s, tmp_path):
    (tmp_path / "a.vw").write_text("1 | a\n3 2 | b\n| c\n")
    l2s("train a.vw -f model")
    errors = np.abs(np.array(l2s("predict -i model a.vw").stdout.split()[:2], float) - [1, 3])
    rmse, mae = np.average(errors**2, weights=[1, 2]) ** 0.5, np.average(errors, weights=[1, 2])
    expected = {"rmse": rmse, "mae": mae, "loss": rmse**2, "examples": 2, "unlabelled": 1}
    assert scores(l2s, "a.vw") == pytest.approx(expected, abs=1e-4)


def test_a_binary_classifier_is_scored_by_its_signs(l2s, tmp_path):
    (tmp_path / "a.vw").write_text("1 | a\n-1 | b\n" * 9)
    (tmp_path / "b.vw").write_text("1 | a\n0 | b\n-1 | b\n1 | b\n")
    l2s("train a.vw -f model --loss_function logistic --link logistic")
    assert scores(l2s, "b.vw")["accuracy"] == 75


def test_a_cost_sensitive_learner_is_scored_by_its_cost(l2s, tmp_path):
    (tmp_path / "a.vw").write_text("1:0 2:1 | a\n" * 9)
    (tmp_path / "b.vw").write_text("1:0 2:1 | a\n1:3 2:0 | a\n")
    l2s("train a.vw -f model --csoaa 2")
    assert scores(l2s, "b.vw") == {"loss": 1.5, "examples": 2}


def test_data_without_labels_is_refused(l2s):
    l2s("train -f model --search_task sequence", TAGGING[0])
    assert "nothing to score" in l2s("eval -i model", stdin="| a\n", fails=True).stderr


def test_dev_keeps_the_best_pass_and_trains_on_every_example(l2s, tmp_path):
    (tmp_path / "a.vw").write_text("1 | a\n" * 10)
    (tmp_path / "dev.vw").write_text("0.6 | a\n")
    log = l2s("train a.vw -l 0.03 --passes 30 --dev dev.vw -f model").stderr
    saved = model_file.read(str(tmp_path / "model"))
    (saved,) = saved["stages"]
    losses = [point["dev loss"] for point in saved["curve"]]
    assert 1 < saved["passes"] == np.argmin(losses) + 1 == len(losses) - 3
    assert scores(l2s, "dev.vw")["loss"] == pytest.approx(min(losses))
    assert log.count("dev after pass") == len(losses)
    assert "number of examples per pass = 10" in log


def test_dev_reports_the_score_that_eval_gives_the_saved_model(l2s):
    log = l2s("train --search_task sequence --passes 3 -f model --dev", TAGGING[1], TAGGING[0]).stderr
    assert re.findall(r"accuracy ([\d.]+).*\(best\)", log)[-1] == f"{scores(l2s, TAGGING[1])['accuracy']:.2f}"


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--dev missing", "missing"), ("--dev a.vw --holdout_period 3", "holdout"), ("--dev a.vw -t", "l2s eval")],
)
def test_a_dev_set_that_cannot_serve_is_refused(l2s, tmp_path, options, cause):
    (tmp_path / "a.vw").write_text("1 | a\n")
    assert cause in l2s(f"train a.vw {options}", fails=True).stderr


def test_the_options_of_a_daemon_are_refused(l2s):
    l2s("train -f model", stdin="1 | a\n")
    assert "cannot be a daemon" in l2s("eval -i model --port 0", stdin="1 | a\n", fails=True).stderr
