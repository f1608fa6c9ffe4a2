"""The compiled reader of VW text against a plain reading of its grammar; untidy input; and bad input."""

import bz2
import gzip
import lzma
import random
import re

import mmh3
import numpy as np
import pytest
import vowpalwabbit

from l2s_cli import threads
from l2s_cli.formats import format, source, vw_labels
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import Settings
from tests.peer import command, ours, refusal, write


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def hashed(name, seed):
    return (int(name or 0) + seed) % 2**32 if re.fullmatch(r"[0-9]*", name) else mmh3.hash(name, seed, signed=False)


def plain_namespace(text):
    head, *words = re.split(r"[ \t]+", re.sub(r"(?<=[^ \t:]):[ \t]+(?=[+-]?\d)", ":", text))
    name, _, scale = head.partition(":")
    seed, anonymous = hashed(name, 0), 0
    for word in filter(None, words):
        feature, colon, rest = word.partition(":")
        index, value = hashed(feature, seed), float(scale or 1)
        if DECIMAL.fullmatch(rest):
            value *= float(rest)
            if not feature:
                index, anonymous = (seed + anonymous) % 2**32, anonymous + 1
        elif rest:
            index, value = hashed(rest, index), 1.0
        elif colon:
            index = mmh3.hash(word, seed, signed=False)
        if value:
            yield (name or " ").encode()[0], index, float(np.float32(value))


def plain_line(number, line):
    area, *spaces = line.split("|")
    words, tag = area.split(), ""
    if words and (words[-1].startswith("'") or (spaces and area[-1] not in " \t")):
        tag = words.pop().removeprefix("'")
    if "\t" in area.strip() and len(words) > (before_tab := len(area.strip().split("\t")[0].split())):
        del words[:before_tab]
    label = [float(word) for word in words] + [0.0, 1.0, 0.0][len(words) :]
    return number, bool(words), *label, tag, [feature for space in spaces for feature in plain_namespace(space)]


def plain(text, multiline):
    examples = [[]]
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if line.strip():
            examples[-1].append(plain_line(number, line))
        if not line.strip() or not multiline:
            examples.append([])
    return [example for example in examples if example]


def compiled(text, multiline, options):
    def line_of(block, line):
        spans = (block.spans[at] for at in range(line.first_span, line.stop_span))
        found = [
            (span.namespace, block.index[i], block.value[i]) for span in spans for i in range(span.first, span.stop)
        ]
        tag = block.text_of(line.tag_start, line.tag_stop)
        return line.number, line.labelled, line.label, line.weight, line.base, tag, found

    reader = VwText(Settings(options), vw_labels.REAL, multiline=multiline)
    return [
        [line_of(block, block.lines[at]) for at in range(example.first, example.stop)]
        for block in reader.read(source.Source("text", content=text.encode()))
        for example in block.examples
    ]


def read_with(readers, monkeypatch):
    monkeypatch.setattr(threads.LoadMonitor, "wants_help", lambda _: readers > 1)
    monkeypatch.setattr(format, "cores", lambda: readers)


def random_text(draws):
    def gap():
        return draws.choice([" ", " ", " ", "  ", "\t", " \t "])

    def word(plain_share):
        name = "".join(
            draws.choices(draws.choice(["0123456789", "abcé語#'-.0"]), k=draws.choice([1, 2, 3, 7, 8, 9, 70]))
        )
        values = ["2", "0", "-.5", "+3.", "1e-3", "25E+1", "3rd", "12:30", "info", "x", " z", " 4"]
        valued = [f"{name}:{draws.choice(values)}", f"{name}:{draws.randrange(-99, 99) / 8}"] * 3
        return name if draws.random() < plain_share else draws.choice([*valued, ":2", ":-1", ":x"])

    def line():
        if draws.random() < 0.25:
            return draws.choice(["", "", " ", "\t "])
        gaps = [gap(), " ", "  "][: draws.randint(0, 3)]
        label = "".join(draws.choice(["1", "+2", "0.5"]) + after for after in gaps)
        label += draws.choice(["", "", "tag", "7", "'quoted "])
        heads = draws.choices(["", "a", "ab", "é", "12", "b:2", "c:0"], k=draws.randint(1, 3))
        share = draws.choice([0, 0.6, 0.6])
        bodies = ("".join(gap() + word(share) for _ in range(draws.choice([0, 1, 3, 9, 40]))) for _ in heads)
        return label + "".join(f"|{head}{body}{draws.choice(['', ' '])}" for head, body in zip(heads, bodies))

    ending = draws.choice(["\n", "\r\n", "\r"])
    return ending.join(line() for _ in range(12)) + draws.choice(["", ending])


