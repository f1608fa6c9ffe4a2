"""A user's code means the same compiled as in Python. What cannot is refused, or raises so as to be interpreted."""

import itertools
import math
import random

import numpy as np
import pytest

from l2s_cli import Struct, key
from l2s_cli.native import Entry
from l2s_cli.native.declaration import CompileError

TEXTS = ("", "The", "ǅß", "İx", "ΑΣ", "٣²½", "a\x1cb\x85c d", " 12 ", "a-B'c")


class Case(Struct):
    number: int
    text: int
    result: int


def function_of(expression):
    scope = {"key": key, "math": math, "np": np, "random": random, "TEXTS": TEXTS}
    exec(f"def user(case):\n n, s = case.number, TEXTS[case.text]\n case.result = key({expression})", scope)
    return scope["user"]


def outcome(function, number, text):
    case = Case(number=number, text=text)
    try:
        function(case)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None
    return case.result


def outcomes(expression):
    """For each of some inputs, what compiled code gives and what Python does. None stands for an exception."""
    function = function_of(expression)
    compiled, inputs = Entry(function, [Case]), itertools.product((-3, -1, 0, 1, 2, 5), range(len(TEXTS)))
    return [(outcome(compiled, *one), outcome(function, *one)) for one in inputs]


@pytest.mark.parametrize(
    "expression",
    [
        'f"{n}{s}{n > 0}{(n > 0) + (n > 1)}", (n, (s, n > 0))',
        "n // 3, n % 3, divmod(n, -2), round(n / 2), math.floor(n / 2), int(n // 0.3), n << 3, n >> 1, n**3",
        "s.lower(), s.upper(), s.title(), s.isdigit(), s.isalpha(), s.istitle(), s[n:], s[::-1], s.strip()",
        "key(s) * 31 + n, (key(s) * 1000003 & 0xFFFF) % 7, key(s) ^ 0x9E3779B97F4A7C15",
        "sorted({n, 8, 17})[1], n in {1, 8}, np.argsort(np.arange(40) % 3, kind='stable')[n]",
    ],
)
def test_the_same_and_compiled(expression):
    assert all(compiled == python is not None for compiled, python in outcomes(expression))


@pytest.mark.parametrize(
    "expression",
    [
        "int(2**n * 100)",
        "(n + 4) ** 30 % 11",
        "n * 12345678912 * 12345678912 % 11",
        "(n * 2**61 + 2**62) // 3",
        "(n * 20 << 60) > 0",
        "1 << n",
        "int(n * 1e19) % 7",
        "math.log(n) > 0",
        "n**0.5 > 0",
        "math.exp(n * 400) > 1",
        "2**53 + n > 2.0**53",
        "int((2**53 + n) / 3) % 7",
        "abs(-(2**63) + max(n, 0)) > 0",
        "-(-(2**63) + max(n, 0)) > 0",
        '"".replace(s, "x")',
    ],
)
def test_the_same_or_else_it_raises(expression):
    compiled, python = zip(*outcomes(expression))
    assert all(one in (None, other) for one, other in zip(compiled, python))
    assert None in compiled
    assert any(compiled)


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ('f"{n / 2}"', "float64 into text"),
        ("str((n, 1))", "into text"),
        ('f"{None}"', "into text"),
        ('f"{n if n else None}"', "into text"),
        ('f"{n > 0 and n}"', "sometimes a number"),
        ("str(max(n > 0, 0))", "sometimes a number"),
        ("str([True, n][0])", "sometimes a number"),
        ("n / 2", "named by strings and whole numbers"),
        ("None", "named by strings and whole numbers"),
        ("int(round(n * 0.285, 2) * 1000)", "rounds"),
        ("list({n, 8, 17})[1]", "another order"),
        ("[one for one in {n, 8, 17}][1]", "another order"),
        ("{n, 8, 17}.pop()", "another order"),
        ('"".join({s, "a"})', "another order"),
        ("~(n > 0)", "~"),
        ('s is s + ""', "`is`"),
        ("np.argsort(np.zeros(40))[n]", "ties"),
        ("np.zeros(40).argsort()[n]", "ties"),
        ("sorted([1, n], key=lambda one: 0)[0]", "ties"),
        ("np.ones(2, np.uint8)[0] - n", "put int"),
        ("np.ones(2, np.float32)[0] > 0.1", "put float"),
        ("(np.ones(2)[0] > 0) + (n > 0)", "truth values"),
        ("sum(np.ones(300, np.uint8))", "small types"),
        ("random.randint(0, 9)", "search.random"),
        ("np.random.randint(0, 9)", "search.random"),
    ],
)
def test_refused(expression, reason):
    with pytest.raises(CompileError, match=reason):
        Entry(function_of(expression), [Case]).load()


def store_a_fraction(case):
    case.result = case.number / 2


def test_a_float_is_not_stored_in_a_whole_field():
    with pytest.raises(CompileError, match="a float is stored"):
        Entry(store_a_fraction, [Case]).load()
