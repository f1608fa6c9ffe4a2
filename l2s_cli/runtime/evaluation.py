"""Score a model on labelled data: once, or after each pass of its training."""

from collections.abc import Iterable
from typing import Any

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.format import OnError, stop_at
from l2s_cli.formats.registry import by_extension
from l2s_cli.metrics.accuracy import Accuracy
from l2s_cli.metrics.answers import Misaligned
from l2s_cli.reductions.answers import Kind
from l2s_cli.runtime.callbacks import Callback, Job
from l2s_cli.runtime.dataset import Dataset, is_stream
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.options import PassOptions
from l2s_cli.runtime.pipeline import through_earlier_stages
from l2s_cli.runtime.results import shown
from l2s_cli.runtime.runner import Runner
from l2s_cli.runtime.tally import Tally

Results = dict[str, Any]


class Evaluation(Callback):
    """Scores a model's answers by their own metric. A task that has none is scored as a tagger, if it is one."""

    needs_labels = True

    def __init__(self, model: Model) -> None:
        self.model, self.tally, self.labelled = model, Tally(), 0
        if model.last.has_started:
            self._choose_metric()

    @classmethod
    def of(cls, model: Model) -> "Evaluation":
        """The one for a job. It scores a treebank's model from raw text, if that has a tokenizer among other stages."""
        from_text = model.has_tokenizer and len(model.stages) > 1 and not model.has_further_stage
        return _EvaluationFromText(model) if from_text else cls(model)

    def start(self, job: Job) -> None:
        self._choose_metric()

    def _choose_metric(self) -> None:
        self.metric = self.model.answers.metric()
        self._guessed = self.metric is None and self.model.answers.kind is Kind.STRUCTURE
        if self._guessed:
            self.metric = Accuracy(self.model.format.labels)

    @property
    def headline(self) -> str:
        """The name of the main score. A task's own metric may show it only with its `results`."""
        return self.metric.headline if self.metric and not self._guessed else ""

    def after_batch(self, batch: Batch) -> None:
        self.tally.add(batch)
        self.labelled += int(batch.visits.array()["labelled"].sum())
        try:
            if self.metric and len(batch.visits):
                self.metric.add(batch)
        except Misaligned:
            if not self._guessed:
                raise
            self.metric = None  # The task is no tagger, so only its loss is known.

    def results(self, source: str = "") -> Results:
        """The metric's results, the mean loss of the labelled examples, and their number."""
        loss, unlabelled = self.tally.average_since(), self.tally.examples - self.labelled
        if loss is None:
            cause = self.model.format.unlabelled_hint if unlabelled else "the input holds no examples"
            raise DataError(f"{source + ': ' if source else ''}nothing to score: {cause}")
        common = {"loss": loss, "examples": self.labelled} | ({"unlabelled": unlabelled} if unlabelled else {})
        results = self.metric.results() if self.metric else {}
        return results | {name: value for name, value in common.items() if name not in results}


class _EvaluationFromText(Evaluation):
    """The gold analysis comes from the tokenizer's input, and the last stage sees none of it."""

    def __init__(self, model: Model) -> None:
        from l2s_cli.metrics.from_text import FromText

        if model.input_format != "conllu":
            raise OptionError("a treebank's model is scored on CoNLL-U; name the file so, or give --format conllu")
        self.from_text = FromText(model.answers.write)
        self.after_tokenizer = self.from_text.add_gold
        super().__init__(model)

    def _choose_metric(self) -> None:
        self.metric, self._guessed = self.from_text, False

    def after_batch(self, batch: Batch) -> None:
        self.from_text.add_answers(batch)

    def results(self, source: str = "") -> Results:
        if not self.from_text.gold:
            raise DataError(f"{source + ': ' if source else ''}nothing to score: the input holds no examples")
        return self.from_text.results()


def evaluate(model: Model, blocks: Iterable[Block], on_error: OnError = stop_at) -> Evaluation:
    """Run the last stage of a model that has started for prediction, over blocks of its format."""
    evaluation = Evaluation(model)
    Runner(model.last, evaluation.after_batch, on_error, scored=True).predict(blocks)
    return evaluation


def _format_of_dev(job: Job) -> str | None:
    """That of the training data, unless no --format is given and the file's extension names another."""
    model, name = job.model, job.dev[0].name
    trained = model.input_format if model.is_treebanks else model.format.name
    named = by_extension(name)
    is_alike = named in (None, trained, *map(by_extension, job.settings.files))
    if is_alike or not trained or "format" in job.settings.given:
        return trained or None
    if {trained, named} != {"conll", "jsonl"}:
        raise OptionError(
            f"--dev {name} is named as {named}, but the training data is {trained}; give a file of that format,"
            f" or if it is one, --format {trained}"
        )
    return named


class DevSet:
    """Takes the holdout's place: it scores each pass's model as that would be once saved."""

    def __init__(self, job: Job) -> None:
        for name in ("holdout_period", "holdout_after"):
            if PassOptions(job.settings).given(name):
                raise OptionError(f"--dev takes the holdout's place; leave out --{name}")
        if any(map(is_stream, job.dev)):
            raise OptionError("--dev is read after each pass, so it needs a file, not a pipe")
        self.job, self.format = job, _format_of_dev(job)

    def score(self) -> tuple[dict[str, float | None], float | None]:
        """The main score by its name, and a loss that is lower for a better score."""
        job, model = self.job, self.job.model.for_prediction(self.format)
        on_error = job.on_error if job.passes.done == 1 else lambda error: None  # Each is reported once.
        data = Dataset(model.format, through_earlier_stages(model, job.dev, on_error), False, on_error)
        evaluation = evaluate(model, data, on_error)
        results, headline = evaluation.results(job.dev[0].name), evaluation.headline or "loss"
        loss = float(results["loss"] if headline == "loss" else 100 - results[headline])
        scores = ", ".join(
            f"{name} {shown(name, value)}" for name, value in results.items() if isinstance(value, float)
        )
        mark = " (best)" if loss < job.passes.best_loss else ""
        job.report(f"dev after pass {job.passes.done}: {scores}{mark}")
        return {f"dev {headline}": results[headline]}, loss
