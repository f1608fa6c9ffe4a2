"""The list of what the package ships compiled is complete."""

import ast

import pytest

from l2s_cli import precompile
from l2s_cli.native import Entry
from l2s_cli.runtime.find_task import built_in_names
from scripts.kinds import KINDS
from tests.conftest import ROOT


def test_every_function_marked_as_an_entry_is_listed():
    marked = {
        (str(path), node.name)
        for path in (ROOT / "l2s_cli").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef) and "entry" in map(ast.unparse, node.decorator_list)
    }
    listed = {(entry.py_func.__code__.co_filename, entry.py_func.__name__) for entry in precompile.entries().values()}
    assert marked
    assert marked - listed == set()


def test_each_built_in_task_is_among_the_kinds_that_are_tried():
    assert set(built_in_names()) <= {kind.options.get("search_task") for kind in KINDS.values()}


@pytest.mark.parametrize("name", KINDS)
def test_a_job_loads_only_listed_entries(name, monkeypatch):
    listed, load = precompile.entries(), Entry.load

    def load_if_listed(entry):
        assert entry.name in listed, f"{entry.py_func} is made late, or its annotations are not its arguments' classes"
        return load(entry)

    monkeypatch.setattr(Entry, "load", load_if_listed)
    kind = KINDS[name]
    assert kind.run(kind.train(kind.text(), passes=1).for_prediction(), kind.text(), training=False)
