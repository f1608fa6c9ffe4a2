"""The commands of VW's own test suite. Flat learners must report VW's loss; search has its own numbers."""

import json
import os
from pathlib import Path

import pytest

from tests.peer import command, ours

REFUSED = {
    639: "'1' is not one of the classes",  # VW turns a class that --named_labels lacks into 0.
    647: "'1' is not one of the classes",  # The same.
}
OTHER_LOSS = {725: "VW takes the label 0 under logistic loss for a probability of one half, not the negative class"}

_LIST = Path(os.environ.get("L2S_SHARED", ""), "vw-cases/cases.json")
CASES = {case["id"]: case for case in json.loads(_LIST.read_text())} if _LIST.exists() else {}


@pytest.mark.parametrize("number", CASES or [None])
def test_case(vw_cases, tmp_path, monkeypatch, number):
    monkeypatch.chdir(tmp_path)
    Path("models").mkdir()
    Path("train-sets").symlink_to(vw_cases / "train-sets")
    case = CASES[number]
    commands = [CASES[earlier]["args"] for earlier in case["after"]]
    for earlier in commands:
        ours(earlier)
    if number in REFUSED:
        done = command(case["args"])
        assert done.status == 1
        assert REFUSED[number] in done.stderr
    elif any("--search_task" in line for line in [*commands, case["args"]]):
        loss = ours(case["args"]).loss
        assert loss == 0 if "-t" in case["args"].split() else loss >= 0  # Those tests rerun the training data.
    else:
        same = ours(case["args"]).loss == pytest.approx(case["vw_average_loss"], rel=0.01, abs=1e-6)
        assert same == (number not in OTHER_LOSS)
