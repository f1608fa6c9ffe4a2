import os
import subprocess
import sys

import cloudpickle
import pytest

from l2s_cli.native import CompileError, Entry, Struct, Vector, entry, indirect
from l2s_cli.native.fingerprint import fingerprint
from tests.conftest import ROOT


class Box(Struct):
    total: float
    items: Vector[int]


@entry
def add(box: Box, amount: float) -> float:
    box.total += amount
    box.items.push(1)
    return box.total


@entry
def refuse(box: Box, amount: float) -> float:
    raise ValueError("no")


@indirect
def change(address: int, box: Box, amount: float) -> float:
    raise NotImplementedError


@entry
def change_twice(address: int, box: Box) -> float:
    return change(address, box, 1.5) + change(address, box, 2)


def test_an_entry_is_called_by_address_with_its_result_and_its_exception():
    box = Box()
    assert change_twice(add.load(), box) == 1.5 + 3.5
    assert change(add.load(), box, 1.0) == 4.5
    assert len(box.items) == 3
    with pytest.raises(ValueError, match="no"):
        change_twice(refuse.load(), box)


def test_a_pickled_entry_works_in_another_process():
    @entry
    def double(number: int) -> int:
        return 2 * number

    assert double(2) == 4
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(21))"
    assert (
        subprocess.check_output([sys.executable, "-c", program], input=cloudpickle.dumps(double), cwd=ROOT) == b"42\n"
    )


def prints(box):
    print("total", box.total)


def spells_a_float(box):
    box.total = len(f"{box.total}")


def spells_a_tuple(box):
    box.total = len(str((1, len(box.items))))


@pytest.mark.parametrize(("function", "why"), [(prints, "print"), (spells_a_float, "text"), (spells_a_tuple, "text")])
def test_what_numba_would_do_otherwise_than_python_is_refused_with_its_line(function, why):
    for _ in ("compiled", "cached"):
        with pytest.raises(CompileError, match=rf"test_entries.py:{function.__code__.co_firstlineno + 1}: .*{why}"):
            Entry(function, [Box]).load()


def one():
    return 1


def two():
    return 2


def store_one(box):
    box.total = one()


def test_a_rewrite_reaches_the_helpers_of_a_function():
    box = Box()
    Entry(store_one, [Box])(box)
    assert box.total == 1
    Entry(store_one, [Box], rewrite=lambda function: two if function is one else function)(box)
    assert box.total == 2


NESTED = """
from l2s_cli.native import *

class Inner(Struct):
    {before}
    value: {kind}

class Outer(Struct):
    count: int
    inner: Inner
    inners: Vector[Inner]

@entry
def compute(outer: Outer) -> float:
    return outer.{path}
"""


@pytest.mark.parametrize(("path", "matters"), [("inner.value", True), ("inners[0].value", True), ("count", False)])
def test_the_layout_of_a_struct_counts_where_the_code_reaches_it(path, matters):
    symbols = set()
    for before, kind in [("", "int"), ("", "float"), ("first: int", "int")]:
        scope = {"__name__": "nested"}
        exec(NESTED.format(before=before, kind=kind, path=path), scope)
        symbols.add(fingerprint(scope["compute"]).symbol)
    assert len(symbols) == (3 if matters else 1)


SWITCHED = """
from l2s_cli.native import CompileError, Entry, Struct, Vector

class Box(Struct):
    items: Vector[int]

def overrun(box):
    box.items[max(1, int(2.5))] = len("word"[:3])

try:
    Entry(overrun, [Box])(Box(items=[0]))
except IndexError:
    print("checked")
"""


def test_numbas_debugging_switches_change_nothing(tmp_path):
    switches = {"NUMBA_DISABLE_JIT": "1", "NUMBA_BOUNDSCHECK": "0"}
    environment = os.environ | switches | {"L2S_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(ROOT)}
    assert subprocess.check_output([sys.executable, "-c", SWITCHED], env=environment, text=True) == "checked\n"
