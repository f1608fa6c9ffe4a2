"""The command among other processes: pipes, signals, terminals, and files that must not be lost."""

import os
import pty
import signal
import subprocess
import sys
import termios

import pytest

from tests.conftest import ROOT
from tests.support import DATA

TAGGING = (DATA / "tagging.train.vw").read_text()
TAGGER = "--search 9 --search_task sequence"
COMMAND = [sys.executable, "-m", "l2s_cli"]


@pytest.fixture
def spawn(tmp_path):
    started = []

    def spawn(line, **streams):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        started.append(subprocess.Popen([*COMMAND, *line.split()], cwd=tmp_path, env=environment, text=True, **streams))
        return started[-1]

    yield spawn
    for process in started:
        process.kill()
        process.wait()


def test_the_main_job(l2s):
    l2s(f"train {TAGGER} -b 24 --passes 5 --holdout_off -f pos.model", DATA / "tagging.train.vw")
    lines = [line.split(" ", 1) for line in (DATA / "tagging.test.vw").read_text().splitlines()]
    tags = l2s("predict -i pos.model", stdin="\n".join("".join(line[1:]) for line in lines)).stdout.split()
    gold = [line[0] for line in lines if line[0]]
    assert sum(one == other for one, other in zip(tags, gold, strict=True)) > 0.85 * len(gold)


def test_an_open_pipe_is_answered_example_by_example(l2s, spawn):
    l2s(f"{TAGGER} -f model", stdin=TAGGING)
    process = spawn("predict -i model --quiet")
    for sentence in TAGGING.split("\n\n")[:3]:
        process.stdin.write(sentence + "\n\n")
        process.stdin.flush()
        assert process.stdout.readline() == l2s("predict -i model", stdin=sentence).stdout


def test_a_closed_reader_ends_the_run_quietly(spawn, tmp_path):
    (tmp_path / "data").write_text("1 | a\n" * 500_000)
    process = spawn("data -p - --quiet")
    assert process.stdout.readline() == "0\n"
    process.stdout.close()
    assert [line for line in process.stderr if "compiling" not in line] == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("busy", [False, True])
def test_a_signal_saves_beside_the_model_and_says_how_to_resume(l2s, spawn, tmp_path, number, busy):
    l2s("-f model", stdin="1 | a\n")
    earlier = (tmp_path / "model").read_bytes()
    process = spawn(f"{TAGGER} -f model --passes 1000000 --holdout_off")
    process.stdin.write(TAGGING + "\n")
    process.stdin.close() if busy else process.stdin.flush()
    while "[" not in process.stderr.readline():
        assert process.poll() is None
    process.send_signal(number)
    assert "resume with -i model.partial" in process.stderr.read()
    assert process.wait() == 128 + number
    assert (tmp_path / "model").read_bytes() == earlier
    l2s("-i model.partial", stdin=TAGGING)


def test_a_bad_line_loses_nothing(l2s, tmp_path):
    l2s("-f model", stdin="1 | a\n")
    earlier = (tmp_path / "model").read_bytes()
    (tmp_path / "data").write_text("1 | a\n1 | a\n1,5 | a\n1 | b\n")
    (error,) = l2s("data -f model --quiet", fails=True).stderr.splitlines()
    assert error.startswith("l2s: data:3: '1,5' has a decimal comma")
    assert (tmp_path / "model").read_bytes() == earlier
    l2s("-f good", stdin="1 | a\n1 | a\n")
    assert l2s("predict -i model.partial", stdin="| a").stdout == l2s("predict -i good", stdin="| a").stdout


def test_bad_lines_can_be_skipped_and_are_counted(l2s):
    skipping = l2s("--skip_bad_lines -p - --quiet", stdin="title\n1 | a\nnan | a\n1 | a\n")
    assert skipping.stdout == l2s("-p -", stdin="1 | a\n1 | a\n").stdout
    assert "<stdin>:3" in skipping.stderr
    assert "skipped = 2" in skipping.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-p data", "also an input"),
        ("-f ./link", "also an input"),
        ("-p out -r out", "also the output"),
        ("-i model -p model", "is a model"),
        ("-f missing/model", "does not exist"),
        ("-p missing/out", "does not exist"),
        ("-f .", "cannot be written"),
        ("absent", "No such file"),
        ("-b 33", "from 1 to 32"),
        ("-i model -b 20", "cannot change"),
        ("--quantile_tau 0.1", "no effect"),
        ("--search_beam 2", "no effect"),
    ],
)
def test_a_wrong_command_is_refused_before_anything_is_touched(l2s, tmp_path, options, cause):
    (tmp_path / "data").write_text("1 | a\n")
    (tmp_path / "link").symlink_to("data")
    l2s("data -f model")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    (error,) = l2s(f"data {options}", fails=True).stderr.splitlines()
    assert cause in error
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_predicting_never_strips_the_model_that_it_saves(l2s, tmp_path):
    l2s(f"{TAGGER} -f model", stdin=TAGGING)
    before = (tmp_path / "model").read_bytes()
    l2s("-t -i model -f model", stdin=TAGGING)
    assert (tmp_path / "model").read_bytes() == before


def test_predictions_to_dev_stdout_append_to_a_log(spawn, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        spawn("-p /dev/stdout", stdout=log).communicate("1 | a\n")
    assert (tmp_path / "log").read_text() == "earlier\n0\n"


def test_a_terminal_gets_a_progress_bar_with_an_estimate(spawn):
    terminal, its_end = pty.openpty()
    termios.tcsetwinsize(its_end, (24, 100))
    process = spawn(f"{DATA / 'tagging.train.vw'} {TAGGER} --passes 1000000 --holdout_off", stderr=its_end)
    os.close(its_end)
    shown = b""
    while b"left]" not in shown:
        shown += os.read(terminal, 4096)
    assert process.poll() is None
    assert b"examples" in shown


def test_the_help_is_grouped_and_has_examples(l2s):
    assert all(part in l2s("train --help").stdout for part in ("l2s train pos.vw", "\nFiles:", "\nSearch:"))
