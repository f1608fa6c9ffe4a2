import json

import pytest

from l2s_cli import Estimator
from l2s_cli.errors import DataError, OptionError
from tests.support import DATA, predict, train

MODELS = ["perceptron", "crf", "svm"]
NAMES = (DATA / "names.train.conll").read_text()
SPANS = {"search_task": "sequencespan", "format": "conll", "passes": 10}
# Only the last word tells the labels of those before it, which a greedy tagger cannot know.
LATE = "1 | a\n1 | a\n1 | x\n\n2 | a\n2 | a\n2 | y\n\n" * 50
TAGS = {"search": 2, "search_task": "sequence", "passes": 5}


def agrees(answer):
    return all(row[-1] == row[-2] for row in map(str.split, answer.splitlines()) if row)


@pytest.mark.parametrize("structured", MODELS)
def test_a_later_word_decides_earlier_labels(structured):
    model = train(LATE, structured=structured, **TAGS)
    assert predict(model, "| a\n| a\n| y\n\n| a\n| a\n| x\n").split() == list("222111")


@pytest.mark.parametrize("structured", MODELS)
def test_spans_are_learned_and_threads_change_no_answer(structured):
    model = train(NAMES, structured=structured, **SPANS)
    answer = predict(model, NAMES * 4, threads=3)
    assert agrees(answer)
    assert answer == predict(model, NAMES * 4, threads=1)


def test_touching_spans_are_written_in_the_scheme_of_the_data():
    text = "Ann I-PER\nLee I-PER\nBob B-PER\nran O\n\nsaw O\nBob I-PER\n\n" * 5
    assert agrees(predict(train(text, structured="crf", **SPANS), text))


@pytest.mark.parametrize("structured", MODELS)
def test_missing_labels_are_filled_in(structured):
    model = train(LATE + "| b\n2 | z\n\n" * 10, structured=structured, **TAGS)
    assert predict(model, "| b\n| z\n").split()[-1] == "2"


@pytest.mark.parametrize("structured", MODELS)
def test_allowed_transitions_bind_even_against_the_labels(structured, tmp_path):
    (tmp_path / "pairs").write_text("0:1 1:2 2:1 2:0")
    options = TAGS | {"structured": structured, "search_allowed_transitions": tmp_path / "pairs"}
    model = train("1 | a\n1 | a\n\n", **options)
    assert predict(model, "| a\n" * 4).split() == list("1212")
    with pytest.raises(DataError, match=r"4.*no sequence of labels as long"):
        predict(model, "| a\n| a\n\n| a\n| a\n| a\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"search_task": "argmax"}, "needs --search_task sequence"),
        ({"search_task": None}, "needs --search_task sequence"),
        ({"search_task": "sequencespan", "search": 3, "search_span_loss": "f1"}, "use svm"),
        ({"search": 5000}, "up to 2,000 states"),
    ],
)
def test_what_a_chain_cannot_do_is_refused(options, message):
    with pytest.raises(OptionError, match=message):
        train(LATE, structured="crf", **TAGS | options)


@pytest.mark.parametrize("option", ["--search_beam 4", "--svm_c 1", "--power_t 0.1"])
def test_options_of_other_learners_are_refused(l2s, option):
    done = l2s(f"train --search 2 --search_task sequence --structured crf {option}", stdin=LATE, fails=True)
    assert f"{option.split()[0]} has no effect on --structured crf" in done.stderr


@pytest.mark.parametrize("structured", MODELS)
def test_workers_train_a_model_that_the_other_commands_take(l2s, structured):
    data = DATA / "names.train.conll"
    l2s(f"train --search_task sequencespan --structured {structured} --passes 6 --holdout_off --workers 2 -f m", data)
    assert json.loads(l2s("eval -i m --json", data).stdout)["f1"] > 90
    assert structured in l2s("inspect m").stdout


def test_python_gives_the_marginals_of_a_crf():
    crf = Estimator(structured="crf", holdout_off=True, **TAGS).fit(LATE.splitlines())
    first = crf.predict_marginals_single(["| a", "| a", "| y"])[0]
    assert sum(first.values()) == pytest.approx(1)
    assert first[2] > first[1]
