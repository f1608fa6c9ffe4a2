import json

import numpy as np
import pytest

from l2s_cli.errors import OptionError
from l2s_cli.formats.labels import Labels
from l2s_cli.runtime.balancing import read_ratios
from tests.support import DATA


def examples(seed, label="{}", end="\n"):
    """A weak feature, so that a model predicts the commoner label more often than it occurs."""
    random = np.random.default_rng(seed)
    common = random.random(600) < 0.7
    values = random.normal(size=600) + 0.7 * common
    return "".join(f"{label.format('he' if one else 'she')} | x:{x:.5f}{end}" for one, x in zip(common, values))


@pytest.mark.parametrize(
    ("learner", "end"),
    [
        ("--oaa", "\n"),
        ("--csoaa", "\n"),
        ("--search_task sequence", "\n\n"),
        ("--search_task sequence --search_beam 2", "\n\n"),
        ("--search_task sequence --structured crf", "\n\n"),
    ],
)
def test_predictions_keep_the_share_of_the_training_file(l2s, tmp_path, learner, end):
    train = examples(0, "{}", end)
    share = train.split().count("he") / 600
    if learner == "--csoaa":
        train = "".join(
            ("he:0 she:1" if line.startswith("he") else "he:1 she:0") + line[line.index(" ") :]
            for line in train.splitlines(keepends=True)
        )
    (tmp_path / "train.vw").write_text(train)
    l2s(f"train train.vw -f m {learner}")
    test = examples(1, "", end)
    before = l2s("predict -i m", stdin=test).stdout.split().count("he") / 600
    done = l2s("predict -i m --ratio he:she --ratio_data train.vw --ratio_margin 0.02", stdin=test)
    after = done.stdout.split().count("he") / 600
    assert before > share + 0.05
    assert share + 0.015 < after <= share + 0.02
    report = [line.split() for line in done.stderr.splitlines()]
    assert ["he:she", *(f"{100 * one:.2f}" for one in (share, before, after))] in report
    assert ["amplification", *(f"{100 * (one - share):.2f}" for one in (before, after))] in report


def test_spans_keep_a_ratio_and_eval_scores_the_constrained_answers(l2s):
    l2s("train --search_task sequencespan -f m", DATA / "names.train.conll")
    options = ("-i", "m", DATA / "names.test.conll", "--ratio", "O@0.5", "--ratio_margin", "0.1")
    rows = [line.split() for line in l2s("predict", *options).stdout.splitlines() if line]
    assert abs(sum(row[-1] == "O" for row in rows) / len(rows) - 0.5) <= 0.1
    done = l2s("eval --json", *options)
    assert "amplification" in done.stderr
    assert json.loads(done.stdout)["accuracy"] == pytest.approx(100 * np.mean([row[-1] == row[-2] for row in rows]))


def test_what_cannot_be_done_is_said(l2s, tmp_path):
    (tmp_path / "a.vw").write_text("1 | a\n2 | b\n")
    assert "no effect on training" in l2s("train a.vw --oaa 2 --ratio 1@0.5", fails=True).stderr
    l2s("train a.vw -f real")
    assert "needs a multiclass model" in l2s("predict a.vw -i real --ratio 1@0.5", fails=True).stderr
    l2s("train a.vw --oaa 2 -f m")
    assert "--ratio_margin has no effect" in l2s("predict a.vw -i m --ratio_margin 0.1", fails=True).stderr
    assert "is not met: 50.00%, not 30.00%" in l2s("predict a.vw -i m --quiet --ratio 1@0.3").stderr


NAMES = ["B-PER", "I-PER", "O", "nmod:poss", "nmod", "poss", ",", "*"]


@pytest.mark.parametrize(
    ("written", "first", "second"),
    [
        ("?-PER:O", ["B-PER", "I-PER"], ["O"]),
        ("nmod:poss:O,B-PER", ["nmod:poss"], ["B-PER", "O"]),
        (",:*", [","], ["*"]),
        ("[BIn]*", ["B-PER", "I-PER", "nmod:poss", "nmod"], ["O", "poss", ",", "*"]),
    ],
)
def test_sides_are_names_lists_or_patterns(written, first, second):
    (ratio,) = read_ratios([f"{written}@0.25"], Labels(names=NAMES), None)
    assert [np.array(NAMES)[side].tolist() for side in (ratio.first, ratio.second)] == [first, second]
    assert ratio.share == 0.25


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("O:LOC@0.5", "for these labels: B-PER"),
        ("nmod:poss@0.5", "several ways"),
        ("?-PER:B-PER@0.5", "different labels"),
        ("O:nmod", "needs a share"),
        ("O@50", "from 0 to 1"),
    ],
)
def test_bad_ratios_are_refused(written, cause):
    with pytest.raises(OptionError, match=cause):
        read_ratios([written], Labels(names=NAMES), None)
