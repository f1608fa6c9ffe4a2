import gzip
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score

import l2s_cli
from l2s_cli import DataError, Estimator, NotFittedError, OptionError
from tests.support import DATA

TAGGING, TOPICS, SENTIMENT = (DATA / f"{name}.train.vw" for name in ("tagging", "topics", "sentiment"))
JOBS = {
    "regression": (
        SENTIMENT,
        "--loss_function logistic -q ww -b 20",
        {"loss_function": "logistic", "q": "ww", "b": 20},
    ),
    "oaa": (TOPICS, "--oaa 4 --passes 4 --l2 1e-4", {"oaa": 4, "passes": 4, "l2": 1e-4}),
    "names": (TOPICS, "--oaa --predict_only_model", {"oaa": True, "predict_only_model": True}),
    "search": (TAGGING, "--search_task sequence --passes 3", {"search_task": "sequence", "passes": 3}),
    "dev": (TOPICS, f"--oaa 4 --passes 3 --dev {TOPICS}", {"oaa": 4, "passes": 3, "dev": TOPICS}),
}
NOTEBOOK = """
from l2s_cli import task

def wrong(guess, token):
    return guess != token.label

@task(hamming=True)
def backwards(search, sentence):
    for token in sentence:
        tag = search.predict(token, reference=token.label)
        search.loss(wrong(tag, token))
        search.output(tag)
"""
WITH_DATA = """
from l2s_cli import Option, Saved, Section, Struct, Task

class Data(Struct):
    shift: int

    def shifted(self, tag):
        return tag + self.shift

class Options(Section):
    shift = Option(0, "Add this to each output.", saved=Saved.DEFAULT)

class Shifted(Task):
    hamming, options = True, (Options,)

    @staticmethod
    def decoder(search, sentence, data):
        for token in sentence:
            search.output(data.shifted(search.predict(token, reference=token.label)))

    def start(self, training):
        self.data = Data(shift=Options(self.settings).shift)
"""


def sentences(path=TAGGING):
    rows = [[line.split() for line in text.splitlines()] for text in path.read_text().strip().split("\n\n")]
    X = [[{"word": row[2], "suffix": row[2][-2:], "first": at == 0} for at, row in enumerate(one)] for one in rows]
    return X, [[f"tag {row[0]}" for row in one] for one in rows]


def bags():
    rows = [line.split() for line in TOPICS.read_text().splitlines()]
    return [dict.fromkeys(row[2:], 1) for row in rows], [10 * int(row[0]) for row in rows]


@pytest.mark.parametrize("job", JOBS)
def test_the_model_and_its_predictions_are_the_shells(l2s, tmp_path, job):
    data, flags, options = JOBS[job]
    l2s(f"train {data} {flags} -f shell.model")
    for given in (data, data.read_text().splitlines()):
        fitted = Estimator(**options).fit(given)
        fitted.save(tmp_path / "python.model")
        assert (tmp_path / "python.model").read_bytes() == (tmp_path / "shell.model").read_bytes()
    printed = l2s(f"predict -i shell.model {data}").stdout
    assert Estimator.load(tmp_path / "shell.model").predict_text(data) == printed
    predicted = np.hstack(fitted.predict(data)).astype(float)
    assert predicted == pytest.approx(np.array(printed.split(), float), abs=1e-5)


def test_evaluate_is_the_shells(l2s, tmp_path):
    fitted = Estimator(search_task="sequence").fit(TAGGING)
    fitted.save(tmp_path / "model")
    printed = json.loads(l2s(f"eval -i model {TAGGING} --json").stdout)
    assert fitted.evaluate(TAGGING)["accuracy"] == pytest.approx(printed["accuracy"], abs=0.01)


def test_conllu_from_files_and_from_text():
    train, test = DATA / "parsing.train.conllu", DATA / "parsing.test.conllu"
    parser = Estimator(search_task="dep_parser").fit(train)
    rows = [line.split("\t") for line in parser.predict_text(test).splitlines()]
    trees = parser.predict(test)
    assert [arc for tree in trees for arc in tree] == [(int(row[6]), row[7]) for row in rows if row[0].isdigit()]
    assert [parser.predict_single(text) for text in test.read_text().strip().split("\n\n")] == trees
    assert parser.score(test) == parser.evaluate(test)["las"] / 100
    tagger = Estimator(search_task="sequence", format="conllu").fit(train.read_text().splitlines())
    assert tagger.predict(test) == Estimator(search_task="sequence").fit(train).predict(test)


