import re

from tests.peer import ours
from tests.support import DATA


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (DATA.parent / "docs/python.md").read_text(), re.DOTALL)
    (tmp_path / "data").symlink_to(DATA)
    monkeypatch.chdir(tmp_path)
    cells = {"__name__": "__main__"}
    for number, example in enumerate(examples):
        exec(compile(example, f"<example {number}>", "exec"), cells)
    assert len(examples) >= 5


def test_the_examples_for_users_of_crfsuite_run(tmp_path, monkeypatch):
    page = (DATA.parent / "docs/coming-from-crfsuite.md").read_text()
    (tmp_path / "data").symlink_to(DATA)
    monkeypatch.chdir(tmp_path)
    outputs = [ours(line).stdout for line in re.findall(r"^l2s (\w+ .*(?:data/|\.model).*)", page, re.MULTILINE)]
    assert [bool(output) for output in outputs] == [False, True, True, True]
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
