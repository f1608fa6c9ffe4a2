import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l2s_cli.tasks.algebra.derivations import derivations
from l2s_cli.tasks.algebra.equations import parse
from l2s_cli.tasks.algebra.inventory import SYSTEM_SIZE, WIDTH, Inventory
from l2s_cli.tasks.algebra.templates import Template, identify
from l2s_cli.tasks.algebra.words import split


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("It costs $1,250.50, or .5 of 3/4.", [1250.5, 0.5, 0.75]),
        ("Twenty-three is twice two-thirds of four hundred", [23, 2, 2 / 3, 400]),
        ("The sum is -9 on a 5-day trip of 10-12 km.", [-9, 5, 10, 12]),
        ("6.5% or 4 percent of 2.5 million", [0.065, 0.04, 2.5e6]),
        ("25 cents and 3 dollars", [0.25, 3]),
        ("25 cents and 30 cents", [25, 30]),
        ("It is 4.Find 1,2,3.", [4, 1, 2, 3]),
    ],
)
def test_numbers_of_a_question(text, values):
    assert [word.value for word in split(text) if word.value is not None] == pytest.approx(values)


def key(text):
    return identify(Template.read(text)).key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a*x + b*y = c; x + y = d", "y = a - x; 100*(d*y + c*x) = 100*b"),
        ("1/a + 1/b = 1/x", "x(a + b) = a*b"),
        ("a/(b + x) = c/(b - x)", "c*(a - x) = b*(a + x)"),
    ],
)
def test_rearranged_systems_are_one_template(one, other):
    assert key(one) == key(other)


def test_different_systems_are_different_templates():
    texts = ["a*x = b", "a*x = b - c", "a*x = b + c", "a*x - b*x = c", "x + y = a; x - y = b", "x + y = a; x = b*y"]
    assert len(set(map(key, texts))) == len(texts)


def readings(question, *equations):
    words = split(question)
    found = derivations([parse(equation) for equation in equations], words)
    return {(one.key, tuple(sorted(words[place].value for place in one.words))) for one in found}


def test_a_number_that_the_text_lacks_is_a_constant():
    found = readings("22 hens and cows have 60 legs", "2h + 4c = 60", "h + c = 22")
    assert found == {(key("2x + 4y = a; x + y = b"), (22, 60))}


def test_a_percentage_is_the_same_however_the_equation_writes_it():
    ways = [readings("4% of it is 7", equation) for equation in ("0.04*x = 7", "(4*.01)x = 7", "4x/100 = 7")]
    assert ways == [{(key("a*x = b"), (0.04, 7))}] * 3


def test_a_repeated_number_may_be_one_slot_or_two():
    keys = {found for found, _ in readings("3 and 3 make 12", "3*x + 3 = 12")}
    assert keys == {key("a*x + b = c"), key("a*x + a = b")}


@pytest.mark.parametrize("equations", [["x*x = 9"], ["x + y = 9"], ["x/0 = 9"], ["x - x = 9"], ["x+y=9", "3x+3y=9"]])
def test_what_is_not_a_linear_system_has_no_derivation(equations):
    assert readings("the number 9", *equations) == set()


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.integers(-9, 9), min_size=7, max_size=7))
def test_the_solver_agrees_with_numpy(numbers):
    a, b, c, d, e, f, g = numbers
    inventory, system = Inventory(), np.zeros(SYSTEM_SIZE)
    inventory.add(Template.read("a*x + b*y = c; d*y + e*z = f*c; x + z = g"))
    matrix = np.array([[a, b, 0], [0, d, e], [1, 0, 1]])
    solved = inventory.solve(0, np.array(numbers, float), system)
    assert solved == (a * d + b * e != 0)
    if solved:
        assert system[WIDTH - 1 :: WIDTH][:3] == pytest.approx(np.linalg.solve(matrix, [c, f * c, g]), abs=1e-9)
