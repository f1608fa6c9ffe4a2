"""scikit-learn judges whether an estimator keeps its conventions."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_blobs, make_regression
from sklearn.ensemble import BaggingClassifier, BaggingRegressor, StackingClassifier, StackingRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from l2s_cli import DataError, Estimator

ONLINE = "An online learner depends on the order of its examples, which this check shuffles."
CANNOT_APPLY = {
    "check_sample_weight_equivalence_on_dense_data": ONLINE,
    "check_sample_weight_equivalence_on_sparse_data": ONLINE,
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("options", [{}, {"oaa": True}, {"oaa": True, "loss_function": "logistic"}], ids=str)
def test_scikit_learns_own_checks(options):
    results = check_estimator(Estimator(**options), expected_failed_checks=CANNOT_APPLY, on_fail=None)
    assert {one["check_name"]: repr(one["exception"]) for one in results if one["status"] == "failed"} == {}
    assert sum(one["status"] == "passed" for one in results) > 50


@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_classifiers_can_be_bagged_and_stacked(loss):
    X, y = make_blobs(240, 4, random_state=3)
    X, y, base = (
        StandardScaler().fit_transform(X),
        np.array(["ash", "elm", "oak"])[y],
        Estimator(oaa=True, loss_function=loss),
    )
    for ensemble in (BaggingClassifier(base, 4, random_state=0), StackingClassifier([("l2s", base)], cv=3)):
        assert ensemble.fit(X[:180], y[:180]).score(X[180:], y[180:]) > 0.9


def test_regressors_can_be_bagged_and_stacked():
    X, y = make_regression(400, 4, random_state=3)
    y = y / y.std()
    for ensemble in (BaggingRegressor(Estimator(), 4, random_state=0), StackingRegressor([("l2s", Estimator())], cv=3)):
        assert ensemble.fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.9


def test_a_pipeline_can_be_searched_over_and_ranked_by_its_scores():
    texts = [f"{mood} {filler}" for filler in "abcdefghijkl" for mood in ("fine fun", "dull poor")]
    pipeline = make_pipeline(TfidfVectorizer(), Estimator(oaa=True))
    search = GridSearchCV(pipeline, {"estimator__learning_rate": [0, 0.5]}, cv=3, scoring="roc_auc")
    search.fit(texts, ["good", "bad"] * 12)
    assert (search.best_params_, search.best_score_) == ({"estimator__learning_rate": 0.5}, 1)
    assert search.predict(["so dull", "such fun"]).tolist() == ["bad", "good"]


def test_a_clone_of_a_loaded_model_starts_afresh(tmp_path):
    X, y = [[f"only{at}"] for at in range(120)], np.random.default_rng(0).choice(["x", "y"], 120).tolist()
    options = {"oaa": True, "b": 20, "loss_function": "logistic"}
    Estimator(**options, passes=9, holdout_off=True).fit(X, y).save(tmp_path / "model")
    loaded = Estimator.load(tmp_path / "model")
    assert loaded.score(X, y) == 1
    assert cross_val_score(loaded, X, y, cv=3).tolist() == cross_val_score(Estimator(**options), X, y, cv=3).tolist()
    assert clone(loaded).fit(X, y).predict_proba(X).tolist() == Estimator(**options).fit(X, y).predict_proba(X).tolist()


def test_scikit_learn_is_not_needed():
    script = """
import sys
sys.modules["sklearn"] = sys.modules["scipy"] = None
import numpy as np
from l2s_cli import Estimator, NotFittedError
model = Estimator(oaa=True)
try:
    model.predict(np.eye(2))
except NotFittedError:
    print(*model.fit(np.eye(2)[[0, 1] * 5], np.array([["a"], ["b"]] * 5)).predict(np.eye(2)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "a b\n"


class Table:
    """As much of a data frame as l2s looks at."""

    def __init__(self, **columns):
        self.columns, self.cells = list(columns), np.array(list(columns.values()), object).T

    def __array__(self, dtype=None, copy=None):
        return self.cells


def test_a_table_must_have_the_columns_of_training():
    model = Estimator(oaa=True).fit(Table(wet=[True, False] * 5, heat=[0, 0.5] * 5), ["rain", "sun"] * 5)
    assert model.predict(Table(wet=[False], heat=[0.5])).tolist() == ["sun"]
    with pytest.raises(DataError, match="same order"):
        model.predict(Table(heat=[0.5], wet=[False]))
    with pytest.raises(DataError, match="only numbers"):
        model.predict(Table(wet=["no"], heat=[0.5]))
    with pytest.raises(DataError, match="expecting 2 features"):
        model.predict_single(np.ones(3))
