import re

from tests.support import DATA


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (DATA.parent / "docs/python.md").read_text(), re.DOTALL)
    (tmp_path / "data").symlink_to(DATA)
    monkeypatch.chdir(tmp_path)
    cells = {"__name__": "__main__"}
    for number, example in enumerate(examples):
        exec(compile(example, f"<example {number}>", "exec"), cells)
    assert len(examples) >= 5
