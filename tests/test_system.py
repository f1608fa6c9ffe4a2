import os
import re
import subprocess
import sys
import tomllib

import pytest

from l2s_cli import system
from l2s_cli.native import cache
from tests.conftest import ROOT
from tests.support import DATA

WITHOUT_UNIX = """
import os, select, signal, sys

for name in ("fcntl", "resource", "pwd", "grp", "termios"):
    sys.modules[name] = None
missing = {
    os: "fork register_at_fork setsid sysconf sched_getaffinity sched_yield getuid geteuid fchmod fchown chown pread "
    "posix_fadvise mkfifo O_TMPFILE O_NOFOLLOW O_NONBLOCK O_DIRECTORY",
    select: "poll epoll",
    signal: "SIGPIPE SIGHUP SIGUSR1 SIGALRM SIGCHLD SIGKILL pthread_sigmask pthread_kill",
}
for module, names in missing.items():
    for name in names.split():
        vars(module).pop(name, None)
"""
COMMAND = "from l2s_cli.cli import main; main()"


def python(program, *arguments, **keywords):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "L2S_CACHE_DIR": str(cache.folder())}
    return subprocess.run(command, capture_output=True, env=environment, **keywords)


def test_the_command_trains_and_predicts_alike_without_the_calls_that_only_unix_has(tmp_path):
    results = []
    for name, program in [("with", COMMAND), ("without", WITHOUT_UNIX + COMMAND)]:
        options = ["--oaa", 4, "--passes", 2, "-f", tmp_path / name]
        trained = python(program, "train", *options, input=(DATA / "topics.train.vw").read_bytes())
        assert trained.returncode == 0, trained.stderr
        predicted = python(program, "predict", "-i", tmp_path / name, DATA / "topics.test.vw")
        assert predicted.returncode == 0, predicted.stderr
        results.append(predicted.stdout)
    assert results[0] == results[1] != b""


def test_python_trains_without_them():
    program = "from l2s_cli import Estimator; print(*Estimator(oaa=2).fit(['1 | a', '2 | b']).predict(['| b', '| a']))"
    done = python(WITHOUT_UNIX + program)
    assert done.stdout == b"2 1\n", done.stderr


def test_ctrl_c_during_the_imports_gives_one_line():
    program = """
import signal, sys
sys.addaudithook(lambda event, given: event == "import" and given[0] == {!r} and signal.raise_signal(signal.SIGINT))
"""
    for module in ("click", "numpy"):
        done = python(program.format(module) + COMMAND, "train", DATA / "sentiment.train.vw")
        assert (done.returncode, done.stderr.strip()) == (130, b"l2s: interrupted")


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 16),
        ({"cpu.max": "max 100000\n"}, 16),
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "6400000 100000\n"}, 16),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 16),
        ({"cpu/cpu.cfs_quota_us": "20000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
    ],
)
def test_a_containers_quota_limits_the_cores(files, cores, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(system, "_CGROUP", str(tmp_path))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    assert system.cores.__wrapped__() == cores


def test_ci_runs_the_oldest_and_the_newest_python_that_the_package_admits():
    oldest, newest = re.search(r"OLDEST=3\.(\d+) NEWEST=3\.(\d+)", (ROOT / ".ci/run").read_text()).groups()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["requires-python"] == f">=3.{oldest},<3.{int(newest) + 1}"
