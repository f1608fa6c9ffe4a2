"""The installed package works away from its checkout, and carries its machine code.

Building takes minutes, so the wheel that L2S_WHEEL names is used if there is one.
"""

import os
import shutil
import subprocess
import sys

import pytest

from l2s_cli.native.target import runs_portable_code
from tests.conftest import ROOT
from tests.support import DATA

TAGGING = ["train", DATA / "tagging.train.vw", "--search=9", "--passes=3", "--holdout_off", "-f", "model"]
REGRESSION = ["train", DATA / "sentiment.train.vw", "--quiet", "-p", "-"]
COMMAND = "from l2s_cli.cli import main; main()"
NO_COMPILER = "import sys; sys.modules['numba'] = sys.modules['llvmlite'] = None\n"
NO_NUMBA = """
import sys
def refuse_numba(event, arguments):
    assert not (event == "import" and arguments[0].startswith("numba"))
sys.addaudithook(refuse_numba)
"""
EVERY_KIND = """
from scripts.kinds import KINDS
for kind in KINDS.values():
    assert kind.run(kind.train(kind.text()).for_prediction(), kind.text(), training=False)
"""
OWN_TASK = """
from l2s_cli import task

@task
def tagger(search, sentence):
    for token in sentence:
        tag = search.predict(token, reference=token.label)
        search.loss(tag != token.label)
        search.output(tag)
"""
needs_library = pytest.mark.skipif(not runs_portable_code(), reason="the package carries no code for this machine")


def pip(*arguments):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [sys.executable, "-m", "pip", "--quiet", *map(str, arguments), "--no-deps"]
    subprocess.run(command, env=environment, check=True)


def build_from_git(folder):
    shutil.copytree(ROOT / "l2s_cli", folder / "l2s_cli", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "build_backend.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm test"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    pip("wheel", f"git+{folder.as_uri()}", "--wheel-dir", folder)
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    wheel = os.environ.get("L2S_WHEEL") or build_from_git(tmp_path_factory.mktemp("repository"))
    folder = tmp_path_factory.mktemp("site")
    pip("install", wheel, "--target", folder)
    return folder


@pytest.fixture
def python(site, tmp_path):
    """Run Python on the installed package, with an empty cache that is `tmp_path / "cache"`."""

    def run(*arguments, path=(site,), fails=False):
        environment = {name: value for name, value in os.environ.items() if name != "L2S_BOUNDS_CHECK"}
        environment |= {"PYTHONPATH": os.pathsep.join(map(str, path)), "L2S_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, text=True, capture_output=True)
        assert bool(done.returncode) == fails, done.stderr
        return done

    return run


def test_the_installed_command_runs_the_main_job(site, python, l2s):
    sources = {path.relative_to(ROOT) for path in (ROOT / "l2s_cli").rglob("*.*") if path.suffix != ".pyc"}
    assert {path for path in sources if not (site / path).exists()} == set()
    assert str(site) in python("-c", "import l2s_cli; print(l2s_cli.__file__)").stdout
    before = set(site.rglob("*"))
    python(site / "bin/l2s", *TAGGING, "--search_task=sequence")
    tags = python(site / "bin/l2s", "predict", "-i", "model", DATA / "tagging.test.vw").stdout
    assert len(tags.split()) == len([line for line in (DATA / "tagging.test.vw").read_text().splitlines() if line])
    assert set(site.rglob("*")) == before  # So a read-only install works too.
    l2s(*TAGGING, "--search_task=sequence")
    assert l2s("predict -i model", DATA / "tagging.test.vw").stdout == tags


@needs_library
def test_no_built_in_job_needs_a_compiler_or_a_cache(site, python, tmp_path):
    python("-c", NO_COMPILER + EVERY_KIND, path=[site, ROOT])
    assert not (tmp_path / "cache").exists()


@needs_library
def test_the_library_is_not_used_after_an_edit_or_on_a_plainer_processor(site, python, tmp_path):
    python("-c", NO_COMPILER + COMMAND, *REGRESSION)
    plainer = "from l2s_cli import system; flags = system.processor_flags() - {'bmi2'}\n"
    plainer += "system.processor_flags = lambda: flags\n"
    assert "llvmlite" in python("-c", NO_COMPILER + plainer + COMMAND, *REGRESSION, fails=True).stderr

    edited = shutil.copytree(site / "l2s_cli", tmp_path / "edited/l2s_cli")
    python("-c", NO_COMPILER + COMMAND, *REGRESSION, path=[edited.parent])
    with (edited / "features/hashing.py").open("a") as source:
        source.write("\n")
    assert "llvmlite" in python("-c", NO_COMPILER + COMMAND, *REGRESSION, path=[edited.parent], fails=True).stderr


@needs_library
def test_compile_prepares_a_task_so_that_it_runs_without_numba(python, tmp_path):
    (tmp_path / "tagger.py").write_text(OWN_TASK)
    python("-c", COMMAND, "compile", "tagger.py")
    assert len(list((tmp_path / "cache").glob("*.o"))) == 1
    trained = python("-c", NO_NUMBA + COMMAND, *TAGGING, "--search_task=tagger.py")
    assert "compiling" not in trained.stderr
    assert "interpreter" not in trained.stderr
    python("-c", NO_NUMBA + COMMAND, "compile", "tagger.py", "-i", "model")
