import os
import subprocess
import sys
import time

import pytest

from tests.conftest import ROOT

PROGRAM = """
import sys
from l2s_cli.native import entry, kernel

STEP = {step}

@kernel
def helper(number):
    return number {operator} STEP

@entry
def compute(number: int) -> int:
    return helper(number)

print(compute(10), "numba" in sys.modules)
"""


@pytest.fixture
def start(tmp_path):
    def start(step=2, operator="+", cache="cache"):
        environment = os.environ | {"L2S_CACHE_DIR": str(tmp_path / cache), "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-c", PROGRAM.format(step=step, operator=operator)]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    return start


def finish(process):
    out, errors = process.communicate()
    assert process.returncode == 0, errors
    return out.strip(), "compiling" in errors


def test_two_first_runs_at_once_compile_once_and_leave_a_cache_that_needs_no_numba(start, tmp_path):
    assert sorted(finish(process)[0] for process in [start(), start()]) == ["12 False", "12 True"]
    assert len(list((tmp_path / "cache").glob("*.o"))) == 1
    assert finish(start()) == ("12 False", False)


def test_an_edited_helper_or_constant_is_compiled_again(start):
    assert finish(start()) == ("12 True", True)
    assert finish(start(operator="*")) == ("20 True", True)
    assert finish(start(step=3)) == ("13 True", True)


def test_a_damaged_cache_is_mended(start, tmp_path):
    finish(start())
    (stored,) = (tmp_path / "cache").glob("*.o")
    stored.write_bytes(stored.read_bytes()[:-100])
    assert finish(start()) == ("12 True", True)
    assert finish(start()) == ("12 False", False)


def test_a_cache_that_cannot_be_written_costs_only_time(start, tmp_path):
    (tmp_path / "file").touch()
    out, errors = start(cache="file/cache").communicate()
    assert out == "12 True\n"
    assert "cannot be written" in errors
    assert "later runs" not in errors


def test_compiling_deletes_only_our_own_objects_that_have_long_been_unused(start, tmp_path):
    finish(start(step=1))
    (used,) = (tmp_path / "cache").glob("*.o")
    unused, foreign = used.with_name(f"l2s_{'0' * 32}.o"), used.with_name("l2s_notes.o")
    for path in (used, unused, foreign):
        path.touch()
        os.utime(path, (time.time() - 40 * 24 * 3600,) * 2)
    finish(start(step=1))
    finish(start(step=2))
    assert [used.exists(), unused.exists(), foreign.exists()] == [True, False, True]


@pytest.mark.parametrize("job", ["--oaa 4 data/topics.train.vw", "--search_task sequence data/tagging.train.vw"])
def test_a_warm_job_does_not_import_numba(l2s, job):
    *options, data = job.split()
    for _ in range(2):
        imports = l2s("-f model --quiet", *options, ROOT / data, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert " numpy" in imports
    assert " numba" not in imports