def test_several_files_compressed_or_not(tmp_path):
    (tmp_path / "more.gz").write_bytes(gzip.compress(TOPICS.read_bytes()))
    twice = Estimator(oaa=4).fit([TOPICS, tmp_path / "more.gz"])
    assert twice.curve_ == Estimator(oaa=4).fit(TOPICS.read_text().splitlines() * 2).curve_


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pases": 2}, "did you mean passes"),
        ({"oaa": 4, "search_beam": 2}, "no effect"),
        ({"passes": 0}, "from 1"),
        ({"b": 20, "bit_precision": 20}, "both"),
        ({"daemon": True}, "no option"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(OptionError, match=message):
        Estimator(**options).fit(TOPICS)


def test_sequences_of_dictionaries():
    X, y = sentences()
    tagger = Estimator(search_task="sequence", passes=3).fit(X, y)
    predicted = tagger.predict([[], *X, []])
    assert predicted[0] == predicted[-1] == []
    assert predicted[1:-1] == [tagger.predict_single(x) for x in X]
    assert tagger.score(X, y) == pytest.approx(accuracy_score(np.hstack(y), np.hstack(predicted[1:-1])))
    assert tagger.score(X, y) > 0.85
    assert set(tagger.classes_) == set(np.hstack(y))
    marginals = tagger.predict_marginals_single(X[0])
    assert [max(shares, key=shares.get) for shares in marginals] == predicted[1]
    assert [sum(shares.values()) for shares in marginals] == pytest.approx([1] * len(X[0]))


@pytest.mark.parametrize("learner", ["oaa", "csoaa"])
def test_any_text_is_a_name_or_a_label(tmp_path, learner):
    texts = [
        "a b",
        "a",
        "b",
        "a:2",
        "a|b",
        "a\nb",
        "a\rb",
        "a\tb",
        "a%20b",
        "'a",
        ":",
        "|",
        "é",
        "007",
        "7",
        "a,b",
        " ",
    ]
    for X in ([{text: 1.0} for text in texts], [{"": text} for text in texts], [{t: {t: t}} for t in texts]):
        y = texts if learner == "oaa" else [{other: int(other != text) for other in texts} for text in texts]
        Estimator(**{learner: True}, passes=10, holdout_off=True, b=26).fit(X, y).save(tmp_path / "model")
        assert Estimator.load(tmp_path / "model").predict(X) == texts


def test_dictionaries_are_the_features_of_the_same_text():
    X = [{"a": 2, "b": "c", "no": False, "user": {"age": 0.5, "likes": {"y", "x"}}}, ["d", "e"], np.array([3.0, 4.0])]
    lines = ["1 2 | a:2 b=c |user age:0.5 likes=x likes=y", "2 1 | d e", "3 0.5 | 0:3 1:4"]
    assert Estimator(q="uu").fit(X, [1, 2, 3], [2, 1, 0.5]).predict(lines) == Estimator(q="uu").fit(lines).predict(X)


def test_candidates():
    X, y = [[{"good": 1}, {"bad": 1}], [{"bad": 1}, {"bad": 1}, {"good": 1}]], [[0, 1], [1, 1, 0]]
    assert Estimator(csoaa_ldf="m").fit(X * 5, y * 5).predict(X) == [1, 3]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[{"a": 1}], [{"a": float("nan")}]], [["x"], ["y"]], r"X\[1\]: a is nan"),
        ([[{"a": 1}]], [["x", "y"]], "2 labels for 1 tokens"),
        ([[{"a": 1}]], [], "0 entries for 1"),
        ([{"a": 1}], ["x"], "is a list"),
        ([[{"a": object()}]], [["x"]], "a is a object"),
        ([["1 | a"]], [["x"]], "starts with"),
        ("1 | a", None, "names a file"),
        (["1 | a", "1 | a:1,5"], None, "<data>:2: .* decimal comma"),
    ],
)
def test_bad_data_is_named_and_leaves_the_model_alone(X, y, message):
    tagger = Estimator(search_task="sequence").fit([[["a"], ["b"]]] * 3, [["A", "B"]] * 3)
    with pytest.raises(DataError, match=message):
        tagger.fit(X, y)
    assert tagger.predict_single([["a"], ["b"]]) == ["A", "B"]


