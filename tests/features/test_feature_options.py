"""Hashes, interactions, n-grams, affixes and the namespace options, against VW's wheel and mmh3."""

import random
from pathlib import Path

import mmh3
import pytest

from l2s_cli.formats import source
from tests.peer import assert_same_as_vw, features, ours, refusal, stream, theirs, write


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def listed(path):
    """The names of a readable model's weights, by slot."""
    rows = (line.rsplit(":", 2) for line in Path(path).read_text().split("\n:0\n")[1].splitlines())
    return {int(row[-2]): row[0] if len(row) == 3 else None for row in rows}


def names(text, options, *more):
    write(text)
    ours(f"-d data --noconstant -b 32 --invert_hash names {options}", *more)
    return listed("names")


@pytest.mark.parametrize("seed", [0, 5, 2**32 - 1])
def test_hashes_are_murmur3(seed):
    draws = random.Random(seed)
    words = ["".join(draws.choices("abcXYZé語-_.", k=length)) for length in range(1, 80)]
    space = mmh3.hash("space", seed, signed=False)
    expected = {mmh3.hash(word, space, signed=False): f"space^{word}" for word in words}
    assert names(f"1 |space {' '.join(words)}\n", f"--hash_seed {seed}") == expected


@pytest.mark.parametrize(
    "options",
    [
        "--hash all",
        "--hash_seed 7",
        "-q ab",
        "-q ba -q ab -q aa",
        r"-q \x20a",
        "--cubic abc --cubic aba --cubic bbb",
        "--interactions aabb --interactions cb",
        "-q ::",
        "-q b:",
        "-q :b",
        "-q a: -q b: -q ab",
        "--ngram 2",
        "--ngram 3 --skips 2",
        "--ngram 2 --ngram a4 --skips a1 -q ab",
        "--ignore a",
        "--keep ab -q ab",
        "--ignore_linear a -q ab",
        "--redefine x:=ab -q xx --ngram x2",
        "--affix=-2a,+1a,3b,-1",
        "--spelling a --spelling _",
        "--affix=-2a,+1a --spelling b --ngram 2 -q ::",
        "--affix=+2a --ignore a",
    ],
)
def test_the_same_weights_and_predictions_as_vw(options):
    assert_same_as_vw(stream("real", 20), f"{options} -b 22")
    ours(f"-d data {options} -b 22 --readable_model ours")
    theirs(f"-d data {options} -b 22 --readable_model vw --predict_only_model")
    assert listed("ours") == listed("vw")


@pytest.mark.parametrize("options", ["--cubic :::", "--cubic a::", "--cubic b:: --cubic ::a --cubic abc"])
def test_wildcard_triples_are_vws_but_for_the_order_of_their_terms(options):
    assert_same_as_vw(stream("real", 12), f"{options} -b 23")


def test_names_are_vws():
    write("1 |a x y:2 |b z:q | Hi.9\n2 |a x |ab w\n")
    options = "-d data --oaa 3 -q ab --ngram a2 --affix=-2a --spelling a --predict_only_model --invert_hash"
    ours(f"{options} ours")
    theirs(f"{options} vw")
    assert listed("ours") == listed("vw")


def test_affixes_and_shapes_go_by_characters():
    found = set(names("1 |w Ñandú ЖУК٣語\n", "--affix +2w,-2w --spelling w --ignore w").values())
    affixes = {f"affix^w{affix}" for affix in ("+2=Ña", "-2=dú", "+2=ЖУ", "-2=٣語")}
    assert found == affixes | {"spelling^w_Aaaaa", "spelling^w_AAA0#"}


def test_tokens_borrow_their_neighbours_features_with_vws_hashes():
    options = "--search 2 --search_task sequence --search_history_length 0 --search_neighbor_features -1:w,+1:w"
    found = names("2 |w a |x c\n2 |w b\n", f"{options} --search_reduction csoaa")
    assert {name for name in found.values() if "[" not in name} == {"w^a", "w^b", "x^c", "w^a@-1", "w^b@1", "@-1", "@1"}
    index = mmh3.hash("b", mmh3.hash("w", 0, signed=False), signed=False) + 13748127 * (2**24 + ord("w"))
    assert found[2 * index % 2**32] == "w^b@1"


def test_results_do_not_depend_on_the_chunk_size(monkeypatch):
    draws = random.Random(0)
    write("".join(f"{n % 3} {features(draws)} |{draws.choice('pqrstu')} x\n" for n in range(60)))
    options = "-d data -q :: --cubic a:: --ngram 2 --affix -1a -p -"
    whole = ours(options).stdout
    monkeypatch.setattr(source, "PIECE", 97)
    assert ours(options).stdout == whole


@pytest.mark.parametrize("options", ["--cubic aaa", "--interactions ::::::::::::", "-q aa --ngram 9"])
def test_too_many_features_are_refused_with_the_line(options):
    spaces = " ".join(f"|{chr(letter)} x" for letter in range(65, 91))
    write(f"1 |a x\n1 |a {' '.join(f'w{n}' for n in range(2000))} {spaces}\n1 |a y\n")
    assert "data:2: the example has more than 50,000,000 features" in refusal(f"-d data {options}")
    assert "number of examples = 2\n" in ours(f"-d data {options} --skip_bad_lines").stderr


@pytest.mark.parametrize(
    "options",
    [
        "--quadratic abc",
        "--interactions a",
        "--ngram x",
        "--ngram 40 --skips 40",
        "--skips 1",
        "--affix 9a",
        "--redefine a=b",
        "--ignore :",
        "--search_neighbor_features -1:w",
    ],
)
def test_bad_values_are_refused_by_name(options):
    write("1 |a x\n")
    assert options.split()[0] in refusal(f"-d data {options}")
