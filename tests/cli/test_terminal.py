"""A run outlives its terminal, and the data cannot steer that terminal."""

import os
import signal
import subprocess

import pytest

from tests.cli.test_losses import COMMAND, ENVIRONMENT

RED = "\x1b[31m"


def test_training_goes_on_without_its_stderr(l2s, tmp_path):
    (tmp_path / "data").write_text("1 | a\n2 | b\n" * 500 + "bad | c\n")
    reader, writer = os.pipe()
    os.close(reader)
    line = [*COMMAND, "data", "--oaa", "2", "-P", "1", "--skip_bad_lines", "-f", "model"]
    done = subprocess.run(line, cwd=tmp_path, env=ENVIRONMENT, stderr=writer)
    os.close(writer)
    assert done.returncode == 0
    assert l2s("predict -i model", stdin="| b\n").stdout == "2\n"


def test_a_closed_terminal_saves_what_was_learned(l2s, tmp_path):
    line = [*COMMAND, "train", "--oaa", "2", "-f", "model", "-p", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    heed_hangup = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(line, cwd=tmp_path, env=ENVIRONMENT, preexec_fn=heed_hangup, **pipes) as process:
        process.stdin.write(b"1 | a\n2 | b\n" * 5)
        process.stdin.flush()
        process.stdout.readline()
        process.stderr.close()
        process.send_signal(signal.SIGHUP)
        assert process.wait(300) == 128 + signal.SIGHUP
    assert l2s("predict -i model.partial", stdin="| b\n").stdout == "2\n"


@pytest.mark.parametrize(
    ("learner", "text"),
    [
        ("--oaa", f"{RED}x | {RED}a\ny | b\n"),
        ("--search_task sequence --format conll", f"{RED}a {RED}X\nb Y\n"),
        ("--search_task sequencespan --format conll", f"{RED}a B-{RED}X\nb O\n"),
    ],
    ids=["oaa", "sequence", "sequencespan"],
)
def test_escape_codes_in_labels_and_words_are_shown_as_text(l2s, tmp_path, learner, text):
    (tmp_path / "data").write_text(text)
    names = " data" if learner == "--oaa" else ""
    for line in (f"train data -f model -P 1 --dev data {learner}", "eval -i model data -P 1", f"inspect model{names}"):
        done = l2s(line)
        assert "\x1b" not in done.stdout + done.stderr
        assert "\\x1b[31m" in done.stdout + done.stderr


def test_escape_codes_in_a_message_are_shown_as_text(l2s):
    assert "\\x1b[31m" in l2s("train", f"{RED}missing", fails=True).stderr