def test_skipping_bad_lines_warns():
    with pytest.warns(UserWarning, match="<data>:2"):
        assert Estimator(skip_bad_lines=True).fit(["1 | a", "1,5 | b"]).predict_single("| a") > 0


def test_predicting_needs_a_model():
    with pytest.raises(NotFittedError):
        Estimator().predict(["| a"])
    assert not hasattr(Estimator(oaa=3), "classes_")


def test_one_example_means_one():
    fitted = Estimator().fit(SENTIMENT)
    for text in ("| a\n| b", ""):
        with pytest.raises(DataError, match="where one belongs"):
            fitted.predict_single(text)
    long = "|w " + "poor " * 5000
    assert [fitted.predict_single(line) for line in ("|w slow", long)] == fitted.predict(["|w slow", long])


def test_learning_in_parts_equals_learning_at_once():
    lines = TOPICS.read_text().splitlines()
    whole, parts, singly = (Estimator(oaa=4, loss_function="logistic") for _ in range(3))
    whole.fit(lines)
    parts.fit(lines[:10]).partial_fit(lines[10:20]).predict(lines)
    parts.partial_fit(lines[20:])
    singly.learn_single(lines[0])
    for line in lines[1:]:
        assert singly.predict_single(line) == singly.learn_single(line)
    assert whole.predict_proba(lines).tolist() == parts.predict_proba(lines).tolist()
    assert whole.predict_proba(lines).tolist() == singly.predict_proba(lines).tolist()


def test_partial_fit_can_be_told_the_classes():
    model = Estimator(oaa=True).partial_fit([["a"]], ["x y"], classes=["x y", "z"]).partial_fit([["b"]] * 5, ["z"] * 5)
    assert model.predict([["b"]]) == ["z"]
    with pytest.raises(OptionError, match="not known yet"):
        Estimator(oaa=True).learn_single(["a"], "x")


def test_probabilities_are_vws(vw, tmp_path):
    vw(f"-d {TOPICS} --oaa 4 --loss_function logistic --probabilities -f vw.model")
    vw(f"-d {TOPICS} -t -i vw.model --probabilities --loss_function logistic -p shares")
    theirs = [[float(one[2:]) for one in line.split()] for line in (tmp_path / "shares").read_text().splitlines()]
    ours = Estimator(oaa=4, loss_function="logistic").fit(TOPICS).predict_proba(TOPICS)
    assert ours == pytest.approx(np.array(theirs), abs=1e-3)


def test_scikit_learn_can_clone_validate_and_search():
    X, y = bags()
    model = Estimator(oaa=True, loss_function="logistic")
    assert clone(model.fit(X, y)).get_params() == model.get_params()
    assert model.classes_.tolist() == [10, 20, 30, 40]
    assert (
        cross_val_score(model, X, y, cv=3).tolist() == cross_val_score(model, X, y, cv=3, scoring="accuracy").tolist()
    )
    assert cross_val_predict(model, X, y, cv=3, method="predict_proba").shape == (len(X), 4)
    assert Estimator().fit(X, y).score(X, y) == pytest.approx(r2_score(y, Estimator().fit(X, y).predict(X)))
    grid = GridSearchCV(Estimator(search_task="sequence"), {"learning_rate": [0, 0.1]}, cv=2).fit(*sentences())
    assert grid.best_params_ == {"learning_rate": 0.1}


def test_options_given_later_reach_prediction(tmp_path):
    fitted = Estimator(loss_function="logistic").fit(SENTIMENT)
    fitted.save(tmp_path / "model")
    expected = 1 / (1 + np.exp(-np.array(fitted.predict(SENTIMENT))))
    assert Estimator.load(tmp_path / "model", link="logistic").predict(SENTIMENT) == pytest.approx(expected)
    assert fitted.set_params(link="logistic").predict(SENTIMENT) == pytest.approx(expected)
    with pytest.raises(OptionError, match="no effect"):
        Estimator.load(tmp_path / "model", search_beam=2)


