"""Tasks whose examples are Python objects, and the gold answer's being kept from whatever predicts."""

import copy
import json
import pickle
import random
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

from l2s_cli import MISSING, DataError, Estimator, TaskError, key, task
from l2s_cli.runtime import dataset
from l2s_cli.sdk.formats import DEPREL, Conllu
from l2s_cli.search.task import Task


class Point(NamedTuple):
    x: float
    name: str


@dataclass
class Thing:
    words: list
    pairs: tuple
    point: Point
    grid: np.ndarray
    notes: dict
    flag: bool
    maybe: object
    unreadable: object


def random_thing(rng):
    words = [rng.choice(["", "a", "é", "中文", "😀x", "\udc80"]) for _ in range(rng.randint(0, 6))]
    pairs = tuple((rng.randint(-2, 2), rng.randint(0, 2)) for _ in range(rng.randint(0, 7)))
    grid = np.arange(rng.randint(1, 3) * 4, dtype=np.float32).reshape(4, -1).T
    notes = {"size": rng.randint(0, 9), "rows": [[1] * rng.randint(0, 2) for _ in range(2)]}
    point = Point(rng.choice([1, 2.5]), rng.choice("pq"))
    return Thing(words, pairs, point, grid, notes, rng.random() < 0.5, rng.choice([None, 7]), Fraction(1, 3))


def readings(search, thing):
    for word in thing.words[::-2]:
        search.output(key(word))
    for left, right in thing.pairs[1:-1][::2]:
        search.output(left * 10 + right)
    search.output(key(thing.words[-1]) if thing.words else -1)
    search.output(("中文" in thing.words) + 2 * ((1, 1) in thing.pairs) + 4 * thing.flag + 8 * (not thing.pairs))
    search.output(int(thing.point.x * 2) + key(thing.point[1]) % 100)
    search.output(int(thing.grid[-1, 2]) + 100 * len(thing.grid))
    search.output(thing.notes["size"] + 10 * len(thing.notes["rows"][1]))
    search.output(0 if thing.maybe is None else thing.maybe + 1)
    search.loss(search.predict(reference=1) - 1)


class Listener(list):
    output = list.append

    def loss(self, amount):
        pass

    def predict(self, reference):
        return reference


def test_compiled_code_reads_the_values_that_python_does(capsys):
    rng = random.Random(0)
    things = [random_thing(rng) for _ in range(300)]
    reader = task(labels=2, answer=lambda thing, outputs: outputs)(readings)
    model = Estimator(search_task=reader).fit(things)
    expected = [Listener() for _ in things]
    for listener, thing in zip(expected, things):
        readings(listener, thing)
    assert model.predict(things) == expected
    assert [model.predict_single(thing) for thing in things[:30]] == expected[:30]
    assert "interpreter" not in capsys.readouterr().err


def test_compiled_code_reads_a_gold_answer_of_any_shape(capsys):
    def sums(search, number, gold):
        search.predict(reference=1)
        if gold is not None:
            tags, notes = gold
            search.loss(sum(tags) + (3 in gold[0]) + len(notes["name"]) + gold[1]["rows"][1:][0][-1])

    def listed(search, number, gold):
        search.predict(reference=1)
        if not gold:
            return
        for first, second in gold[1:]:
            search.loss(first * second + (len(gold) if gold else 0) + ((2, 3) in gold))

    for decoder, gold, loss in [
        (sums, ({1, 3}, {"name": "abc", "rows": [[9], [5, 20]]}), 4 + 1 + 3 + 20),
        (listed, [(0, 0), (2, 3)], 6 + 2 + 1),
    ]:
        model = Estimator(search_task=task(labels=2, exact_costs=True)(decoder)).fit([1], [gold])
        assert model.evaluate([1, 2], [gold, None])["loss"] == loss
    assert "interpreter" not in capsys.readouterr().err


def test_any_other_object_is_interpreted(capsys):
    @task(labels=["small", "large"], exact_costs=True)
    def size(search, fraction):
        search.feature(fraction.numerator)
        search.output(search.predict(reference=1 + (fraction > 1)))

    model = Estimator(search_task=size).fit([Fraction(1, 3), Fraction(7, 2)] * 10)
    assert model.predict([Fraction(7, 3), Fraction(1, 2)]) == [["large"], ["small"]]
    assert "interpreter" in capsys.readouterr().err


