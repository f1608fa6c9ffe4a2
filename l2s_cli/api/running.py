"""A model that is made for training or for prediction, with what it takes to give it Python's values."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from l2s_cli.api.data import NAME, Example, Input, as_text, refuse_misread_words, value_reader, with_hint
from l2s_cli.api.labels import ClassNames
from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.features.builder import encoded
from l2s_cli.formats.format import LineFormat, stop_at
from l2s_cli.reductions.answers import Kind, Label, Scores
from l2s_cli.runtime import jobs
from l2s_cli.runtime.callbacks import Callback
from l2s_cli.runtime.defaults import Data
from l2s_cli.runtime.evaluation import Evaluation
from l2s_cli.runtime.familiarity import Sampling
from l2s_cli.runtime.model import Contents, Model
from l2s_cli.runtime.responder import Responder, not_one
from l2s_cli.search.answers import Structures

if TYPE_CHECKING:
    from l2s_cli.formats.annotated import AnnotatedText

ALL = sys.maxsize  # Each skipped example gets a warning, which is how a caller learns of it.
OUTSIDE = "O"  # The answer for a marker, such as -DOCSTART-.


class EachBatch(Callback):
    """Calls a function with each batch. One with no examples may still hold text, such as a comment."""

    def __init__(
        self, observe: Callable[[Batch], object], needs_scores: bool = False, even_if_empty: bool = False
    ) -> None:
        self.observe, self.needs_scores, self.even_if_empty = observe, needs_scores, even_if_empty

    def after_batch(self, batch: Batch) -> None:
        if self.even_if_empty or len(batch.visits):
            self.observe(batch)


class RunningModel:
    """It serves one thread at a time. As on the command line, the names of the `files` may choose its format."""

    def __init__(
        self, options: Mapping[str, Any], saved: Contents | None, files: tuple[str, ...] = (), data: Data = ()
    ) -> None:
        self.model = Model(options, saved, files, data)
        self.stage, self.answers = self.model.last, self.model.answers
        self.names = ClassNames(self.model.format.labels, self.stage)
        self.label = int if self.answers.labels is None else self.names.label
        self._reader = value_reader(self.model.format, self.names)
        self._reads_rows = self.model.format.name == "conll"
        self._has_responders = isinstance(self.model.format, LineFormat) and len(self.model.stages) == 1
        self._responders: dict[tuple[bool, bool], Responder] = {}

    def _new_responder(self, learns: bool, of_text: bool) -> Responder:
        """Text and values each have their own, since reading text leaves more in a block."""
        assert isinstance(self.model.format, LineFormat)
        self._responders[learns, of_text] = Responder(self.stage, self.model.format, learns, NAME)
        return self._responders[learns, of_text]

    def classes(self) -> list[Any]:
        return [] if self.answers.labels is None else self.names.classes()

    def predict(self, given: Input, *callbacks: Callback) -> None:
        jobs.predict(self.model, given.sources(self.stage), callbacks, skips_shown=ALL)

    def collect(
        self,
        given: Input,
        read: Callable[[Batch, Label], list[Any]],
        after_markers: Callable[[int, Any], Any] = lambda count, answer: [OUTSIDE] * count + answer,
        needs_scores: bool = False,
    ) -> list[Any]:
        """Predict, and list what `read` makes of each example. `after_markers` is as in `Values.aligned`."""
        if self.model.is_treebanks:
            raise OptionError("a treebank's model gives no scores or ranked answers; call annotate or predict_text")
        found: list[Any] = []
        self.predict(given, EachBatch(lambda batch: found.extend(read(batch, self.label)), needs_scores))
        return given.values.aligned(found, after_markers)

    def annotate(self, given: Input) -> list["AnnotatedText"]:
        if not (self.model.format.holds_texts and isinstance(answers := self.answers, Structures)):
            raise OptionError("annotate needs a tagger that was trained on words or on texts")
        texts: list[AnnotatedText] = []
        self.predict(
            given, EachBatch(lambda batch: texts.extend(one.annotated() for one in answers.extraction.texts(batch)))
        )
        return texts

    def collect_scores(self, given: Input, read: Callable[[Batch, Label], list[list[Scores]]]) -> list[Any]:
        """Each example's scores: by decision under search, and otherwise those of its one decision."""

        def after_markers(count: int, scores: list[Scores]) -> list[Scores]:
            return [{OUTSIDE: 1.0} for _ in range(count)] + scores

        scores = self.collect(given, read, after_markers, needs_scores=True)
        return scores if self.answers.kind is Kind.STRUCTURE else [one[0] if one else {} for one in scores]

    def score(self, given: Input) -> float:
        evaluation, labelled = Evaluation.of(self.model), []

        def keep_labels(batch: Batch) -> None:
            visits = batch.visits.array()
            labelled.append(np.stack([visits["label"], visits["weight"] * visits["labelled"]]))

        self.predict(given, evaluation, EachBatch(keep_labels))
        results = evaluation.results()
        if "rmse" in results:
            values, weights = np.hstack(labelled)
            variance = np.average((values - np.average(values, weights=weights)) ** 2, weights=weights)
            return float(1 - results["rmse"] ** 2 / variance if variance else results["rmse"] == 0)
        headline = evaluation.headline or "accuracy"
        return float(results[headline] / 100 if headline in results else -results["loss"])

    def _blocks_of(self, x: Example, y: Any) -> Iterator[Block]:
        given = Input([x], None if y is None else [y])
        given.sources(self.stage)
        return given.values.blocks(self.model.format, stop_at)

    def add_labels(self, x: Example, y: Any) -> bool:
        """Make room for any new labels that an example has, and say whether it has any."""
        labels = self.model.format.labels
        count = labels.count
        if labels.collected:
            with contextlib.suppress(DataError):
                self.stage.add_labels(self._blocks_of(x, y))
            self.names.refresh()
        return labels.count > count

    def batch_to_learn(self, x: Example, y: Any = None) -> Batch:
        """One example in a batch of its own, counted as the next of training."""
        blocks = [block for block in self._blocks_of(x, y) if len(block.examples)]
        if (count := sum(len(block.examples) for block in blocks)) != 1:
            raise not_one(count)
        batch = Batch.of(blocks[0])
        batch.visits[0].set(learn=True, serial=self.stage.examples)
        self.stage.examples += 1
        return batch

    def answer_one(self, x: Example, y: Any = None, learns: bool = False) -> Any:
        """The prediction for an example, which is then learned from if asked."""
        reader, markers = self._reader, 0
        if not self._has_responders:
            return self._answer_in_a_job(x, y, learns)
        of_text = reader is None or (y is None and isinstance(x, str)) or reader.is_text(x)
        responder = self._responders.get((learns, of_text)) or self._new_responder(learns, of_text)
        if of_text or reader is None:
            try:
                batch, visit = responder.read_one(encoded(as_text(x, y)))
            except DataError as error:
                raise with_hint(self.model.format, error) from None
            if self._reads_rows:
                refuse_misread_words(self.model.format, responder.block)
        else:
            if y is None and (markers := reader.markers(x)):
                x = x[markers:]
            if not (text := reader.list_one(x, y)):
                return [OUTSIDE] * markers
            try:
                batch, visit = responder.read_one(text, reader.fill)
            except BaseException:
                reader.builder.listed.rewind()  # A kernel does so only if it reaches the end.
                raise
        self.model.learner.run(batch, stop_at)
        answer = self.answers.prediction(batch, visit, self.label)
        return [OUTSIDE] * markers + answer if markers else answer

    def _answer_in_a_job(self, x: Example, y: Any, learns: bool) -> Any:
        if learns:
            batch = self.batch_to_learn(x, y)
            self.model.learner.run(batch, stop_at)
            return self.answers.predictions(batch, self.label)[0]
        if len(answers := self.collect(Input([x]), self.answers.predictions)) != 1:
            raise not_one(len(answers))
        return answers[0]

    def load_code(self) -> None:
        """Load what answering will call. The task runs on no example, since it might refuse one that is made up."""
        nothing, sampling = Batch([]), Sampling()
        self.model.learner.run(nothing, stop_at)
        sampling.watch(self.stage)
        sampling.after_batch(nothing)
        if pool := self.stage.pool:
            list(pool.map(lambda learner, batch: None, [nothing]))
        if self._has_responders:
            with contextlib.suppress(DataError):
                self._new_responder(False, True).read_one(b"\n")
        if self._has_responders and (reader := self._reader):
            with contextlib.suppress(DataError):
                self._new_responder(False, False).read_one(reader.list_one(reader.sample(), None), reader.fill)
            reader.builder.listed.rewind()


class Trial:
    """A structure that was chosen for an example, waiting for its loss. `answer` is as `predict` would give it."""

    def __init__(self, trainer: RunningModel, example: Example) -> None:
        self.trainer, self._ended = trainer, False
        self._batch = trainer.batch_to_learn(example)
        self._draws = trainer.model.learner.explore(self._batch)
        self.answer: Any = trainer.answers.predictions(self._batch, trainer.label)[0]

    def end(self, loss: float) -> None:
        if self._ended:
            raise OptionError("this trial has had its loss already")
        self.trainer.model.learner.reinforce(self._batch, self._draws, [loss])
        self._ended = True