def test_a_notebooks_task_trains_saves_and_is_pickled_for_another_process(tmp_path):
    cell = {"__name__": "__main__"}
    exec(compile(NOTEBOOK, "<cell 1>", "exec"), cell)
    X, y = sentences()
    tagger = Estimator(search_task=cell["backwards"]).fit(X, y)
    expected = Estimator(search_task="sequence").fit(X, y).predict(X)
    assert tagger.predict(X) == expected
    tagger.save(tmp_path / "model")
    assert Estimator.load(tmp_path / "model", search_task=cell["backwards"]).predict(X) == expected
    with pytest.raises(OptionError, match="give it again"):
        Estimator.load(tmp_path / "model")
    script = "import pickle, sys; tagger, X, y = pickle.load(sys.stdin.buffer); assert tagger.predict(X) == y"
    subprocess.run([sys.executable, "-c", script], input=pickle.dumps((tagger, X, expected)), check=True)


def test_a_notebooks_task_with_its_own_options_and_data_is_pickled():
    cell = {"__name__": "__main__"}
    exec(compile(WITH_DATA, "<cell 2>", "exec"), cell)
    tagger = Estimator(search_task=cell["Shifted"], shift=100, search=2).fit([[["a"], ["b"]]] * 3, [[1, 2]] * 3)
    assert pickle.loads(pickle.dumps(tagger)).predict_single([["a"], ["b"]]) == [101, 102]


def test_the_best_answers_come_in_order():
    X, y = sentences()
    tagger = Estimator(search_task="sequence").fit(X, y).set_params(search_beam=4, search_kbest=3)
    for ranked, best in zip(tagger.predict_best(X), tagger.predict(X), strict=True):
        answers, scores = zip(*ranked)
        assert (answers[0], len(set(map(tuple, answers))), list(scores)) == (best, 3, sorted(scores, reverse=True))


def test_the_bandit_learns_from_losses_that_come_late():
    bandit, liked = Estimator(search_task="sequence", search=3, search_bandit=1), {"a": 3, "b": 1, "c": 2}
    for _ in range(40):
        for word, trial in [(word, bandit.explore([[word]])) for word in [*liked] * 3]:
            bandit.reinforce(trial, trial.answer != [liked[word]])
    assert bandit.predict([[[word]] for word in liked]) == [[label] for label in liked.values()]
    with pytest.raises(OptionError, match="already"):
        bandit.reinforce(trial, 0)


def test_threads_may_share_an_estimator():
    X, y = sentences()
    tagger = Estimator(search_task="sequence").fit(X, y)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(tagger.predict_single, X * 5)) == tagger.predict(X) * 5


def test_ctrl_c_stops_an_endless_fit_and_keeps_what_was_learned(monkeypatch):
    from l2s_cli.runtime.passes import Passes

    end_pass, sent = Passes.end, []

    def interrupt_once(*arguments):
        end_pass(*arguments)
        if not sent:
            sent.append(os.kill(os.getpid(), signal.SIGINT))

    monkeypatch.setattr(Passes, "end", interrupt_once)
    tagger, threads = Estimator(search_task="sequence", passes=10**9, holdout_off=True), set(threading.enumerate())
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts by ignoring it.
    with pytest.raises(KeyboardInterrupt):
        tagger.fit(TAGGING)
    signal.signal(signal.SIGINT, before)
    assert all(thread.daemon for thread in set(threading.enumerate()) - threads)
    assert tagger.score(TAGGING) > 0.8


def test_every_export_exists_and_none_is_loaded_early():
    assert all(getattr(l2s_cli, name) is not None for name in l2s_cli._HOMES)
    subprocess.run([sys.executable, "-c", "import l2s_cli, sys; assert 'numpy' not in sys.modules"], check=True)


def test_a_whole_float_is_the_class_of_its_integer():
    X, y = [["red"], ["green"]] * 5, [1, 2] * 5
    assert Estimator(oaa=True).fit(X, y).score(X, np.array(y, float)) == 1
    assert Estimator(oaa=True).fit(X, np.array(y, float)).score(X, y) == 1


def test_scoring_leaves_the_classes_as_they_were_spelled():
    model = Estimator(oaa=True).fit(["1 | red", "2 | green"] * 5)
    assert model.score([["red"], ["green"]], [1, 2]) == 1
    assert model.predict([["red"]]) == ["1"]


def test_a_sparse_matrix_is_read_as_the_dense_one():
    X, y = CountVectorizer().fit_transform(["good good fun", "dull", "", "fun dull"]), [2, -1, 0, 0.5]
    expected = Estimator().fit(X.toarray(), y).predict(X.toarray())
    assert len(set(expected)) == 4
    assert Estimator().fit(X.todok(), y).predict(X) == pytest.approx(expected)


