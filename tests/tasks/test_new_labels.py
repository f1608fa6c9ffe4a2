"""A resumed model learns labels that its first data lacked, and keeps what it knew."""

import re

import pytest

from l2s_cli import Estimator
from l2s_cli.errors import DataError
from l2s_cli.runtime.model import Model
from tests.support import predict, run, source, train

OLD = "Ada n B-PER\nLovelace n I-PER\nwrote v O\n\nit p O\nrained v O\n\n" * 4
NEW = "an d O\noil n B-THING\nlamp n I-THING\n\nold a B-PER\nTom n I-PER\n\n" * 4
SPANS = {"search_task": "sequencespan"}


def resumed(model, text, **options):
    later = Model({"holdout_off": True, "passes": 5} | options, model.contents())
    run(later, text, training=True)
    return later


@pytest.mark.parametrize(
    "options",
    [
        {"search_task": "sequence"},
        {"search_task": "sequence_ctg"},
        {"search_task": "sequence", "structured": "perceptron"},
        SPANS,
        SPANS | {"label_column": "2,3"},
        SPANS | {"structured": "crf"},
        SPANS | {"structured": "svm", "label_column": "2,3"},
    ],
)
def test_a_tagger_learns_them_and_forgets_nothing(options):
    first = train(OLD, format="conll", passes=5, **options)
    inputs = r" .*" if "label_column" in options else r" \S+$"
    for text, model in [(OLD, first), (OLD + NEW, resumed(first, NEW + OLD[: len(OLD) // 4]))]:
        assert predict(model, re.sub(inputs, "", text, flags=re.MULTILINE)) == text


@pytest.mark.parametrize(
    "options", [{"search_beam": 1}, {"search_beam": 1, "label_column": "2,3"}, {"structured": "perceptron"}]
)
def test_the_old_labels_keep_their_scores(options):
    first = train(OLD, format="conll", **SPANS, **options)
    wider = Model({}, first.contents())
    wider.start(True, wider.format.read(source(NEW)))
    before, after = (set(re.findall(r"[^:\n]+:\S+", predict(one, "Ada n\n", raw=True))) for one in (first, wider))
    assert {one.strip() for one in before} < {one.strip() for one in after}


@pytest.mark.parametrize("options", [{}, {"search_beam": 1}, {"structured": "perceptron"}], ids=str)
def test_a_long_first_training_does_not_drown_them(options):
    first = train(OLD * 100, format="conll", passes=5, **SPANS, **options)
    later = resumed(first, (NEW + OLD[: len(OLD) // 4]) * 2, passes=1)
    assert predict(later, re.sub(r" \S+$", "", OLD + NEW, flags=re.MULTILINE)) == OLD + NEW


def test_a_classifier_learns_them():
    later = resumed(train("cat | fur\nhen | feathers\n" * 3, oaa=0), "eel | slime\ncat | fur\n" * 3)
    assert predict(later, "| fur\n| feathers\n| slime\n").split() == ["cat", "hen", "eel"]


def test_a_new_label_that_is_no_span_tag_is_named_at_its_row():
    with pytest.raises(DataError, match="text:2: the label 'THING' is not a span tag"):
        resumed(train(OLD, format="conll", **SPANS), "an d O\noil n THING\n")


def test_labels_that_were_listed_do_not_grow():
    with pytest.raises(DataError, match="'eel' is not one of the classes"):
        resumed(train("cat | fur\n", oaa=0, named_labels="cat,hen"), "eel | slime\n")


@pytest.mark.parametrize("options", [{}, {"structured": "crf"}])
def test_partial_fit_learns_them_and_outlives_a_bad_one(options):
    tagger = Estimator(format="conll", **SPANS, **options).partial_fit([["Ada", "wrote"]] * 4, [["B-PER", "O"]] * 4)
    with pytest.raises(DataError, match="'THING' is not a span tag"):
        tagger.partial_fit([["lamp"]], [["THING"]])
    words, tags = [["Ada", "lit", "oil", "lamps"]], [["B-PER", "O", "B-THING", "I-THING"]]
    assert tagger.partial_fit(words * 9, tags * 9).predict(words) == tags
