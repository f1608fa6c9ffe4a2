"""A file trains as well as its shuffled copy."""

import gzip
import random
from pathlib import Path

import pytest

from l2s_cli import Estimator
from tests.peer import assert_same_as_vw, ours, write


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(count, classes, seed):
    """Most words are common to all classes, so a learner that has last seen one class answers it for all."""
    draws = random.Random(seed)
    for _ in range(count):
        label = draws.randint(1, classes)
        words = [f"w{draws.randrange(30)}" for _ in range(20)] + [f"c{label}_{draws.randrange(40)}" for _ in range(2)]
        yield label, " ".join(words)


LABELS = {
    "--oaa 4": str,
    "--oaa": "class{}".format,
    "--oaa 4 --passes 3": str,
    "--csoaa 4": lambda label: " ".join(f"{one}:{int(one != label)}" for one in range(1, 5)),
    "--binary --loss_function logistic": lambda label: "1" if label > 2 else "-1",
    "--binary": lambda label: "1" if label > 2 else "0",
}


def text(some, spell=str):
    return "".join(f"{spell(label)} | {words}\n" for label, words in some)


def held_out_loss(training, options, spell=str):
    write(text(rows(400, 4, seed=1), spell), "test")
    stderr = ours(f"train {training} {options} -f model").stderr
    return ours("-t -i model -d test").loss, stderr


@pytest.mark.parametrize("options", LABELS)
def test_a_file_grouped_by_class_trains_as_its_shuffled_copy(options):
    some, spell = list(rows(2000, 4, seed=0)), LABELS[options]
    write(text(some, spell), "shuffled")
    write(text(sorted(some), spell), "sorted")
    wanted, said = held_out_loss("shuffled", options, spell)
    assert "grouped" not in said
    loss, said = held_out_loss("sorted", options, spell)
    assert loss < wanted + 0.03
    assert "grouped by label" in said
    assert held_out_loss("sorted --keep_order", options, spell)[0] > wanted + 0.1


@pytest.mark.parametrize("shape", ["appended", "halves", "runs", "compressed", "files", "resumed", "cached"])
def test_other_ways_of_grouping(shape):
    some = list(rows(2400, 4, seed=0))
    write(text(some))
    wanted, training = held_out_loss("data", "--oaa 4")[0], "data"
    by_shape = {
        "appended": sorted(some, key=lambda row: row[0] == 4),
        "halves": sorted(some, key=lambda row: row[0] > 2),
        "runs": [row for at in range(0, 2400, 200) for row in sorted(some[at : at + 200])],
    }
    write(text(by_shape.get(shape, sorted(some))))
    if shape == "compressed":
        write(gzip.compress(Path("data").read_bytes()))
    if shape == "files":
        for label in range(1, 5):
            write(text(row for row in some if row[0] == label), f"{label}.vw")
        training = "1.vw 2.vw 3.vw 4.vw"
    if shape == "resumed":
        write(text(some[:10]), "first")
        ours("train first --oaa 4 -f start")
        training = "data -i start"
    if shape == "cached":
        training = "data --cache_file cache"
    loss, said = held_out_loss(training, "--oaa 4")
    assert "grouped by label" in said
    assert loss < wanted + 0.03


def test_each_example_is_predicted_and_counted_once():
    write(text(sorted(rows(500, 4, seed=0))) + "1,5 | bad\n")
    done = ours("train data --oaa 4 -p - --skip_bad_lines")
    assert len(done.stdout.splitlines()) == 500
    assert "number of examples = 500\n" in done.stderr
    assert "bad examples skipped = 1\n" in done.stderr
    assert done.loss > 0.05  # Not the flattering loss of the sorted pass.


def test_a_pipe_gets_a_message_unless_its_data_is_kept_for_later_passes(l2s):
    grouped = text(sorted(rows(500, 4, seed=0)))
    assert "grouped by label, which spoils" in l2s("train --oaa 4 --quiet", stdin=grouped).stderr
    assert "starts again" in l2s("train --oaa 4 --passes 2", stdin=grouped).stderr


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_from_python(method):
    (y, X), (truth, test) = zip(*sorted(rows(2000, 4, seed=0))), zip(*rows(400, 4, seed=1))
    fitted = getattr(Estimator(oaa=4), method)([words.split() for words in X], y)
    assert fitted.score([words.split() for words in test], truth) > 0.95


@pytest.mark.parametrize(
    ("options", "said"),
    [("", "so they are shuffled"), ("--named_labels O,K1,K2,K3,K4 --search_beam 1 --passes 1", "starts again")],
)
def test_a_tagger_on_sentences_grouped_by_kind(options, said):
    some = sorted(rows(1000, 4, seed=0))
    write("".join(f"start O\n{words.split()[-1]} K{label}\n\n" for label, words in some), "data.conll")
    assert said in ours(f"train data.conll --search_task sequence {options} -f m").stderr
    assert ours("-t -i m -d data.conll").loss < 0.05


@pytest.mark.parametrize(("classes", "period"), [(10, 10), (5, 10), (20, 10), (3, 3)])
def test_classes_in_rotation_are_all_learned(classes, period):
    write("".join(f"{at % classes + 1} | f{at % classes}\n" for at in range(600)))
    ours(f"train data --oaa {classes} --passes 4 --holdout_period {period} -f model")
    assert ours("-t -i model -d data").loss == 0


@pytest.mark.parametrize("seed", range(3))
def test_ordinary_order_keeps_vws_numbers(seed):
    assert_same_as_vw(text(rows(300, 4, seed)), "--oaa 4")


def test_a_long_file_is_judged_by_a_sample():
    write("1 | a\n" * 300_000 + "-1 | b\n" * 3000)
    assert "grouped by label" in ours("train data").stderr
