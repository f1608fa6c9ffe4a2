"""Scores and probabilities in the shapes that scikit-learn expects."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.api.inputs import Input
from l2s_cli.api.session import Session
from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.reductions.line_predictor import GLF1, IDENTITY
from l2s_cli.reductions.one_against_all import OneAgainstAll
from l2s_cli.reductions.regression import Regression
from l2s_cli.runtime.evaluation import Evaluation
from l2s_cli.scorers import LossOptions


def in_order(classes: list[Any]) -> NDArray[Any]:
    """Sorted, numbers first. Labels of several types stay as they are, where numpy would make text of them all."""
    ordered = sorted(classes, key=lambda label: (isinstance(label, str), label))
    return np.array(ordered, object if len(set(map(type, classes))) > 1 else None)


def score(session: Session, given: Input) -> float:
    evaluation = Evaluation(session.model)
    labels: list[NDArray[Any]] = []

    def observe(batch: Batch) -> None:
        evaluation.after_batch(batch)
        visits = batch.visits.array()
        labels.append(np.stack([visits["label"], visits["weight"] * visits["labelled"]]))

    session.observe(given, observe, scored=True)
    results = evaluation.results()
    if "rmse" in results:
        values, weights = np.hstack(labels)
        variance = np.average((values - np.average(values, weights=weights)) ** 2, weights=weights)
        return float(1 - results["rmse"] ** 2 / variance if variance else results["rmse"] == 0)
    headline = evaluation.headline or "accuracy"
    return float(results[headline] / 100 if headline in results else -results["loss"])


def probabilities(session: Session, given: Input) -> NDArray[np.float64]:
    """The sigmoid of each class's score, scaled to sum to 1, as in VW. A binary model has the classes −1 and 1."""
    learner, settings = session.learner, session.model.settings
    if not isinstance(learner, OneAgainstAll | Regression) or LossOptions(settings).loss_function != "logistic":
        raise OptionError("probabilities need loss_function='logistic', alone or with oaa")
    if isinstance(learner, Regression):
        margins = np.array(session.collect(given, lambda batch: batch.visits.array()["score"].tolist()))
        shares = np.tanh(np.stack([-margins, margins], axis=1) / 2) + 1
    else:
        classes, scores = in_order(session.answers.classes).tolist(), session.answers.scores
        rows = session.collect(given, lambda batch: [scores(batch, visit)[0] for visit in batch.visits], True)
        linked = np.array([[row[label] for label in classes] for row in rows]).reshape(-1, len(classes))
        link = learner.predictor.link
        shares = np.exp(-np.logaddexp(0, -linked)) if link == IDENTITY else linked + (link == GLF1)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
