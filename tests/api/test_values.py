"""Python values give the model and the answers that the same data gives as a file."""

import random
import re
import tracemalloc
import unicodedata

import numpy as np
import pytest
import scipy.sparse

from l2s_cli import DataError, Estimator
from tests.support import DATA

REWRITING = [
    {},
    {"q": "::"},
    {"hash": "all", "hash_seed": 7},
    {"ngram": "2", "affix": "-2,+1u", "spelling": "_"},
    {"ignore": "u"},
]
ODD = [
    "-DOCSTART-",
    "_",
    " ",
    "",
    "\u3000",
    "\xa0",
    "New York",
    "a\nb",
    "a\tb",
    "\r",
    "#",
    "# id",
    "|",
    "%20",
    "\0",
    "1",
]


def saved(estimator, tmp_path):
    estimator.save(tmp_path / "model")
    return (tmp_path / "model").read_bytes()


def random_features(draw):
    """A dictionary, and its VW text as the manual's table gives it."""
    features, words = {}, ["|"]
    for name in draw.sample(["alpha", "beta", "7", "größe", "x1", "123456789012"], 4):
        value = draw.choice([True, False, None, 0, 3, -0.25, "dog", ["p", "q"]])
        features[name] = value
        if value is True:
            words.append(name)
        elif isinstance(value, str | list):
            words += [f"{name}={one}" for one in ([value] if value == "dog" else value)]
        elif value is not None and value is not False:
            words.append(f"{name}:{value}")
    age = draw.randrange(4)
    return features | {"user": {"age": age, "is": "new"}}, " ".join([*words, f"|user age:{age} is=new"])


@pytest.mark.parametrize("options", REWRITING)
def test_dictionaries_train_the_model_that_their_text_does(tmp_path, options):
    draw = random.Random(1)
    X, texts = zip(*(random_features(draw) for _ in range(60)))
    y, weights = [draw.randrange(1, 4) for _ in X], [draw.choice([0, 0.5, 2]) for _ in X]
    lines = [f"{label} {weight} {text}" for label, weight, text in zip(y, weights, texts)]
    expected = saved(Estimator(oaa=3, **options).fit(lines), tmp_path)
    assert saved(Estimator(oaa=3, **options).fit(X, y, weights), tmp_path) == expected
    assert saved(Estimator(oaa=3, **options).fit(texts, y, weights), tmp_path) == expected


@pytest.mark.parametrize("options", REWRITING[:4])
def test_every_form_of_a_matrix_trains_the_model_that_its_text_does(tmp_path, options, monkeypatch):
    monkeypatch.setattr("l2s_cli.api.data._BLOCK_SIZE", 200)
    draw = np.random.default_rng(2)
    X, y = draw.integers(-2, 3, (50, 12)) / 4, draw.integers(0, 9, 50) / 2
    lines = [f"{label} | " + " ".join(f"{at}:{value}" for at, value in enumerate(row)) for row, label in zip(X, y)]
    expected, sparse = saved(Estimator(**options).fit(lines), tmp_path), scipy.sparse.csr_matrix(X)
    for form in (
        X,
        np.asfortranarray(X, np.float32),
        X.tolist(),
        list(X),
        iter(X),
        sparse,
        sparse.tocoo(),
        list(sparse),
    ):
        assert saved(Estimator(**options).fit(form, y), tmp_path) == expected


def test_an_array_in_a_dictionary_is_named_by_its_places():
    X, lines = [{"v": np.array([0.5, 0, 2])}, {"v": np.arange(3)}], ["| v.0:0.5 v.2:2", "| v.1 v.2:2"]
    model = Estimator().fit(X * 4, [1, -2] * 4)
    assert model.predict(X) == model.predict(lines) != model.predict([{}, {}])


def test_bytes_are_the_names_that_they_spell():
    model = Estimator().fit([{"café": 2, "k": "v", "n": {"a": 1}}, ["w"]] * 4, [1, -1] * 4)
    as_bytes = [{"café".encode(): 2, b"k": b"v", b"n": {b"a": 1}}, [b"w"]]
    assert model.predict(as_bytes) == model.predict(["| café:2 k=v |n a", "| w"])
    assert model.predict_single([b"\xff"]) == model.predict_single([])


def test_costs_and_candidates_train_the_model_that_their_text_does(tmp_path):
    X, y = [["a"], ["b"]] * 3, [{1: 0, 3: 2.5}, {2: 1, 1: 4}] * 3
    lines = ["1:0 3:2.5 | a", "2:1 1:4 | b"] * 3
    assert saved(Estimator(csoaa=3).fit(X, y), tmp_path) == saved(Estimator(csoaa=3).fit(lines), tmp_path)
    X, y = [["shared |s u", {"a": 1}, "| b"]] * 3, [[None, 2, 0.5]] * 3
    lines = ["shared |s u\n1:2 | a\n2:0.5 | b"] * 3
    assert saved(Estimator(csoaa_ldf="m").fit(X, y), tmp_path) == saved(Estimator(csoaa_ldf="m").fit(lines), tmp_path)


