"""Everyday Python gives the same compiled, after the rewrites, as it does as written."""

import inspect
import itertools
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pytest

from l2s_cli import Struct, Vector, key
from l2s_cli.native import CompileError, Entry, on_demand
from l2s_cli.search.everyday.explanation import explained
from l2s_cli.search.everyday.rewriter import Rewriter

TEXTS = ["", "the", "The", "é a", "中文 x", "a😀", "12", "it's", "abracadabra"]
NUMBERS = (-12, -1, 0, 1, 2, 5, 1000)
WORDS = {"the", "é", "中文", "😀", "", "a"}
LENGTHS = {"the": 3, "a": 1, "中文": 2}
TAGS = {"the": ["DET"], "12": ["NUM", "ADJ"], "": []}
PAIRS = {("the", 1): 0.5, ("12", -1): 2}
ROWS = [(1, "one", True), (2, "two", False)]
SQUARES = [0, 1, 4, 9, 4]
COUNTS = Counter("abracadabra")
CLASSES = {1: {"the", "a"}, 2: {"12"}}
GRID = np.arange(600_000, dtype=np.int32).reshape(200, -1)  # Too large for numba to cache.
DIGIT = re.compile(r"\d")


class Case(Struct):
    number: int
    text: int
    results: Vector[int]


@dataclass
class Tally:
    name: str
    count: int = 0
    total: float = 0


def holds(table, name):
    return name in table


def lookups(case):
    n, s, say = case.number, TEXTS[case.text], case.results.push
    say(key(s in WORDS, s[:1] in WORDS, s[:2] not in WORDS, s[-1:] in WORDS, holds(LENGTHS, s), s in TEXTS, n in WORDS))
    say(key(LENGTHS.get(s, -1), LENGTHS.get(s) is None, LENGTHS["a"], len(LENGTHS), COUNTS[s[:1]], TEXTS.index(s)))
    say(key(int(PAIRS.get((s, n), 7) * 2), ROWS[n % 2], TEXTS[-1], n in SQUARES, SQUARES.index(4), sum(SQUARES)))
    say(key(len(SQUARES[n:]), max(SQUARES), n in CLASSES and s in CLASSES[n]))
    say(key(int(GRID[n % 7, -1]), GRID.shape[1], len(GRID[2])))
    if s in TAGS:
        for tag in TAGS[s]:
            say(key(tag))
    for word in WORDS:
        say(key(word))
    for place, (word, length) in enumerate(LENGTHS.items()):
        say(key(place, word, length, word in LENGTHS))
    say(key(bool(DIGIT.search(s)), not DIGIT.fullmatch(s), DIGIT.match(s) is None, 1 if re.match("中|.😀", s) else 0))


def strings(case):
    n, s, say = case.number, TEXTS[case.text], case.results.push
    maybe = s if n > 0 else None
    say(key(f"w={s},{n}{n > 0}", 3, f"{s}", s, f"{n * 10**15}", f""))  # noqa: F541
    for text in (f"{[n, 2][n % 3 :]} {(n, s)} {(s,)} {maybe} {[(n > 0, 'x')]}", str(n), maybe or "<s>"):
        say(key(text))
    for number in (n / 8, n * 0.285, n + 0.005, n / -7000, 2.675 * n):
        say(key(f"{number:.2f} {number:.0f} {n:.1f}", int(round(number, 2) * 2**40)))
    say(key(s[1:].isascii(), s.isascii(), int(s) if s.isdigit() else 0, int(" " + str(n)), int(n / 2), int(n > 0)))