@pytest.mark.parametrize("options", [{}, {"quadratic": "ab"}], ids=["plain", "rewriting"])
@pytest.mark.parametrize("multiline", [False, True])
@pytest.mark.parametrize("readers", [1, 3])
def test_the_reader_agrees_with_the_grammar_at_any_chunk_boundary(monkeypatch, multiline, options, readers):
    read_with(readers, monkeypatch)
    for seed in range(40):
        draws = random.Random(seed)
        text = random_text(draws)
        monkeypatch.setattr(source, "PIECE", draws.choice([4, 17, 64, 500, 1 << 20]))
        assert compiled(text, multiline, options) == plain(text, multiline), seed


def test_numbers_of_any_length_are_read_as_python_reads_them():
    draws = random.Random(0)

    def digits(most):
        return "".join(draws.choices(draws.choice(["0", "09", "0123456789"]), k=draws.randint(1, most)))

    def number():
        body = draws.choice([digits(17), f"{digits(17)}.", f".{digits(40)}", f"{digits(9)}.{digits(400)}"])
        return draws.choice(["", "-", "+", "0" * 30]) + body + draws.choice(["", "", "e-7", "E+00", f"e-{digits(2)}"])

    numbers = [number() for _ in range(3000)]
    labels = [example[0][2] for example in compiled("".join(f"{one} | a\n" for one in numbers), False, {})]
    assert labels == pytest.approx([float(one) for one in numbers], rel=1e-7, abs=1e-44)


@pytest.mark.parametrize("learner", ["--oaa 5", "--oaa 5 --ngram 2", "--named_labels 0,1,2,3,4 --oaa 5"])
def test_several_readers_skip_and_stop_where_one_does(monkeypatch, learner):
    """Classes turn out to start at 0 only after many chunks, and the last example is over the limit."""
    draws = random.Random(0)
    lines = [f"{draws.randint(int(n < 100), 4)} | a{draws.randrange(9)} b\n" for n in range(400)]
    lines[150] = lines[151] = lines[333] = "what | a\n"
    monkeypatch.setattr(source, "PIECE", 64)
    monkeypatch.setattr(format.LineFormat.chunks, "__defaults__", (1000,))
    write("".join(lines) + "1 | " + "a" * 2000)
    results = []
    for readers in (1, 3):
        read_with(readers, monkeypatch)
        results.append([command(f"-d data {learner} -p - --quiet {more}") for more in ("", "--skip_bad_lines")])
    assert results[0] == results[1]
    stopped, skipped = results[0]
    assert ("data:151: " in stopped.stderr, stopped.stdout.count("\n")) == (True, 150)
    assert re.findall(r"data:(\d+): ", skipped.stderr) == ["151", "152", "334", "401"]


CLEAN = "1 |a x y:2\n2 |a y |b z\n\n1 |a x\n2 |b z\n"
UNTIDY = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "no final newline": CLEAN[:-1],
    "empty lines": "\n" + CLEAN.replace("\n\n", "\n\n\n\n") + "\n\n",
    "trailing blanks": CLEAN.replace("\n", " \t\n"),
    "tabs": CLEAN.replace(" ", "\t"),
    "spelled numbers": CLEAN.replace("1 ", "+1 ").replace("2 ", "2.0 "),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("learner", ["", "--oaa 2"])
@pytest.mark.parametrize("kind", UNTIDY)
def test_untidy_text_gives_the_clean_result(kind, learner):
    write(CLEAN, "clean"), write(UNTIDY[kind])
    assert ours(f"-d data {learner} -r -").stdout == ours(f"-d clean {learner} -r -").stdout


@pytest.mark.parametrize(
    "line",
    ["40\t-1 | a", "doc 7\t2 0.5 | a", "7\t2 'x | a", "2 |n:0.25 f:red g", "2 |n:0 f:red g", "2 'x"],
)
def test_odd_lines_are_read_as_vw_reads_them(line):
    workspace = vowpalwabbit.Workspace("--quiet --noconstant -b 18")
    theirs = workspace.parse(line)
    (((_, _, label, weight, _, tag, features),),) = compiled(line, False, {})
    assert (label, weight, tag) == (theirs.get_simplelabel_label(), theirs.get_simplelabel_weight(), theirs.get_tag())
    assert [(index % 2**18, value) for _, index, value in features] == [
        (index % 2**18, value) for index, value in theirs.iter_features()
    ]
    workspace.finish_example(theirs)