def test_trees_take_their_heads_and_relations_from_y(tmp_path):
    X, y = [[{"w": {"dogs": 1}}, {"w": {"bark": 1}}]] * 4, [[(2, 1), (0, 2)]] * 4
    options = {"search_task": "dep_parser", "search": 2, "root_label": "2", "num_label": 2}
    expected = saved(Estimator(**options).fit(["2,1 |w dogs\n0,2 |w bark"] * 4), tmp_path)
    assert saved(Estimator(**options).fit(X, y), tmp_path) == expected
    with pytest.raises(DataError, match=r"X\[0\].*cycle"):
        Estimator(**options).fit(X[:1], [[(2, 1), (1, 2)]])


@pytest.mark.parametrize("columns", [1, 2])
def test_words_and_rows_train_the_model_that_their_file_does(tmp_path, columns):
    rows = [[("Ada", "NNP", "B-PER"), ("saw", "VBD", "O"), ("Zürich", "NNP", "B-LOC")], [("We", "PRP", "O")]] * 5
    X = [[row[:2] if columns == 2 else row[0] for row in one] for one in rows]
    text = "\n".join("".join("\t".join([*row[:columns], row[2]]) + "\n" for row in one) for one in rows)
    (tmp_path / "a.conll").write_text(text, "utf-8")
    from_file = Estimator(search_task="sequencespan").fit(tmp_path / "a.conll")
    from_lists = Estimator(search_task="sequencespan", format="conll").fit(X, [[row[2] for row in one] for one in rows])
    assert saved(from_lists, tmp_path) == saved(from_file, tmp_path)
    assert from_file.predict_scores(X) == from_file.predict_scores(tmp_path / "a.conll")
    with pytest.raises(DataError, match=r"X\[0\]: this model reads"):
        from_file.predict([[("a", "b", "c")]])


def test_any_text_is_a_word_or_a_tag(tmp_path):
    X = [["the", word] for word in ODD] + [[word] for word in ODD]
    y = [["DET", word] for word in ODD] + [[word] for word in ODD]
    Estimator(search_task="sequence", passes=20, holdout_off=True).fit(X, y).save(tmp_path / "model")
    tagger = Estimator.load(tmp_path / "model")
    assert tagger.predict(X) == [tagger.predict_single(x) for x in X] == y
    assert tagger.score(X, y) == 1
    assert [len(one) for one in tagger.predict([ODD, ["\ud800", b"\xff", 7]])] == [len(ODD), 3]


def test_the_kinds_of_span_may_hold_any_text():
    X, y = [["Rio", "Grande", "by", "Eve"]] * 6, [["B-big river", "I-big river", "O", "B-a|b"]] * 6
    tagger = Estimator(search_task="sequencespan", passes=5, holdout_off=True).fit(X, y)
    assert tagger.predict(X) == y
    assert [max(one, key=one.get) for one in tagger.predict_marginals_single(X[0])] == y[0]
    assert not any("%" in tag for tag in tagger.classes_)


def test_a_files_class_with_a_space_is_the_same_class_from_python(tmp_path):
    (tmp_path / "a.conll").write_text("Ada\ta name\nruns\tverb\n\n" * 6)
    tagger = Estimator(search_task="sequence").fit(tmp_path / "a.conll")
    assert tagger.score([["Ada", "runs"]], [["a name", "verb"]]) == 1


def test_decomposed_words_are_their_composed_twins():
    X, y = [["café", "été"], ["cafe", "ete"]] * 4, [["A", "B"], ["C", "D"]] * 4
    tagger = Estimator(search_task="sequence").fit(X, y)
    decomposed = [[unicodedata.normalize("NFD", word) for word in X[0]]]
    assert tagger.predict_scores(decomposed) == tagger.predict_scores(X[:1])


def test_the_start_of_a_document_is_outside_any_span():
    tagger = Estimator(search_task="sequencespan").fit([["Ola", "ran"]] * 8, [["B-PER", "O"]] * 8)
    X = [["-DOCSTART-"], [], ["-DOCSTART-", "Ola", "ran"]]
    assert tagger.predict(X) == [tagger.predict_single(x) for x in X] == [["O"], [], ["O", "B-PER", "O"]]
    assert [[max(one, key=one.get) for one in x] for x in tagger.predict_marginals(X)] == tagger.predict(X)


