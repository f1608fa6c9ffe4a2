"""What each verb says on stderr, and which options its help lists."""

import re

import pytest

from tests.peer import command, ours, write
from tests.support import DATA

NAMES = str(DATA / "names.train.conll")
TOPICS = str(DATA / "topics.train.vw")


@pytest.fixture(autouse=True)
def _in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("learner", ["", "--search_beam 1", "--search_beam 2"])
def test_training_on_columns_gives_a_line_a_pass(learner):
    log = ours(f"train --passes 3 {learner}", NAMES).stderr
    scores = re.findall(r"^pass \d of 3: f1 (\S+) on the training data$", log, re.M)
    assert len(scores) == 3
    assert float(scores[0]) < float(scores[-1])
    assert "beta" not in log


@pytest.mark.parametrize("learner", ["--structured perceptron", "--search_beam 1"])
def test_the_holdout_s_score_is_that_of_its_examples_alone(learner):
    write("a X\n\nb Y\n\n" * 20 + "a X\n\n" * 3 + "a Y\n\n", "a.conll")
    log = ours(f"train a.conll --passes 9 --holdout_after 40 {learner}").stderr
    assert "pass 2 of 9: accuracy 75.00 on the held-out examples" in log
    assert "kept the model of pass 1" in log


def test_vw_s_table_stays_for_vw_s_command_line_text_and_option():
    for line, data in (("-d", NAMES), ("train -P 50", NAMES), ("train --oaa 4", TOPICS)):
        assert "average loss" in ours(line, data).stderr


def test_predict_prints_predictions_alone():
    ours("train --oaa 4 -f model", TOPICS)
    done = ours("predict -i model", TOPICS)
    assert (bool(done.stdout), done.stderr) == (True, "")
    assert "average loss" in ours("predict -i model -P 2.0", TOPICS).stderr


@pytest.mark.parametrize(
    ("verb", "listed", "left_out"),
    [
        ("train", {"passes", "learning_rate", "template", "daemon"}, {"ratio", "search_kbest"}),
        ("predict", {"search_beam", "threads", "format", "ratio", "daemon"}, {"passes", "learning_rate", "oaa", "dev"}),
        ("eval", {"report", "search_beam"}, {"daemon", "passes", "template"}),
        ("trace", {"example", "search_rollout"}, {"final_regressor", "passes", "workers"}),
        ("convert", {"template"}, {"oaa", "predictions"}),
        ("--quiet", {"testonly", "ratio", "passes", "save_resume"}, set()),
    ],
)
def test_each_verb_lists_its_own_options(verb, listed, left_out):
    shown = set(re.findall(r"^  (?:-\w, )?--(\w+)", command(f"{verb} --help").stdout, re.M))
    assert listed <= shown
    assert not left_out & shown
