import os
import re
import subprocess
import sys
from pathlib import Path

from l2s_cli.runtime.find_task import find_task
from l2s_cli.sdk.testing import check_oracle

ROOT = Path(__file__).parents[2]


def run_page(page, tmp_path):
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
    return done.stdout


def test_the_tutorial_runs_as_written(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    printed = run_page(page, tmp_path)
    assert re.search(r"```text\n(.*?)```", page, re.DOTALL)[1] in printed
    assert re.search(r"exact\D+100", printed)
    assert "# rank = 3" in printed
    script = re.search(r"need no reader:\s+```python\n(.*?)```", page, re.DOTALL)[1]
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)


def test_the_manual_s_parser_learns_and_has_an_exact_oracle(tmp_path):
    printed = run_page((ROOT / "docs/compiled-code.md").read_text(), tmp_path)
    assert float(re.search(r"las\D+([\d.]+)", printed, re.IGNORECASE)[1]) > 85
    trees = [(2, 0, 4, 2), (0, 1, 2, 1), (4, 3, 4, 0)]
    rows = ("".join(f"{at}\tw\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for at, head in enumerate(tree, 1)) for tree in trees)
    assert check_oracle(find_task(str(tmp_path / "hybrid.py")), "\n".join(rows)) > 500