def test_a_string_is_never_misread_as_a_labelled_row():
    tagger = Estimator(search_task="sequencespan").fit([["Ola", "ran"]] * 8, [["B-PER", "O"]] * 8)
    for strings in (["Niels Bohr", "Lise Meitner"], ["Niels Bohr"], ["Ola", "Niels Bohr"], ["Ola ran far away"]):
        with pytest.raises(DataError, match="list of words"):
            tagger.predict(strings)
    with pytest.raises(DataError, match="list of words"):
        tagger.predict_single("Niels Bohr")
    assert len(tagger.predict_single(["Niels Bohr", "ran"])) == 2
    assert tagger.predict(["Ola B-PER", "ran O"]) == tagger.predict(["Ola", "ran"]) == [["B-PER", "O"]]
    on_features = Estimator(search_task="sequence").fit([["| a", "| b"]] * 3, [[1, 2]] * 3)
    with pytest.raises(DataError, match="no line of VW text"):
        on_features.predict([["1", "2"]])


def test_a_treebanks_tagger_takes_words_and_writes_them_as_a_treebank():
    tagger = Estimator(search_task="sequence").fit(DATA / "parsing.train.conllu")
    assert tagger.predict([["The", "fox"]]) == [["DET", "NOUN"]]
    rows = [row.split("\t") for row in tagger.predict_text([["The", "fox"]]).strip().split("\n")]
    assert [(row[0], row[1], row[3], len(row)) for row in rows] == [("1", "The", "DET", 10), ("2", "fox", "NOUN", 10)]


def test_bad_examples_are_skipped_by_their_places():
    X = [{"a": 1}, {"a": float("inf")}, {"b": 1, "n": {"c": 1}}, {"b": 1}, "| a:1,5", {"a": 1}]
    y = [1, 1, 9, 2, 1, 1]
    with pytest.warns(UserWarning, match="skipped") as caught:
        model = Estimator(oaa=2, skip_bad_lines=True).fit(X, y)
    assert sorted(str(one.message).split(":")[0] for one in caught[:3]) == [f"skipped X[{at}]" for at in (1, 2, 4)]
    clean = Estimator(oaa=2).fit([X[0], X[3], X[5]], [1, 2, 1])
    assert model.predict_scores([X[0], X[3]]) == clean.predict_scores([X[0], X[3]])


@pytest.mark.parametrize(
    ("options", "X", "y", "message"),
    [
        ({}, np.array([[1, 2], [3, np.nan]]), [1, 2], r"X\[1\]: column 1 is nan"),
        ({}, scipy.sparse.csr_array([[1, 0], [0, 1e30]]), [1, 2], r"X\[1\]: column 1 is 1e\+30"),
        ({}, np.eye(2), [1, "2"], r"X\[1\]: the label is '2'"),
        ({"loss_function": "logistic"}, np.eye(2), [1, 3], r"X\[1\]: '3' is not a label for logistic"),
        ({"oaa": 2}, np.eye(2), [1, 5], r"X\[1\]: '5' is not one of the classes"),
        ({}, iter([["a"], ["b"]]), iter([1]), "more examples"),
        ({}, iter([["a"]]), [1, 2], "more entries"),
    ],
)
def test_a_bad_cell_or_label_is_named(options, X, y, message):
    with pytest.raises(DataError, match=message):
        Estimator(**options).fit(X, y)


def test_a_generator_may_be_learned_from_over_several_passes(tmp_path):
    X, y = [{"w": f"{at % 7}"} for at in range(200)], [f"c{at % 7}" for at in range(200)]
    expected = saved(Estimator(oaa=True, passes=3, dev=(X, y)).fit(X, y), tmp_path)
    assert saved(Estimator(oaa=True, passes=3, dev=(iter(X), iter(y))).fit(iter(X), iter(y)), tmp_path) == expected


@pytest.mark.parametrize(
    ("item", "options"),
    [(np.ones(200), {}), ("1 | " + "word " * 200, {}), (np.ones(200), {"oaa": True})],
    ids=["rows", "lines", "read twice"],
)
def test_a_generator_streams_in_flat_memory(item, options, monkeypatch):
    monkeypatch.setattr("l2s_cli.runtime.dataset.GENERATOR_BUDGET", 1 << 20)

    def peak(count):
        y = None if isinstance(item, str) else (1 for _ in range(count))
        tracemalloc.start()
        Estimator(b=10, **options).fit((item for _ in range(count)), y)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(160_000) < 1.5 * peak(40_000)  # Both are long enough to fill the readers' queues.


def test_the_features_of_a_generator_that_waits_on_disk_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr("l2s_cli.runtime.dataset.GENERATOR_BUDGET", 0)
    Estimator(oaa=True, invert_hash=tmp_path / "names").fit(iter([{"tea": 2}, {"ale": 1}]), iter("xy"))
    assert {"tea", "ale"} <= set(re.findall("[a-z]+", (tmp_path / "names").read_text()))
