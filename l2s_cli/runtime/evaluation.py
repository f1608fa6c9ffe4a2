"""Score a model on labelled data: once, or after each pass of its training."""

from collections.abc import Iterable, Sequence
from typing import Any

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.format import OnError, stop_at
from l2s_cli.formats.source import Source
from l2s_cli.metrics.accuracy import Accuracy, ClassAccuracy
from l2s_cli.metrics.answers import Misaligned
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.values import Errors, Signs
from l2s_cli.reductions.one_against_all import OneAgainstAll
from l2s_cli.reductions.regression import Regression
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.passes import Passes, PassOptions
from l2s_cli.runtime.tally import Tally
from l2s_cli.scorers.linear.regressor import UpdateOptions
from l2s_cli.search.task_learner import TaskLearner

Results = dict[str, Any]


def _own_metric(model: Model) -> Metric | None:
    learner = model.learner
    if isinstance(learner, TaskLearner):
        return learner.task.metric()
    if isinstance(learner, OneAgainstAll):
        return ClassAccuracy(learner.labels)
    if isinstance(learner, Regression):
        return Signs() if UpdateOptions(model.settings).loss_function in ("logistic", "hinge") else Errors()
    return None  # A cost-sensitive learner is judged by its loss alone.


class Evaluation:
    """Observes the batches of a started model."""

    def __init__(self, model: Model) -> None:
        self.model, self.tally = model, Tally()
        self.metric = _own_metric(model)
        self.headline = self.metric.headline if self.metric else ""
        self.labelled = 0
        self._guessed = self.metric is None and isinstance(model.learner, TaskLearner)
        if self._guessed:
            self.metric = Accuracy(model.learner.format.labels)

    def __call__(self, batch: Batch) -> None:
        self.tally.add(batch)
        self.labelled += int(batch.visits.array()["labelled"].sum())
        try:
            if self.metric:
                self.metric.add(batch)
        except Misaligned:
            if not self._guessed:
                raise
            self.metric = None  # The task is no tagger, so only its loss is known.

    def results(self, source: str = "") -> Results:
        """The metric's results, the mean loss of the labelled examples, and their number."""
        loss, unlabelled = self.tally.average_since(), self.tally.examples - self.labelled
        if loss is None:
            cause = self.model.learner.format.unlabelled_hint if unlabelled else "the input holds no examples"
            raise DataError(f"{source + ': ' if source else ''}nothing to score: {cause}")
        common = {"loss": loss, "examples": self.labelled} | ({"unlabelled": unlabelled} if unlabelled else {})
        results = self.metric.results() if self.metric else {}
        return results | {name: value for name, value in common.items() if name not in results}


def evaluate(model: Model, blocks: Iterable[Block], on_error: OnError = stop_at) -> Evaluation:
    """Run a model that has started for prediction over blocks of its own format."""
    passes, evaluation = Passes(model, training=False), Evaluation(model)
    passes.on_error, passes.scored = on_error, True
    passes.observers.append(evaluation)
    passes.run_pass(blocks)
    return evaluation


class DevSet:
    """Takes the holdout's place: it scores each pass's model as that would be once saved, so the best is kept."""

    def __init__(self, passes: Passes, sources: Sequence[Source]) -> None:
        if not passes.training:
            raise OptionError("--dev has no effect on prediction; to score a model, use l2s eval")
        for name in ("holdout_period", "holdout_after"):
            if PassOptions(passes.model.settings).given(name):
                raise OptionError(f"--dev takes the holdout's place; leave out --{name}")
        if any(source.size() is None for source in sources):
            raise OptionError("--dev is read after each pass, so it needs a file, not a pipe")
        self.passes, self.sources = passes, sources
        self.results: Results = {}  # Of the latest pass.
        self.headline, self.is_best = "loss", False
        passes.judge = self._judge
        passes.after_pass.append(self._record)

    def _judge(self, model: Model) -> float:
        """Lower for better."""
        copy = model.for_prediction()
        on_error = (lambda error: None) if self.results else self.passes.on_error  # Each is reported once.
        evaluation = evaluate(copy, Dataset(copy.learner.format, self.sources, False, on_error), on_error)
        self.results, self.headline = evaluation.results(self.sources[0].name), evaluation.headline or "loss"
        loss = float(self.results["loss"] if self.headline == "loss" else 100 - self.results[self.headline])
        self.is_best = loss < self.passes.best_loss
        return loss

    def _record(self) -> None:
        point = self.passes.model.curve[-1]
        del point["dev"]
        point[f"dev {self.headline}"] = self.results[self.headline]
