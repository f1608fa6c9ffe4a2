import signal
import subprocess
import sys

from l2s_cli.runtime.model_file import encode
from tests.conftest import ROOT

KILLED_WHILE_SAVING = """
import os, signal, sys
from l2s_cli.runtime import model_file

os.fsync = lambda _: signal.raise_signal(signal.SIGKILL)
model_file.write(sys.argv[1], {"options": {}})
"""


def test_a_kill_while_saving_leaves_the_earlier_model_whole(tmp_path):
    (tmp_path / "model").write_bytes(earlier := encode({"stages": []}))
    done = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, tmp_path / "model"], cwd=ROOT)
    assert (done.returncode, (tmp_path / "model").read_bytes()) == (-signal.SIGKILL, earlier)