def test_a_tab_between_costs_loses_none():
    write("1:0\t2:1 | a\nid\t1:1 2:0 | b\n" * 2), write("1:0 2:1 | a\n1:1 2:0 | b\n" * 2, "clean")
    assert ours("-d data --csoaa 2 -r -").stdout == ours("-d clean --csoaa 2 -r -").stdout


def test_a_line_of_blanks_ends_an_example():
    write("1:0 | a\n2:1 | b\n \t\n1:1 | a\n2:0 | b\n")
    assert "number of examples = 2\n" in ours("-d data --csoaa_ldf m").stderr


def test_compressed_standard_input(l2s):
    write(CLEAN)
    assert l2s("-p -", stdin=UNTIDY["gzip"]).stdout == ours("-d data -p -").stdout


@pytest.mark.parametrize("options", ["--loss_function logistic", "--loss_function hinge", "--binary"])
def test_zero_is_the_negative_class(options):
    write("1 | a\n0 | b\n" * 3), write("1 | a\n-1 | b\n" * 3, "signs")
    assert ours(f"-d data {options} -r -").stdout == ours(f"-d signs {options} -r -").stdout


def test_words_with_colons_keep_the_rest_of_the_line():
    write("1 | : a f:3rd b f:12:30 c f:info d\n")
    shown = ours("-d data --audit --noconstant").stdout
    assert re.findall(r"\t(\S+):\d+:1:0@0", shown) == [":", "a", "f^3rd", "b", "f^12:30", "c", "f^info", "d"]


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        ("1,5 | a", "", "decimal comma"),
        ("1 | f:1,5", "", "decimal comma"),
        ("nan | a", "", "not a finite number"),
        ("1 | a:-inf", "", "not a finite number"),
        ("1:inf | a", "--csoaa 2", "not a finite number"),
        ("# note", "", "not a label, and the line has no '|'"),
        ("label features", "--oaa 3", "not a label, and the line has no '|'"),
        ("7\t1\t| a", "", "unclear which word is the label"),
        ("3", "", "'3' has no '|'"),
        ("1 a", "", "'1 a' has no '|'"),
        ("1:0 2:1", "--csoaa 2", "has no '|'"),
        ("9 | a", "--oaa 3", "1 to 3"),
        ("cat | a", "--oaa 3", "1 to 3"),
        ("1\xa0| a", "", "no-break space"),
        ("1 id | a", "", "not a weight"),
        ("2 | a", "--binary", "-1 and 1"),
        ("2 | a", "--loss_function logistic", "-1 and 1"),
        ("shared | a", "--csoaa_ldf m", "comes first"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(line, options, message):
    write(f"{'1:0' if 'csoaa' in options else '1'} | a\n{line}\n")
    error = refusal(f"-d data {options}")
    assert error.startswith("l2s: data:2: ")
    assert message in error


@pytest.mark.parametrize(
    ("text", "message"), [("1| a\n", "is a tag"), ("", "no examples"), ("1 | a\n".encode("utf-16"), "--encoding")]
)
def test_data_that_teaches_nothing_is_refused(text, message):
    write(text)
    assert message in refusal("-d data")


def test_bad_lines_can_be_skipped_and_are_counted():
    write("title\n" + CLEAN + "1,5 | a\n"), write(CLEAN, "clean")
    done = ours("-d data --skip_bad_lines --affix -1a -p -")
    assert done.stdout == ours("-d clean --affix -1a -p -").stdout
    assert "bad examples skipped = 2" in done.stderr


def test_a_bad_number_amid_good_ones_costs_only_its_line():
    good = "1 | a:1 b:2 c:3\n-1 | a:2 d:1 b:1\n"
    write(good + "1 | a:5 b:1,5 c:2\n" + good), write(good * 2, "clean")
    assert ours("-d data --skip_bad_lines -p -").stdout == ours("-d clean -p -").stdout
    assert "data:3: '1,5' has a decimal comma" in refusal("-d data")
