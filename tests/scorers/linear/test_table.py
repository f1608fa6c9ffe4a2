import random

import numpy as np
import pytest

from l2s_cli.errors import ModelError
from l2s_cli.options import Settings
from l2s_cli.runtime import model_file
from l2s_cli.runtime.model import Model
from l2s_cli.scorers import ScorerChoice, Use, choice
from l2s_cli.scorers.linear import table
from tests.support import predict, run, train


@pytest.mark.parametrize("options", [{}, {"initial_weight": 0.1, "l1": 1e-5}, {"oaa": 3}], ids=str)
def test_densifying_changes_neither_the_model_nor_its_predictions(options, monkeypatch):
    draw = random.Random(0)
    text = "".join(f"{draw.randint(1, 3)} | a{draw.randrange(90)} b{draw.randrange(90)}:0.5\n" for _ in range(99))
    results = []
    for fewest in (10**9, 5):
        monkeypatch.setattr(table, "_FEWEST_TO_DENSIFY", fewest)
        model = train(text, passes=2, bit_precision=8, **options)
        assert model.learner.scorer.table.is_dense == (fewest == 5)
        results.append((model_file.encode(model.contents()), predict(model, text + "| unseen\n", raw=True)))
    assert results[0] == results[1]


@pytest.mark.parametrize("options", [{"search_reduction": "softmax"}, {"search_feature_inclusion": 0.5}], ids=str)
def test_a_learner_that_chooses_its_features_resumes_as_it_would_have_gone_on(options, monkeypatch):
    monkeypatch.setattr(table, "_FEWEST_TO_DENSIFY", 5)
    draw = random.Random(0)
    text = "".join(f"{(tag := draw.randint(1, 3))} | t{tag} a{draw.randrange(500)}\n\n" for _ in range(600))
    options = options | {"search": 3, "search_task": "sequence", "bit_precision": 14}
    resumed = Model({"holdout_off": True}, train(text, **options).contents())
    run(resumed, text, training=True)
    assert predict(resumed, text, raw=True) == predict(train(text, passes=2, **options), text, raw=True)


def test_a_value_too_small_for_32_bits_does_not_stop_the_learning():
    assert 0.3 < float(predict(train("1 | a b:1e-50\n"), "| a\n")) < 1


def tagged(classes, count=200):
    draw = random.Random(0)
    words = [[draw.randrange(classes) for _ in range(3)] for _ in range(count)]
    return "".join("".join(f"{word + 1} | w{word} n{draw.randrange(50)}:0.5\n" for word in one) + "\n" for one in words)


@pytest.mark.parametrize(
    "options", [{}, {"search_reduction": "softmax", "l1": 0.1}, {"ftrl": True}, {"structured": "crf"}], ids=str
)
def test_blocks_of_classes_learn_what_whole_rows_do(options, monkeypatch):
    """Scores are summed in another order, so training could part ways at a tie. Few examples keep clear of that."""
    text, found = tagged(30, count=12), []
    for most in (8, 100):
        monkeypatch.setattr(choice, "_MOST_CLASSES_IN_WHOLE_ROWS", most)
        model = train(text, search=30, search_task="sequence", **options)
        assert model.learner.scorers()[0].table.in_blocks == (most == 8)
        found.append((model.learner.scorers()[0].weights(), predict(model, text)))
    (blocks, answers), (rows, expected) = found
    assert (blocks.keys.tolist(), blocks.classes.tolist()) == (rows.keys.tolist(), rows.classes.tolist())
    assert blocks.values == pytest.approx(rows.values, abs=1e-4)
    assert answers == expected


@pytest.mark.parametrize("options", [{}, {"structured": "svm", "svm_threads": 0, "svm_c": 1}], ids=str)
def test_many_classes_take_memory_for_the_weights_that_exist(options):
    text = tagged(300)
    model = train(text, search=300, search_task="sequence", passes=12, **options)
    (scorer,) = model.learner.scorers()
    assert len(scorer.table.values) < 3 * 300 * len(scorer.table.keys) / 2
    gold = [line.split()[0] for line in text.splitlines() if line]
    assert sum(map(str.__eq__, gold, predict(model, text).split())) > 0.9 * len(gold)


@pytest.mark.parametrize(("before", "after"), [(1, 2), (4, 5), (8, 9), (100, 200)])
@pytest.mark.parametrize("use", [Use(flat=True), Use(rate=1.0)], ids=["flat", "margin"])
def test_a_state_fits_a_scorer_of_more_classes(use, before, after):
    kind = ScorerChoice(Settings({"bit_precision": 12}), use)
    narrow = kind.make(before, training=True)
    narrow.set_weight(2**32 - 1, 0.5)
    wide = kind.make(after, True, narrow.state(resumable=True))
    assert wide.key_mask == narrow.key_mask
    assert [column.tolist() for column in wide.weights()] == [column.tolist() for column in narrow.weights()]


@pytest.mark.parametrize(
    "damage",
    [
        {"columns": np.uint8([0, 1, 3])},
        {"counts": np.uint8([4])},
        {"counts": np.int8([3])},
        {"keys": np.uint32([1, 2])},
        {"values": np.zeros((3, 2), np.float32)},
        {"key_bits": 40},
    ],
    ids=str,
)
def test_a_state_that_does_not_fit_is_refused(damage):
    kind = ScorerChoice(Settings({}), Use(flat=True))
    scorer = kind.make(3, training=True)
    scorer.set_weight(1, 0.5)
    with pytest.raises(ModelError, match="damaged"):
        kind.make(3, True, scorer.state(resumable=True) | damage)
