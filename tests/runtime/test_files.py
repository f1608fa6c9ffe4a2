"""An output never erases the user's data."""

import gzip
from pathlib import Path

import pytest

from l2s_cli import Estimator, OptionError
from tests.peer import ours, refusal, stream, theirs, write


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(stream("real"))


@pytest.mark.parametrize("option", ["-f", "-p", "-r", "--readable_model", "--invert_hash", "--cache_file"])
@pytest.mark.parametrize("content", [b"1 |a x y\n", b"| x", gzip.compress(b"1 | x\n")])
def test_the_first_file_of_a_glob_is_kept(option, content):
    write(content, "january")
    assert "january" in refusal(f"train {option} january data")
    assert Path("january").read_bytes() == content


def test_columns_in_a_numbered_series_are_kept():
    for number in (1, 2):
        write("a X\nb Y\n", f"part-{number}.conll")
    assert "looks like data" in refusal("train --search_task sequence -p part-1.conll part-2.conll")


def test_a_model_replaces_models_and_empty_files_only():
    theirs("-d data -f vws")
    ours("train data -f ours")
    write(Path("ours").read_bytes()[:100], "damaged")
    write("", "empty")
    for name in ("vws", "ours", "damaged", "empty"):
        ours(f"train data -f {name}")
    write("my notes", "notes")
    write("my notes", "ours.1")
    assert "not a model" in refusal("train data -f notes")
    assert "not a model" in refusal("train data -f ours --passes 2 --save_per_pass")
    with pytest.raises(OptionError, match="not a model"):
        Estimator().fit("data").save("notes")
    assert Path("notes").read_text() == Path("ours.1").read_text() == "my notes"
    assert "is a model" in refusal("train data -p ours")


def test_a_run_replaces_its_own_earlier_outputs():
    write("1\ta\ta\tX\t_\tA=b|C=d\t0\troot\t_\t_\n\n", "in.conllu")
    write("a Y\n| X\n", "in.conll")
    for _ in range(2):
        ours("train data -p p -r r --readable_model m --invert_hash i -f f")
        ours("train in.conllu --search_task sequence -p out.conllu")
        ours("train in.conll --search_task sequence -p out.conll")
    assert Path("out.conllu").read_text().startswith("1\ta")


def test_answers_replace_earlier_answers_but_not_labelled_texts():
    labelled = '{"text": "in Oslo", "spans": [[3, 7, "LOC"]]}\n' * 4
    for name in ("first.jsonl", "second.jsonl"):
        write(labelled, name)
    ours("train first.jsonl -f model")
    assert "looks like data" in refusal("predict -i model first.jsonl -p second.jsonl")
    assert Path("second.jsonl").read_text() == labelled
    for _ in range(2):
        ours("predict -i model first.jsonl -p answers.jsonl")


@pytest.mark.parametrize(
    "labelled",
    [
        '{"text": "none", "label": []}\n{"text": "in Oslo", "label": [[3, 7, "LOC"]]}\n',
        '{"text": "in Oslo", "spans": [{"start": 3, "end": 7, "label": "LOC"}], "answer": "accept"}\n',
        '{"text": "in Oslo%s", "entities": [[3, 7, "LOC"]]}\n' % (" and so on" * 1000),
        '{"tokens": ["in", "Oslo"], "ner_tags": ["O", "B-LOC"]}\n',
        '[\n {"data": {"text": "in Oslo"},\n  "annotations": [{"result": '
        '[{"value": {"start": 3, "end": 7, "labels": ["LOC"]}}]}]}\n]',
    ],
    ids=["doccano", "prodigy", "long", "tokens", "label studio"],
)
def test_labelled_texts_are_kept_in_every_layout(labelled):
    write(labelled, "gold.json")
    assert "looks like data" in refusal("train data -p gold.json")
    assert Path("gold.json").read_text() == labelled
    ours("train gold.json -f model")
    for _ in range(2):  # The answers keep the input's labels, and are still answers.
        ours("predict -i model gold.json -p answers.jsonl")
