import pytest

from l2s_cli.errors import OptionError
from l2s_cli.runtime import jobs
from l2s_cli.runtime.model import Model
from tests.support import Each, predict, source, train
from tests.tasks.dep_parser.test_parser import CONLLU, TEST, TRAIN, heads, las, sentences
from tests.tasks.dep_parser.trees import is_tree


@pytest.fixture(scope="module")
def model():
    return train(TRAIN, **CONLLU, feature_price=0.05)


def features_used(model, price):
    loaded, counts = Model({"feature_price": price}, model.contents()), []
    jobs.predict(loaded, [source(TEST)], [Each(lambda batch: counts.append(batch.visits.array()["features"].sum()))])
    return sum(counts)


def test_at_no_price_it_parses_as_without_a_budget(model):
    assert predict(model, TEST, raw=True, feature_price=0) == predict(train(TRAIN, **CONLLU), TEST, raw=True)


def test_a_higher_price_buys_fewer_features(model):
    free, fair, dear = (features_used(model, price) for price in (0, 0.05, 0.9))
    assert free > fair >= dear
    assert dear < free / 2


@pytest.mark.parametrize("price", [0.05, 0.9])
def test_guesses_make_good_trees(model, price):
    parsed = predict(model, TEST, feature_price=price)
    assert all(is_tree(heads(sentence)) for sentence in sentences(parsed))
    assert las(TEST, parsed) > 0.8


def test_it_is_refused_where_it_cannot_work(model):
    with pytest.raises(OptionError, match="greedy"):
        predict(model, TEST, search_beam=2)
    with pytest.raises(OptionError, match="trained with it"):
        predict(train(TRAIN, **CONLLU), TEST, feature_price=0.1)