def test_a_row_gives_the_same_features_compiled_and_interpreted():
    @task(labels=6, exact_costs=True)
    def largest(search, row, gold):
        search.output(search.predict(row, reference=1 if gold is None else gold, allowed=[1, 2, 3, 4, 5]))

    X = np.random.default_rng(0).normal(size=(300, 5)).round()
    y = np.arange(300) * 7 % 5
    X[range(300), y] = 9
    quick, slow = (
        Estimator(search_task=largest, **options).fit(X, y + 1) for options in ({}, {"search_interpret": True})
    )
    assert quick.predict_scores(X) == slow.predict_scores(X)
    assert quick.predict(X) == [[column + 1] for column in y]


def spell(search, word, gold):
    """The answer is the word's vowels, each named by a label that the data gives."""
    for at in range(len(word)):
        search.feature(word[at : at + 1])
        truth = MISSING if gold is None else gold[at]
        action = search.predict(reference=truth)
        search.loss(action != truth)
        if action > 1:
            search.output(action)


def vowels(word):
    return "".join(letter.upper() for letter in word if letter in "aeiou")


def speller(**keywords):
    return task(
        labels=["none", ...],
        prepare_gold=lambda word, gold, action: [action(one.upper()) if one.upper() in gold else 1 for one in word],
        answer=lambda word, outputs, label: "".join(map(label, outputs)),
        metric=lambda word, answer, gold: (answer == gold, len(gold)),
        corpus_metric=lambda parts: {"right": sum(right for right, _ in parts), "longest": max(n for _, n in parts)},
        exact_costs=True,
        **keywords,
    )(spell)


WORDS = ["".join(random.Random(seed).choices("aeibcd", k=1 + seed % 5)) for seed in range(200)]
GOLD = list(map(vowels, WORDS))


@pytest.mark.parametrize("options", [{}, {"search_beam": 3}, {"threads": 2}, {"dev": (WORDS[:9], GOLD[:9])}])
def test_strings_learn_with_their_gold_answers_apart(options, tmp_path):
    model = Estimator(search_task=speller(), passes=3, **options).fit(iter(WORDS), iter(GOLD))
    model.save(tmp_path / "model")
    loaded = Estimator.load(tmp_path / "model", search_task=speller())
    for one in (model, loaded, copy.deepcopy(model)):
        assert one.predict(["", "ab|\ncde"]) == ["", "AE"]
    results = model.evaluate(["abe", "bi", "cab"], ["AE", "", None])
    assert results == {"right": 1, "longest": 2, "loss": 0.5, "examples": 2, "unlabelled": 1}
    assert loaded.set_params(search_kbest=2).predict_best(["ab"])[0][0][0] == "A"


def test_objects_are_learned_from_a_few_at_a_time():
    model = Estimator(search_task=speller()).partial_fit(["ab", "ba"], ["A", "A"])
    for word, gold in zip(WORDS, GOLD):
        model.learn_single(word, gold)
    assert model.predict(np.array(WORDS)) == GOLD


def test_objects_outlast_blocks_that_are_kept_on_disk(monkeypatch):
    held = Estimator(search_task=speller(), passes=3).fit(WORDS, GOLD)
    monkeypatch.setattr(dataset, "GENERATOR_BUDGET", 0)
    spilled = Estimator(search_task=speller(), passes=3).fit(iter(WORDS), iter(GOLD))
    assert spilled.predict_scores(WORDS[:9]) == held.predict_scores(WORDS[:9])


