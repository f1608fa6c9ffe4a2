import random

import pytest

from l2s_cli.runtime import model_file
from l2s_cli.runtime.model import Model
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
