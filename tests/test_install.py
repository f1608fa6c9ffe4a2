"""The package works away from its checkout, whether it came as a wheel or from a git URL."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.support import DATA


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments), "--no-deps"], check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "l2s_cli", folder / "l2s_cli", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm test"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_the_installed_command_runs_the_main_job(kind, repository, tmp_path):
    site, origin = tmp_path / "site", f"git+{repository.as_uri()}"
    if kind == "wheel":
        pip("wheel", repository, "--wheel-dir", tmp_path)
        (origin,) = tmp_path.glob("*.whl")
    pip("install", origin, "--target", site)
    sources = {path.relative_to(ROOT) for path in (ROOT / "l2s_cli").rglob("*.*") if path.suffix != ".pyc"}
    assert {path for path in sources if not (site / path).exists()} == set()

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert str(site) in run(sys.executable, "-c", "import l2s_cli; print(l2s_cli.__file__)")
    before = set(site.rglob("*"))
    run(site / "bin/l2s", "train", DATA / "tagging.train.vw", "--search=9", "--search_task=sequence", "-f", "model")
    tags = run(site / "bin/l2s", "predict", "-i", "model", DATA / "tagging.test.vw")
    assert len(tags.split()) == len([line for line in (DATA / "tagging.test.vw").read_text().splitlines() if line])
    assert set(site.rglob("*")) == before  # So a read-only install works too.