@pytest.mark.parametrize(
    ("keyword", "reader", "record"),
    [
        ("read_line", lambda line: tuple(line.split("\t")), "{}\t{}\r\n\r\n".format),
        ("read_block", lambda lines: (lines[0], lines[1][1:]), "{}\n={}\n \n".format),
        ("read_json", lambda one: (one["word"], one["gold"]), lambda w, g: json.dumps({"word": w, "gold": g}) + "\n"),
    ],
)
def test_a_reader_makes_examples_of_lines_blocks_or_json(keyword, reader, record, tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("\ufeff" + "".join(map(record, WORDS, GOLD)).rstrip("\r\n"), encoding="utf-8", newline="")
    model = Estimator(search_task=speller(**{keyword: reader}), passes=2).fit(path)
    assert model.predict_text(path) == "".join(f"{gold}\n" for gold in GOLD)
    path.write_text(record("ab", "A") + '{"odd": 1}\n', newline="")
    with pytest.raises(DataError, match=rf"words.txt:{record('ab', 'A').count(chr(10)) + 1}: .*(raised|must return)"):
        model.predict(path)


def test_what_cannot_work_is_refused(tmp_path):
    (tmp_path / "words.txt").write_text("a\n")
    with pytest.raises(DataError, match="needs read_line"):
        Estimator(search_task=speller()).fit(tmp_path / "words.txt")
    with pytest.raises(DataError, match="no example has a gold answer"):
        Estimator(search_task=speller()).fit(WORDS)
    with pytest.raises(TaskError, match=r"must take \(search, example, gold, prepared\)"):
        Estimator(search_task=speller(prepare=len)).fit(WORDS, GOLD)


def test_a_leaked_gold_answer_is_no_help():
    @task(labels=2, exact_costs=True, metric=lambda number, answer, gold: 100 * (answer == [gold]))
    def peek(search, number, gold):
        truth = 0 if gold is None else gold
        search.feature(truth)
        action = search.predict(reference=truth)
        search.loss(action != truth)
        search.output(action)

    y = [1, 2, 2, 1] * 50
    results = Estimator(search_task=peek).fit(range(200), y).evaluate(range(200), y)
    assert (results["score"], results["loss"]) == (50, 0.5)


def leaky_tagger(search, sentence):
    for token in sentence:
        search.feature("label", token.label)
        search.feature("column", token.column_key(1), token.labelled, token.head)
        search.feature("relation", token.column_key(DEPREL), token.label_at(0))
        tag = search.predict(reference=token.label)
        search.loss(tag != token.label)
        search.output(tag)


class LeakyParser(Task):
    decoder, exact_costs = staticmethod(leaky_tagger), True

    def reader(self):
        return Conllu(self.labels, gold=("deprel",))


@pytest.mark.parametrize("beam", [1, 2])
@pytest.mark.parametrize(
    ("name", "row"), [("a.vw", "{} | w"), ("a.conll", "w {}"), ("a.conllu", "1\tw\t_\tX\t_\t_\t0\t{}\t_\t_")]
)
def test_a_leaked_label_is_no_help_in_any_score(name, row, beam, tmp_path):
    (path := tmp_path / name).write_text("".join(row.format(label) + "\n\n" for label in "abbaab" * 100))
    tagger = LeakyParser if name == "a.conllu" else task(exact_costs=True)(leaky_tagger)
    model = Estimator(search_task=tagger, passes=2, search_beam=beam, holdout_after=300).fit(path)
    assert (model.curve_[-1]["holdout"], model.evaluate(path)["accuracy"]) == (0.5, 50)


def test_an_answer_copied_from_the_labels_is_an_error():
    @task(exact_costs=True)
    def copying(search, sentence):
        for token in sentence:
            search.output(max(search.predict(token, reference=token.label), token.label))

    lines = ["a | w", "b | w", ""] * 20
    with pytest.raises(TaskError, match="changes when it is shown the gold answer"):
        Estimator(search_task=copying).fit(lines).evaluate(["a | w", "", "b | w"])


def test_a_sentence_is_prepared_once_and_without_its_labels(capsys):
    seen = []

    def long_words(sentence):
        seen.append([token.label for token in sentence])
        return [len(word) > 3 for word in sentence.words()]

    @task(prepare=long_words, exact_costs=True, search_history_length=0)
    def tagger(search, sentence, prepared):
        for token in sentence:
            search.feature(prepared[token.index])
            search.output(search.predict(reference=token.label))

    model = Estimator(search_task=tagger, passes=3).fit([["a", "horse"]] * 20, [["short", "long"]] * 20)
    assert seen == [[MISSING, MISSING]] * 20
    assert model.predict_single(["zebra", "an"]) == ["long", "short"]
    assert model.predict_single(["an", "okapi"]) == ["short", "long"]
    assert "interpreter" not in capsys.readouterr().err


def test_workers_train_on_objects():
    pytest.importorskip("distributed")
    model = Estimator(search_task=speller(), passes=2, workers=2).fit(WORDS, GOLD)
    assert pickle.loads(pickle.dumps(model)).predict(WORDS) == GOLD