def generators(case):
    n, s, say = case.number, TEXTS[case.text], case.results.push
    say(key(sum(c == "a" for c in s), sum(i * j for i in range(4) if i != n for j in range(i)), sum(n for n in (n, 1))))
    say(key(any(c == "a" for c in s), all(any(c == d for d in "the") for c in s), any([n > 3, n < 0])))
    say(any(case.results.push(i) is None and i == n for i in range(4)))  # It stops at the first.
    say(
        key(
            next((i for i in range(9) if i > n), -1),
            "-".join(c for c in s if c != "a"),
            len({i // 2 for i in range(n)}),
        )
    )
    say(key(max((i for i in range(n)), default=-5), min(range(6), key=lambda i: (i + n) % 3), max([4, n], key=abs)))
    for reverse in (False, True):
        for i in sorted(range(40), key=lambda i: i * n % 3, reverse=reverse):
            say(i)
    ranked = [5, 4, 3, n]
    ranked.sort(key=lambda i: i % 2)
    for i in reversed(ranked):
        say(i)


def tables(case):
    n, s, say = case.number, TEXTS[case.text], case.results.push
    places = defaultdict(list)
    counts = defaultdict(int)
    plain = {}
    for place in range(len(s)):
        places[ord(s[place])].append(place)
        counts[place % 3] += n
        plain[place % 2] = plain.get(place % 2, 10) + place
    say(key(len(places[97]), len(places[n]), len(places), counts[1], counts[7], len(counts), plain.get(1, -1)))
    say(s[:1] in {"t", "中", s[1:2]})
    for letter in places:
        for place in places[letter]:
            say(place)


def count_in(tally, amount):
    tally.count += 1
    tally.total += amount / 2


def depth(n):
    return 0 if n < 1 else 1 + depth(n // 2)


def is_mirrored(s):
    return len(s) < 2 or (s[0] == s[-1] and is_mirrored(s[1:-1]))


def paths(n):
    return 1.5 if n < 2 else sum(paths(n - step) for step in (1, 2))


def count_down(results, n):
    if n > 0:
        count_down(results, n // 3)
        results.push(n)


def records_and_recursion(case):
    n, s, say = case.number, TEXTS[case.text], case.results.push
    tallies = [Tally(s), Tally(count=n, name="other")]
    for tally in (tallies[0], tallies[1], tallies[0]):
        count_in(tally, n)
        say(key(tally.name, tally.count, int(tally.total * 2)))
    say(key(depth(n), f"{is_mirrored(s)}", int(2 * paths(n % 9))))
    count_down(case.results, n)


def results(function, number=0, text=0):
    case = Case(number=number, text=text)
    function(case)
    return list(case.results)


def compiled(function):
    return Entry(function, [Case], Rewriter(function))


@pytest.mark.parametrize("function", [lookups, strings, generators, tables, records_and_recursion])
def test_the_same_compiled(function):
    entry = compiled(function)
    for inputs in itertools.product(NUMBERS, range(len(TEXTS))):
        assert results(entry, *inputs) == results(function, *inputs), inputs


def endless(n):
    return endless(n + 1) + 1


def left_to_the_interpreter(case):
    n = case.number
    case.results.push(endless(0) if n == 0 else LENGTHS["no"] if n == 1 else SQUARES[-6] if n == 2 else int("1_0"))


@pytest.mark.parametrize(("number", "error"), [(0, RecursionError), (1, KeyError), (2, IndexError), (3, ValueError)])
def test_what_is_left_to_the_interpreter_raises(number, error):
    with pytest.raises(error):
        results(compiled(left_to_the_interpreter), number)


def reader_of(lexicon):
    def read(case):
        case.results.push(lexicon.get(TEXTS[case.text], 0))

    return read


def test_a_container_is_data(monkeypatch):
    lexicon = {"the": 1}
    first = compiled(reader_of(lexicon))
    assert results(first, text=1) == [1]
    assert not first.rewrite.is_stale()
    monkeypatch.setattr(on_demand, "_compile", None)
    lexicon["the"] = 2
    assert first.rewrite.is_stale()
    second = compiled(reader_of({str(number): number for number in range(100_000)} | lexicon))
    assert [results(second, text=1), results(second, text=6), results(first, text=1)] == [[2], [12], [1]]


def test_an_edited_source_is_not_taken_for_the_running_code(tmp_path):
    path, scope = tmp_path / "edited.py", {"__name__": "edited"}
    path.write_text("def add(case):\n    case.results.push(case.number + 1)\n")
    exec(compile(path.read_text(), str(path), "exec"), scope)
    path.write_text(path.read_text().replace("+", "-"))
    assert results(compiled(scope["add"]), 5) == [6]


def test_code_that_allocates_loads_without_numba():
    results(compiled(tables))
    script = (
        f"import sys; from {__name__} import *; print(results(compiled(tables), 5, 4), 'numba' in sys.modules); "
        "import numba; print(numba.njit(lambda: len([1, 2]))())"
    )
    done = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path[:] = {sys.path}; {script}"], capture_output=True, text=True
    )
    assert done.stdout == f"{results(tables, 5, 4)} False\n2\n", done.stderr


MIXED = [1, "one"]


def mixed(case):
    case.number = len(MIXED)


def written_to(case):
    LENGTHS["new"] = 1


def inner_list_written_to(case):
    TAGS["the"].append("X")


def inner_item_written_to(case):
    TAGS.get("the", ["X"])[0] = "X"


def array_written_to(case):
    GRID[0, 0] = 1


def groups(case):
    case.number = len(DIGIT.findall("a1"))


def library(case):
    case.number = len(re.sub("a", "b", "c"))


def bad_pattern(case):
    case.number = bool(re.match("(", "a"))


def float_as_text(case):
    case.number = key(f"{case.number / 2}")


def padded(case):
    case.number = key(f"{case.number:03}")


def sometimes_true(case):
    case.number = key(f"{case.number > 0 and case.number}")


def two_types(case):
    case.number = key("none" if case.number else 1)


def kept_generator(case):
    case.number = len(tuple(i for i in range(case.number)))


def fraction_in_a_record(case):
    Tally("").count = 0.5


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (mixed, "MIXED is empty, or holds objects or values of several types"),
        (written_to, "can only be read"),
        (inner_list_written_to, "can only be read"),
        (inner_item_written_to, "can only be read"),
        (array_written_to, "can only be read"),
        (groups, "only the truth of DIGIT's match"),
        (library, "re.sub does not compile"),
        (bad_pattern, "re.match does not compile"),
        (float_as_text, "float into text; give it a format"),
        (padded, "the only format"),
        (sometimes_true, "sometimes a number"),
        (two_types, "sometimes int and sometimes str"),
        (kept_generator, "use a list"),
        (fraction_in_a_record, "a float is stored among whole numbers"),
    ],
)
def test_a_refusal_names_the_line_and_the_rewrite(function, advice):
    with pytest.raises(CompileError) as refusal:
        compiled(function).load()
    lines, first = inspect.getsourcelines(function)
    assert f"test_everyday.py:{first + 1}: `{lines[1].strip()}`: " in explained(refusal.value)
    assert advice in explained(refusal.value)