def test_words_and_their_tags_are_the_rows_of_a_conll_file(tmp_path):
    X, y = [["Ada", "saw", "New York"], ["We", "left"]] * 4, [["name", "verb", "name"], [None, "verb"]] * 4
    (tmp_path / "a.conll").write_text("Ada\tname\nsaw\tverb\nNew York\tname\n\nWe\t_\nleft\tverb\n\n" * 4)
    from_lists = Estimator(search_task="sequence", format="conll").fit(X, y)
    from_file = Estimator(search_task="sequence").fit(tmp_path / "a.conll")
    assert from_lists.predict_scores(X) == from_file.predict_scores(X)
    assert from_lists.evaluate(X, y)["tokens"] == 16


def test_a_conllu_tagger_reads_plain_words(tmp_path):
    Estimator(search_task="sequence").fit(DATA / "parsing.train.conllu").save(tmp_path / "model")
    assert Estimator.load(tmp_path / "model", format="conll").predict([["The", "fox"]]) == [["DET", "NOUN"]]


def test_a_graphs_nodes_take_their_labels_from_y():
    X, y = [["|n match", "|n recipe", "1,2 |e link"]] * 6, [["sport", "food, drink", None]] * 6
    assert Estimator(search_task="graph").fit(X, y).predict(X[:1]) == [["sport", "food, drink"]]


def test_the_marginals_of_spans_are_named_by_the_predicted_labels():
    X, y = [["Ada", "Byron", "met", "Bob"]] * 9, [["B-PER", "E-PER", "O", "S-PER"]] * 9
    model = Estimator(search_task="sequencespan", format="conll").fit(X, y)
    assert [max(one, key=one.get) for one in model.predict_marginals_single(X[0])] == y[0]


def test_unpickling_leaves_a_notebooks_task_bound_to_the_notebook():
    notebook = {"__name__": "__main__"}
    exec(NOTEBOOK, notebook)
    pickle.loads(pickle.dumps(Estimator(search_task=notebook["backwards"])))
    assert notebook["backwards"].decoder.__globals__ is notebook


def test_the_options_that_write_files_write_the_shells(l2s, tmp_path):
    X, y = [{"a b": 2, "u": {"x": "y"}}, np.array([0, 3.0]), "|u x=z"] * 4, ["p", "q", "r"] * 4
    (tmp_path / "data.vw").write_text("p | a%20b:2 |u x=y\nq | 1:3\nr |u x=z\n" * 4)
    outputs = {"f": "model", "readable_model": "weights", "invert_hash": "names", "p": "predictions"}
    flags = "-f model --readable_model weights --invert_hash names -p predictions"
    l2s(f"train data.vw --oaa -q uu --passes 2 --holdout_off --save_per_pass {flags}")
    (tmp_path / "python").mkdir()
    paths = {option: tmp_path / "python" / name for option, name in outputs.items()}
    Estimator(oaa=True, q="uu", passes=2, holdout_off=True, save_per_pass=True, **paths).fit(X, y)
    for name in (*outputs.values(), "model.1", "model.2"):
        assert (tmp_path / "python" / name).read_bytes() == (tmp_path / name).read_bytes()
    assert "u^x=y*u^x=y" in (tmp_path / "names").read_text()


def test_a_ratio_is_kept_as_in_the_shell(l2s, tmp_path):
    fitted = Estimator(oaa=4, ratio="1@0.6").fit(TOPICS)
    fitted.save(tmp_path / "model")
    printed = list(map(int, l2s(f"predict -i model {TOPICS} --ratio 1@0.6").stdout.split()))
    assert fitted.predict(TOPICS) == Estimator.load(tmp_path / "model", ratio="1@0.6").predict(TOPICS) == printed
    assert printed != Estimator.load(tmp_path / "model").predict(TOPICS)


@pytest.mark.parametrize("learner", ["oaa", "csoaa", "wap"])
def test_the_scores_of_classes_are_those_that_the_shell_writes(l2s, tmp_path, learner):
    y = ["hot", "cold"] * 5 if learner == "oaa" else [{"hot": 0, "cold": 1}, {"hot": 1, "cold": 0}] * 5
    fitted = Estimator(**{learner: True}).fit([["tea"], ["beer"]] * 5, y)
    fitted.save(tmp_path / "model")
    (tmp_path / "new.vw").write_text("| beer\n")
    l2s("predict -i model new.vw -r raw")
    written = {name: float(score) for name, score in (one.split(":") for one in (tmp_path / "raw").read_text().split())}
    assert fitted.predict_scores([["beer"]]) == [pytest.approx(written, abs=1e-5)]
    assert written.keys() == {"hot", "cold"}


