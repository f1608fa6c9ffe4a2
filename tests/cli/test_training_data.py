"""What training makes of data in another format than it expects, and of texts with no spans."""

from pathlib import Path

import pytest

from l2s_cli import Estimator
from tests.peer import ours, refusal, write
from tests.support import DATA


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write('{"text": "in Oslo now", "spans": [[3, 7, "LOC"]]}\n' * 8, "names.jsonl")
    write("in O\nOslo B-LOC\nnow O\n\n" * 8, "names.conll")


@pytest.mark.parametrize(("data", "dev"), [("names.jsonl", "names.conll"), ("names.conll", "names.jsonl")])
def test_columns_and_json_serve_as_each_others_dev_set(data, dev):
    ours(f"train {data} --dev {dev} -f model")
    assert Estimator.load("model").evaluate(dev)["f1"] == 100
    ours(f"train {dev} -i model --dev {dev}")


def test_a_dev_set_that_cannot_be_read_is_refused_before_training():
    write("1 | a\n", "dev.vw")
    assert "--dev dev.vw is named as vw" in refusal("train names.conll --dev dev.vw -f model")
    assert not list(Path().glob("model*"))


@pytest.mark.parametrize("options", ["", "--search_task sequence"])
def test_texts_with_no_span_teach_nothing(options):
    write('{"text": "in Oslo", "label": [], "places": [[3, 7, "LOC"]]}\n', "empty.jsonl")
    assert "no text has a span" in refusal(f"train empty.jsonl {options}")
    ours(f"train empty.jsonl {options} --label_column places")


def test_json_under_another_name_is_told_from_vw_text():
    Path("names.jsonl").rename("names.txt")
    assert "--format jsonl" in refusal("train names.txt")


def test_trace_asks_for_one_of_a_treebank_s_tasks():
    write((DATA / "parsing.train.conllu").read_text(), "trees.conllu")
    ours("train trees.conllu -f model")
    for options in ("", "-i model"):
        assert "trace shows one task" in refusal(f"trace trees.conllu {options}")
