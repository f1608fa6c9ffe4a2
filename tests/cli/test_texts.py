"""The command on texts. The only server is one that a test starts, on loopback."""

import json
import os
import re
import subprocess
import sys

import pytest

from l2s_cli import Estimator
from tests.cli.serving.test_daemon import Server
from tests.conftest import ROOT

GUIDE = (ROOT / "docs/extraction.md").read_text(encoding="utf-8")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").symlink_to(ROOT / "data")
    Estimator().fit(ROOT / "data/notes.train.jsonl").save(tmp_path / "notes.model")
    return tmp_path


def test_the_guide_s_commands_run(l2s, folder):
    for piped, command in re.findall(
        r"^(?:cat (\S+) \| )?l2s (.+)", "\n".join(re.findall(r"```sh(.*?)```", GUIDE, re.S)), re.M
    ):
        done = l2s(command, stdin=(folder / piped).read_bytes() if piped else b"")
        if command.startswith("predict") and "-p" not in command.split():
            assert "Kyoto" in [span["text"] for span in json.loads(done.stdout.splitlines()[0])["spans"]]
    certainties = [
        text.certainty for text in Estimator.load(folder / "notes.model").annotate(folder / "data/notes.txt")
    ]
    listed = [json.loads(line)["certainty"] for line in (folder / "next.jsonl").read_text().splitlines()]
    assert listed == sorted(certainties)[:2]


def test_the_guide_s_python_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", GUIDE, re.S)[1], {})


def converse(send, receive):
    """Each answer must come before the next line is sent."""
    for line, expected in [
        ("", []),
        ("Tom Becker left.", ["Tom Becker"]),
        ('{"id": 1, "text": "It rained\\nin Dublin."}', ["Dublin"]),
        ("Tom Becker left. " * 300, ["Tom Becker"] * 300),
        ("[ok]", []),
    ]:
        send.write(f"{line}\n".encode())
        send.flush()
        assert [span["text"] for span in json.loads(receive.readline())["spans"]] == expected


def test_a_pipe_answers_a_line_at_a_time(folder):
    command, root = [sys.executable, "-m", "l2s_cli", "predict", "-i", "notes.model"], {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as run:
        converse(run.stdin, run.stdout)
    assert run.returncode == 0


def test_a_daemon_answers_a_line_at_a_time_and_outlives_a_bad_one(folder):
    server = Server(folder, "predict -i notes.model --daemon --quiet")
    try:
        with server.connect() as client:
            converse(client.makefile("wb"), client.makefile("rb"))
        before, error, after = server.ask('Oslo\n{"text": 3}\nRome\n').splitlines()
    finally:
        server.stop()
    assert (json.loads(before)["text"], json.loads(after)["text"]) == ("Oslo", "Rome")
    assert error.startswith("error: <client>:2:")
