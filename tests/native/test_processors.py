"""The compiler must not change a result to suit the processor: a cluster's workers may each have another."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT

WITH_NO_EXTENSIONS = """
import llvmlite.binding as llvm
from l2s_cli import system

def unknown():
    raise RuntimeError("failed to get host cpu features")

system.processor_flags, llvm.get_host_cpu_features = frozenset, unknown

import runpy
runpy.run_module("l2s_cli", run_name="__main__")
"""


@pytest.mark.parametrize("line", ["sentiment", "topics --oaa 4", "topics --oaa 20"])
def test_code_for_the_plainest_processor_trains_the_same_model(l2s, tmp_path, line):
    data, *options = line.split()
    job = [str(ROOT / f"data/{data}.train.vw"), *options, "-q", "::", "--quiet", "-f"]
    l2s("train", *job, "here")
    command = [sys.executable, "-c", WITH_NO_EXTENSIONS, "train", *job, "plain"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
    assert (tmp_path / "plain").read_bytes() == (tmp_path / "here").read_bytes()