@pytest.mark.parametrize("options", [{"search_task": "sequence"}, {"search_task": "sequencespan"}, {"oaa": True}])
def test_new_labels_are_learned_later(options):
    def data(word, label):
        return ([[word]] * 8, [label] * 8) if "oaa" in options else ([["to", word]] * 8, [["O", label]] * 8)

    model = Estimator(**options).fit(*data("Ada", "B-a name"))
    model.partial_fit(*map(iter, data("Oslo", "B-a place")))
    for x, y in zip(*data("1066", "B-a year")):
        model.learn_single(x, y)
    for word, label in (("Ada", "B-a name"), ("Oslo", "B-a place"), ("1066", "B-a year")):
        for _ in range(3):
            model.partial_fit(*data(word, label))
        assert model.predict(data(word, label)[0]) == data(word, label)[1]
    assert "B-unmet" in model.partial_fit(*data("Ada", "B-a name"), classes=["B-unmet"]).classes_


def test_threads_take_turns_at_learning(tmp_path):
    X, y = sentences()
    shared, alone = Estimator(search_task="sequence"), Estimator(search_task="sequence")

    def learn_and_predict(_):
        return len(shared.partial_fit(X, y).predict(X))

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(learn_and_predict, range(12))) == [len(X)] * 12
    for _ in range(12):
        alone.partial_fit(X, y)
    assert shared.predict_scores(X) == alone.predict_scores(X)
    assert len(shared.curve_) == 12


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["predict", "partial_fit"])
def test_a_child_that_is_forked_during_a_call_can_answer(method):
    X, y = sentences()
    tagger, inside, forked = (
        Estimator(search_task="sequence").fit(X, y).partial_fit(X, y),
        *(threading.Event() for _ in "ab"),
    )
    expected = tagger.predict(X)

    def stalling():
        yield X[0]
        inside.set()
        forked.wait()

    thread = threading.Thread(target=getattr(tagger, method), args=[stalling(), y[:1]][: 1 + (method != "predict")])
    thread.start()
    inside.wait()
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit(not (tagger.predict(X) == expected and tagger.partial_fit(X, y).predict_single(X[0])))
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0


def test_a_loaded_model_has_the_options_that_train_it_again(tmp_path):
    for data, options in [
        (TOPICS, {"oaa": True, "bit_precision": 20, "quadratic": ["ww"]}),
        (DATA / "names.train.conll", {"search_task": "sequencespan", "search_history_length": 3}),
        (DATA / "parsing.train.conllu", {"search_task": "dep_parser"}),
    ]:
        Estimator(**options).fit(data).save(tmp_path / "model")
        loaded = Estimator.load(tmp_path / "model")
        assert {name: value for name, value in loaded.get_params().items() if name != "format"} == options
        clone(loaded).fit(data).save(tmp_path / "again")
        assert (tmp_path / "again").read_bytes() == (tmp_path / "model").read_bytes()


@pytest.mark.parametrize(
    ("data", "options", "example"),
    [
        (TOPICS, {"oaa": 4}, {"a": 1}),
        (TAGGING, {"search_task": "sequence"}, "|w a\n|w b"),
        (DATA / "names.train.conll", {"search_task": "sequencespan"}, ["Ada", "sails"]),
        (DATA / "parsing.train.conllu", {"search_task": "dep_parser"}, "# Go\n1\tGo\tgo\tVERB\t_\t_\t_\t_\t_\t_"),
    ],
)
def test_a_loaded_model_needs_no_more_code_to_answer(tmp_path, data, options, example):
    Estimator(**options).fit(data).save(tmp_path / "model")
    script = f"""
import sys
from l2s_cli import Estimator
from l2s_cli.native import Entry
model, late, load = Estimator.load({str(tmp_path / "model")!r}), [], Entry.load
Entry.load, modules = lambda entry: late.append(entry.py_func.__name__) or load(entry), set(sys.modules)
assert model.predict([{example!r}] * 300)[0] == model.predict_single({example!r})
print(late, sorted(set(sys.modules) - modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[] []\n"
