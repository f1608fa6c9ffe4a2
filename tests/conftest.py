import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Between them, these touch the compiler, the readers, the learners, the model file and the installed package.
QUICK = (
    "native/test_cache.py",
    "native/test_entries.py",
    "native/test_structs.py",
    "formats/test_source.py",
    "runtime/test_passes.py",
    "search/test_interface.py",
    "tests/test_install.py",
    "tests/test_saved_models.py",
    "tests/test_system.py",
)


def _is_quick(path):
    return any(path.match(pattern) for pattern in QUICK)


def pytest_ignore_collect(collection_path, config):
    """`-m quick` does not even import the other tests, since their peers may not be installed."""
    if config.option.markexpr == "quick" and collection_path.is_file() and not _is_quick(collection_path):
        return True
    return None


def pytest_itemcollected(item):
    if _is_quick(item.path):
        item.add_marker("quick")


@pytest.fixture(autouse=True)
def _usual_signals():
    """A shell starts background jobs with Ctrl-C ignored, and a command run in this process leaves its handlers."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.set_wakeup_fd(-1)


def _run(module, arguments, stdin, cwd, env):
    return subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": str(ROOT)} | (env or {}),
        timeout=900,
    )


@pytest.fixture
def l2s(tmp_path):
    """Run the command in the test's folder. `l2s("train a.vw", path)`: the first argument is split at spaces.

    It must succeed, unless `fails=True`: then it must fail with one line and no traceback.
    """

    def run(line, *more, stdin=b"", fails=False, env=None):
        done = _run("l2s_cli", [*line.split(), *more], stdin, tmp_path, env)
        done.stdout = done.stdout.decode(errors="surrogateescape")
        lines = done.stderr.decode(errors="replace").splitlines(keepends=True)
        done.stderr = "".join(line for line in lines if not line.startswith("l2s: compiling"))
        assert done.returncode > 0 if fails else done.returncode == 0, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def vw(tmp_path):
    """Run VW's wheel in the test's folder."""

    def run(line, *more):
        done = _run("vowpalwabbit", [*line.split(), *more], b"", tmp_path, None)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
        assert done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder that holds `corpora/` and `vw-cases/`."""
    if not os.environ.get("L2S_SHARED"):
        pytest.skip("L2S_SHARED does not name the folder of corpora and VW's cases")
    return Path(os.environ["L2S_SHARED"])


@pytest.fixture(scope="session")
def vw_cases(shared):
    if not (shared / "vw-cases").is_dir():
        pytest.skip("the folder that L2S_SHARED names has no vw-cases")
    return shared / "vw-cases"
