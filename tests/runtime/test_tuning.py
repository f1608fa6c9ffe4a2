"""--folds and --tune."""

import random

import numpy as np
import pytest

from l2s_cli import Estimator
from l2s_cli.errors import DataError, OptionError
from l2s_cli.runtime import jobs, tuning
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.folds import Folds
from l2s_cli.runtime.model import Model
from tests.support import DATA, source

NAMES = DATA / "names.train.conll"


def sentences(count):
    draw = random.Random(1)
    people, places = ["Ann", "Bob", "Eve", "Ivo"], ["Oslo", "Lima", "Kiev"]
    rows = "{} B-PER\n{} O\nin O\n{} B-LOC\n"
    return [
        rows.format(draw.choice(people), draw.choice(["lives", "works"]), draw.choice(places)) for _ in range(count)
    ]


def folds_of(text, count, **options):
    return Folds(Job(Model(options), [source(text)], True), count).of_example


def test_each_fold_scores_as_a_model_of_the_others_does(tmp_path):
    examples = np.array(NAMES.read_text(encoding="utf-8").strip().split("\n\n"))
    options = {"format": "conll", "search_task": "sequencespan"}
    folds, expected = folds_of("\n\n".join(examples), 3, **options), []
    for fold in range(3):
        for name, taken in (("train.conll", folds != fold), ("test.conll", folds == fold)):
            (tmp_path / name).write_text("\n\n".join(examples[taken]) + "\n", encoding="utf-8")
        expected.append(Estimator().fit(tmp_path / "train.conll").evaluate(tmp_path / "test.conll")["f1"])
    found = Estimator(folds=3).fit(NAMES).cross_validation_
    assert found["folds"] == pytest.approx(expected)
    assert found["score"] == pytest.approx(np.mean(expected))


def test_labels_that_nothing_predicts_score_as_chance():
    draw = random.Random(0)
    lines = [f"{draw.choice('12')} | only{number}" for number in range(400)]
    model = Estimator(oaa=2, folds=4, passes=3, holdout_off=True).fit(lines)
    assert 40 < model.cross_validation_["score"] < 60
    assert model.score(lines) > 0.95


@pytest.mark.parametrize(("examples", "count"), [(2, 2), (7, 5), (23, 5), (1000, 3)])
def test_folds_are_even(examples, count):
    sizes = np.bincount(folds_of("1 | a\n" * examples, count), minlength=count)
    assert sizes.sum() == examples
    assert 0 < sizes.min() >= sizes.max() - 4


def test_a_text_stays_in_one_fold():
    text = '{"text": "Ann sings well. Bob runs fast. We go home.", "spans": [[0, 3, "PER"]]}\n'
    folds = folds_of(text * 6, 2, format="jsonl", search_task="sequencespan").reshape(6, 3)
    assert (folds == folds[:, :1]).all()


def test_the_report_starts_with_the_planted_mistake(tmp_path):
    rows = sentences(40)
    rows[7] = rows[7].replace("B-LOC", "B-PER")
    (path := tmp_path / "ner.conll").write_text("\n".join(rows))
    Estimator(folds=4, report=tmp_path / "doubts.txt").fit(path)
    first = (tmp_path / "doubts.txt").read_text().splitlines()[0]
    assert first.startswith(f"{path}:39: labelled B-PER, predicted B-LOC")
    assert first.endswith(f"in [ {rows[7].split()[-2]} ]")


def test_tuning_trains_the_best_setting_whatever_the_threads(monkeypatch):
    tuned = []
    for threads in (1, 3):
        monkeypatch.setattr(tuning, "cores", lambda threads=threads: threads)
        tuned.append(Estimator(tune=8, folds=2, crf_margin=3).fit(NAMES))
    found = tuned[0].cross_validation_
    assert found == tuned[1].cross_validation_
    assert len({str(one["options"]) for one in found["tried"]}) == 8
    assert found["score"] == max(one["score"] for one in found["tried"])
    assert not any("crf_margin" in one["options"] for one in found["tried"])
    plain = Estimator(crf_margin=3, **found["options"]).fit(NAMES)
    assert plain.predict_scores(NAMES) == tuned[0].predict_scores(NAMES)


def test_tuning_lowers_a_loss_and_keeps_pythons_labels():
    rows = np.random.default_rng(0).normal(size=(60, 3))
    found = Estimator(tune=5).fit(rows, rows @ [9, -9, 5]).cross_validation_
    assert found["score"] == min(one["score"] for one in found["tried"]) < found["tried"][0]["score"]
    classes = Estimator(oaa=True, tune=3).fit(iter([{"a": 1}, {"b": 1}] * 10), [10, 20] * 10)
    assert classes.predict([{"b": 1}]) == [20]


def test_a_cluster_gives_the_same_scores():
    pytest.importorskip("distributed")
    local, remote = (Estimator(tune=2, folds=2, workers=workers).fit(NAMES) for workers in (None, 1))
    assert local.cross_validation_ == remote.cross_validation_


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"folds": 99}, "99 folds need as many examples"),
        ({"report": "doubts.txt"}, "--report has no effect"),
        ({"folds": 2, "report": "doubts.txt", "structured": "svm"}, "by search or as a CRF"),
        ({"tune": 2, "dev": NAMES}, "leave out --dev"),
    ],
)
def test_what_cannot_be_cross_validated_is_refused(options, cause):
    with pytest.raises(OptionError, match=cause):
        Estimator(**options).fit(NAMES)


def test_a_bad_line_is_reported_once_at_its_own_place():
    text = "1 | a\n2 | b\n" * 5 + "7 | c\n"
    with pytest.raises(DataError, match="text:11"):
        jobs.train(Model({"oaa": 2, "folds": 2}), [source(text)])
    job = jobs.train(Model({"oaa": 2, "folds": 2, "skip_bad_lines": True}), [source(text)], warn=lambda line: None)
    assert job.skipped == 1
