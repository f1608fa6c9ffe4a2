"""The commands of VW's own test suite.

Flat learners must report VW's loss. Search has a learner of its own, so it must learn the data as well as VW does.
"""

import gzip
import json
import os
import re
from pathlib import Path

import pytest

from tests.peer import command, ours, theirs

REFUSED = {
    639: "'1' is not one of the classes",  # VW turns a class that --named_labels lacks into 0.
    647: "'1' is not one of the classes",  # The same.
}
OTHER_LOSS = {725: "VW takes the label 0 under logistic loss for a probability of one half, not the negative class"}
FORBIDDEN = {715: 2}  # So many gold transitions are not allowed, which VW ignores.
PASSES = 60

_LIST = Path(os.environ.get("L2S_SHARED", ""), "vw-cases/cases.json")
CASES = {case["id"]: case for case in json.loads(_LIST.read_text())} if _LIST.exists() else {}
SEARCH = [number for number, case in CASES.items() if "--search_task" in case["args"]]


@pytest.fixture(autouse=True)
def _in_a_copy(vw_cases, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("models").mkdir()
    Path("train-sets").symlink_to(vw_cases / "train-sets")


@pytest.mark.parametrize("number", [number for number in CASES if number not in SEARCH] or [None])
def test_the_loss_is_vws(number):
    case = CASES[number]
    for earlier in case["after"]:
        ours(CASES[earlier]["args"])
    if number in REFUSED:
        done = command(case["args"])
        assert done.status == 1
        assert REFUSED[number] in done.stderr
    else:
        same = ours(case["args"]).loss == pytest.approx(case["vw_average_loss"], rel=0.01, abs=1e-6)
        assert same == (number not in OTHER_LOSS)


def data_of(line):
    return re.search(r"-d (\S+)", line)[1]


def gold_labels(path):
    text = gzip.decompress(Path(path).read_bytes()).decode() if path.endswith(".gz") else Path(path).read_text()
    return [[row.split()[0] for row in sentence.splitlines()] for sentence in re.split(r"\n\s*\n", text.strip())]


@pytest.mark.parametrize("number", [n for n in SEARCH if "--search_task sequence" in CASES[n]["args"]] or [None])
def test_a_taggers_loss_counts_its_wrong_tags(number):
    line = CASES[number]["args"]
    loss, gold = ours(line, "-p", "tags").loss, gold_labels(data_of(line))
    predicted = [row.split() for row in Path("tags").read_text().splitlines()]
    every_pass = gold * (len(predicted) // len(gold))
    wrong = sum(a != b for tags in zip(predicted, every_pass, strict=True) for a, b in zip(*tags, strict=True))
    assert loss == pytest.approx(wrong / len(predicted), abs=1e-5)


@pytest.mark.parametrize("number", SEARCH or [None])
def test_search_learns_the_data_as_well_as_vw(number):
    line = re.sub(r"--passes \d+|-f \S+|(?<!\S)-[kc] |--holdout_off", "", CASES[number]["args"])
    training, testing = f"{line} --passes {PASSES} -k -c --holdout_off", f"-t -d {data_of(line)}"
    ours(f"{training} -f ours.model")
    theirs(f"{training} --cache_file vw.cache -f vw.model".replace(" -c ", " "))
    forgotten = re.findall(r"--search_span_bilou|--constraints|--(?:entity|relation|relation_none)_cost \S+", line)
    reached = theirs(f"{testing} -i vw.model {' '.join(forgotten)}")
    assert ours(f"{testing} -i ours.model").loss <= reached + FORBIDDEN.get(number, 0) + 1e-6
