import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from l2s_cli import Estimator, OptionError, TaskError
from l2s_cli.runtime import model_file
from l2s_cli.runtime.find_task import find_task
from tests.support import train

ROOT = Path(__file__).parents[2]
DATA = "1 | a\n2 | b\n\n" * 5
TAGGER = '''
from l2s_cli import task

@task(hamming=True, labels=2, options={"shift": (0, "Add this to each answer.")})
def NAME(search, sentence, options):
    """Tags, for a test."""
    for token in sentence:
        search.output(search.predict(token, reference=token.label) + options.shift)
'''


def tagger(name):
    return TAGGER.replace("NAME", name)


def test_a_file_with_several_tasks_needs_a_name(tmp_path):
    (path := tmp_path / "two.py").write_text(tagger("first") + tagger("second"))
    assert find_task(f"{path}:second").__name__ == "second"
    with pytest.raises(TaskError, match=r"name one, as in .*two\.py:first"):
        find_task(str(path))
    with pytest.raises(TaskError, match="no task 'third'; it has first, second"):
        find_task(f"{path}:third")


def test_a_file_runs_once_until_it_changes(tmp_path):
    (path := tmp_path / "mine.py").write_text(tagger("first"))
    assert find_task(str(path)) is find_task(f"{path}:first")
    path.write_text(tagger("second"))
    assert find_task(str(path)).__name__ == "second"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\n", "defines no task"),
        ("\n1 / 0\n", r'(?s)mine.py", line 2.*ZeroDivisionError'),
        ("def (\n", "SyntaxError"),
    ],
)
def test_a_file_that_gives_no_task_says_why(tmp_path, source, message):
    (path := tmp_path / "mine.py").write_text(source)
    with pytest.raises(TaskError, match=message):
        find_task(str(path))


def test_an_unknown_name_lists_the_known():
    with pytest.raises(TaskError, match=r"no task 'sequel'.*sequence"):
        find_task("sequel")


def test_a_task_has_its_own_options_and_must_be_given_again(l2s, tmp_path):
    (tmp_path / "mine.py").write_text(tagger("first") + tagger("second"))
    l2s("train --search_task mine.py:first --shift 10 -f model", stdin=DATA)
    assert l2s("predict -i model --search_task mine:first", stdin="| a\n| b\n").stdout == "11 12 \n"
    assert "Add this to each answer." in l2s("train --search_task mine.py:first --help").stdout
    assert "give it again" in l2s("predict -i model", fails=True).stderr
    assert "trained with first, not second" in l2s("predict -i model --search_task mine.py:second", fails=True).stderr


def test_a_sibling_module_is_imported_and_its_edits_are_noticed(l2s, tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    (folder / "mine.py").write_text(
        "from helpers import offset\n" + tagger("first").replace("options.shift", "offset()")
    )
    for offset in (10, 200):
        (folder / "helpers.py").write_text(f"def offset():\n    return {offset}\n")
        done = l2s("train --search_task elsewhere/mine.py -p - --quiet", stdin=DATA)
        assert (done.stdout.splitlines()[-1], done.stderr) == (f"{offset + 1} {offset + 2} ", "")


def test_an_installed_package_adds_a_task(l2s, tmp_path):
    with zipfile.ZipFile(wheel := tmp_path / "plugged-1-py3-none-any.whl", "w") as files:
        files.writestr("plugged.py", tagger("first"))
        for name, text in {
            "METADATA": "Metadata-Version: 2.1\nName: plugged\nVersion: 1\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
            "entry_points.txt": "[l2s.tasks]\nplugged_in = plugged:first\nbroken = absent:task\n",
        }.items():
            files.writestr(f"plugged-1.dist-info/{name}", text)
    install = ["-m", "pip", "install", "--quiet", "--no-index", "--target", tmp_path / "site", wheel]
    subprocess.run([sys.executable, *install], check=True)
    env = {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, tmp_path / "site")))}
    listed = [" ".join(line.split()) for line in l2s("tasks", env=env).stdout.splitlines()]
    assert "plugged_in Tags, for a test." in listed
    assert any(line.startswith("sequence ") for line in listed)
    assert any(line.startswith("broken Cannot be loaded") for line in listed)
    assert l2s("train --search_task plugged_in -p - -f m", stdin=DATA, env=env).stdout.endswith("1 2 \n")
    assert l2s("predict -i m --shift 10", stdin=DATA, env=env).stdout.endswith("11 12 \n")
    assert l2s("predict -i m --search_task plugged:first", stdin=DATA, env=env).stdout.endswith("1 2 \n")
    assert "trained with plugged_in" in l2s("predict -i m --search_task sequence", env=env, fails=True).stderr
    assert "there is no task 'plugged_in'" in l2s("predict -i m", fails=True).stderr


@pytest.mark.parametrize("named", ["mine.py", "mine.py:first", "mine:first"])
def test_no_file_or_module_that_a_model_names_is_run(l2s, tmp_path, monkeypatch, named):
    (tmp_path / "mine.py").write_text("open('was_run', 'w').close()\n" + tagger("first"))
    contents = train(DATA, search_task="sequence").contents()
    contents["stages"][-1]["options"]["search_task"] = named
    model_file.write(str(tmp_path / "m"), contents)
    assert "give it again with --search_task" in l2s("predict -i m", stdin=DATA, fails=True).stderr
    monkeypatch.chdir(tmp_path)
    with pytest.raises(OptionError, match="give it again"):
        Estimator.load("m").predict([[{"a": 1}]])
    assert not (tmp_path / "was_run").exists()
