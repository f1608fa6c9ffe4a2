"""Runs that could lose a file, what was learned, or the terminal."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from l2s_cli.native import Byte, Vector
from tests.conftest import ROOT

COMMAND, ENVIRONMENT = [sys.executable, "-m", "l2s_cli"], os.environ | {"PYTHONPATH": str(ROOT)}
TASK = """from l2s_cli import task

@task(hamming=True)
def mine(search, sentence):
    print("looping", flush=True)
    while True:
        pass
"""


@pytest.mark.parametrize(
    "options",
    [
        "mine.py -f mine.py",
        "mine.py:mine -p mine.py",
        "sequence --search_allowed_transitions pairs -f pairs",
        "sequence --format conll --word_list places=pairs -r pairs",
    ],
)
def test_an_output_never_replaces_a_task_or_a_list(l2s, tmp_path, options):
    (tmp_path / "mine.py").write_text(TASK)
    (tmp_path / "pairs").write_text("0:1\n")
    assert "also an input" in l2s(f"--search 2 --search_task {options}", stdin="1 | a\n", fails=True).stderr


def test_predictions_are_not_appended_to_the_data_being_read(tmp_path):
    (tmp_path / "data").write_text("1 | a\n")
    with (tmp_path / "data").open("a") as data:
        done = subprocess.run([*COMMAND, "data", "-p", "-"], cwd=tmp_path, env=ENVIRONMENT, stdout=data)
    assert (done.returncode, (tmp_path / "data").read_text()) == (1, "1 | a\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_the_predictions_is_named_and_loses_no_training(l2s):
    error = l2s("-p /dev/full -f model --quiet", stdin="1 | a\n", fails=True).stderr
    assert error == "l2s: /dev/full: No space left on device; what was learned is saved: resume with -i model.partial\n"


def test_a_signal_ends_a_task_that_loops_for_ever(tmp_path):
    (tmp_path / "mine.py").write_text(TASK)
    (tmp_path / "data").write_text("1 | a\n")
    line = [*COMMAND, "data", "--search", "2", "--search_task", "mine.py"]
    with subprocess.Popen(line, cwd=tmp_path, env=ENVIRONMENT, stderr=subprocess.PIPE) as process:
        try:
            assert b"looping\n" in process.stderr
            process.terminate()
            assert process.wait(300) == 128 + signal.SIGTERM
        finally:
            process.kill()


def test_a_vector_stops_growing_before_memory_is_full(monkeypatch):
    monkeypatch.setattr("l2s_cli.native.room.room", lambda: 300 << 20)
    vector = Vector(Byte)
    vector.assign(np.arange(3))
    vector.resize(200 << 20)
    assert vector.array()[:3].tolist() == [0, 1, 2]
    with pytest.raises(MemoryError):
        vector.resize(vector.capacity + 1)


def test_a_growing_vector_leaves_room_to_save_it(monkeypatch):
    monkeypatch.setattr("l2s_cli.native.room.room", lambda: 400 << 20)
    vector = Vector(Byte)
    with pytest.raises(MemoryError):  # noqa: PT012
        while True:
            vector.resize(len(vector) + (8 << 20))
    assert 150 << 20 < len(vector) < (400 << 20) / (1 + 4 / 3)
