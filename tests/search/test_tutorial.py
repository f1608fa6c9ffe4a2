import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_tutorial_runs_as_written(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    (tmp_path / "data").symlink_to(ROOT / "data")
    for name, code in re.findall(r"as `(\w+\.py)`:\s+```python\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code)
    commands = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    done = subprocess.run(
        ["sh", "-ec", f'l2s() {{ "$PYTHON" -m l2s_cli "$@"; }}\n{commands}'],
        cwd=tmp_path,
        env=os.environ | {"PYTHON": sys.executable, "PYTHONPATH": str(ROOT)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "interpreter" not in done.stderr
    assert re.search(r"```text\n(.*?)```", page, re.DOTALL)[1] in done.stdout
    assert re.search(r"exact\D+100", done.stdout)
    assert "# rank = 3" in done.stdout
