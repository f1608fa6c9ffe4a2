"""The worked examples of docs/examples, each on a little data that it can learn whole."""

import itertools
import random
import runpy
import subprocess
import sys

import pytest

from l2s_cli import Estimator
from l2s_cli.runtime.find_task import find_task
from l2s_cli.sdk.testing import check_oracle
from tests.conftest import ROOT

EXAMPLES = ROOT / "docs/examples"


@pytest.fixture(autouse=True)
def compiled(capsys):
    yield
    assert "interpreter" not in capsys.readouterr().err


def written(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def test_letters_become_sounds(tmp_path):
    syllables = {"cha": "ʃ a", "xi": "k s i", "tou": "t u", "ba": "b a", "hi": "i", "ro": "ʁ o", "ti": "t i"}
    words = {"".join(parts): " ".join(map(syllables.get, parts)) for parts in itertools.product(syllables, repeat=3)}
    lines = [f"{word}\t{sounds}" for word, sounds in words.items()]
    random.Random(0).shuffle(lines)
    with written(tmp_path / "train.tsv", lines[40:]).open("rb") as train:
        aligned = subprocess.check_output([sys.executable, "-X", "utf8", EXAMPLES / "align.py"], stdin=train)
    (tmp_path / "aligned.tsv").write_bytes(aligned)
    model = Estimator(search_task=str(EXAMPLES / "sounds.py"), passes=3).fit(tmp_path / "aligned.tsv")
    assert model.evaluate(written(tmp_path / "test.tsv", lines[:40]))["word_accuracy"] > 90
    assert model.predict_text(written(tmp_path / "new.txt", ["xichatouba"])) == "xichatouba\tk s i ʃ a t u b a\n"


def test_the_lexicon_finds_words_that_training_never_saw(tmp_path, monkeypatch):
    rng, characters = random.Random(0), map(chr, itertools.count(0x5000))
    lexicon = ["".join(itertools.islice(characters, rng.randint(1, 4))) for _ in range(400)]
    written(tmp_path / "lexicon.txt", lexicon)
    monkeypatch.chdir(tmp_path)
    train, test = ([rng.choices(words, k=6) for _ in range(100)] for words in (lexicon[:300], lexicon[300:]))
    model = Estimator(search_task=str(EXAMPLES / "segment.py"), passes=3)
    model.fit(written(tmp_path / "train.txt", map(" ".join, train)))
    assert model.predict(["".join(words) for words in test]) == test
    results = model.evaluate(["".join(test[0])], [["".join(test[0][:2]), *test[0][2:]]])
    assert (results["f1"], results["loss"]) == pytest.approx((100 * 8 / 11, 3 / 11))


def test_rows_get_their_tags():
    run = runpy.run_path(str(EXAMPLES / "multilabel.py"), run_name="__main__")
    assert run["model"].evaluate(run["X"][500:], run["y"][500:])["f1"] > 90


def test_the_knapsack_is_nearly_as_full_as_it_can_be():
    run = runpy.run_path(str(EXAMPLES / "knapsack.py"), run_name="__main__")
    problems = run["problems"][500:]
    packed = run["model"].predict(problems)
    assert all(sum(weight for weight, _ in items) <= problem.capacity for items, problem in zip(packed, problems))
    worth = sum(value for items in packed for _, value in items)
    assert worth > 0.97 * sum(run["solve"](problem)[0, -1] for problem in problems)


def random_tree(rng):
    def noun_phrase():
        return f"(NP (DT the) {rng.choice(['', '(JJ old) '])}(NN {rng.choice(['cat', 'dog', 'hill'])}))"

    rest = rng.choice(["", f" {noun_phrase()}", f" {noun_phrase()} (PP (IN on) {noun_phrase()})"])
    verb_phrase = f"(VP (VB {rng.choice(['sees', 'finds'])}){rest})"
    return f"(S {rng.choice([noun_phrase() + ' ', ''])}{verb_phrase})"


def test_the_parser_learns_a_grammar_and_has_an_exact_oracle(tmp_path):
    rng, parser = random.Random(0), str(EXAMPLES / "constituency.py")
    train, test = (written(tmp_path / name, [random_tree(rng) for _ in range(150)]) for name in ("train", "test"))
    model = Estimator(search_task=parser, passes=5, holdout_off=True).fit(train)
    assert model.evaluate(test)["f1"] == 100
    assert model.predict_text(test) == test.read_text()
    assert model.predict_text(written(tmp_path / "new", ["(VB sees)"])) == "(S (VP (VB sees)))\n"
    assert check_oracle(find_task(parser), "(X (X (A a) (B b)) (C c))\n(X (A a) (X (B b) (C c) (D d)))\n") > 100
