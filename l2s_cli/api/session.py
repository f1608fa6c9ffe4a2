"""A started model, with what it takes to give it Python's data and read its answers."""

import functools
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

from l2s_cli.api.answers import Answers
from l2s_cli.api.inputs import NAME, Example, Input, Writer, encoded
from l2s_cli.api.labels import Spellings
from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.formats.format import LineFormat, stop_at
from l2s_cli.formats.source import Source
from l2s_cli.runtime.callbacks import Callback
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.jobs import predict
from l2s_cli.runtime.model import Contents, Model
from l2s_cli.runtime.responder import Responder, not_one
from l2s_cli.search.learner import SearchLearner


class _Observer(Callback):
    def __init__(self, observe: Callable[[Batch], None], needs_scores: bool, needs_labels: bool) -> None:
        self.observe, self.needs_scores, self.needs_labels = observe, needs_scores, needs_labels

    def after_batch(self, batch: Batch) -> None:
        self.observe(batch)


class Session:
    """The format is fixed when the model is made, by the `paths` of the first data as on the command line."""

    def __init__(
        self, options: Mapping[str, Any], saved: Contents | None, paths: tuple[str, ...], spellings: Spellings
    ) -> None:
        self.model = Model(options, saved, paths)
        self.learner, self.spellings = self.model.learner, spellings
        self.writer = Writer(self.model.format, spellings)
        self.encoding: str | None = None
        self.lock = threading.RLock()  # Kernels run without the GIL, on scratch space that the learner owns.

    def name_classes(self, classes: Iterable[Any]) -> None:
        labels = self.model.format.labels
        if labels.collecting:
            for label in classes:
                labels.add(self.spellings.name(label, self.writer.kind or 0))

    def search(self, wanted_by: str) -> SearchLearner:
        if not isinstance(self.learner, SearchLearner):
            raise OptionError(f"{wanted_by} needs a search_task, without structured")
        return self.learner

    @functools.cached_property
    def answers(self) -> Answers:
        return Answers(self.learner, self.spellings)

    def observe(
        self, given: Input, observer: Callable[[Batch], None], keeps_scores: bool = False, scored: bool = False
    ) -> None:
        """Predict, and show each batch to the observer."""
        with self.lock:
            callback = _Observer(observer, keeps_scores, scored)
            predict(self.model, given.sources(self.writer, self.encoding), [callback])

    def collect(self, given: Input, read: Callable[[Batch], Iterable[Any]], keeps_scores: bool = False) -> list[Any]:
        """Predict, and gather what `read` makes of each example of each batch."""
        found: list[Any] = []
        self.observe(given, lambda batch: found.extend(read(batch)), keeps_scores)
        return given.aligned(found)

    def batch_of(self, text: str, learns: bool) -> Batch:
        """One example, ready to run, in a batch of its own."""
        blocks = list(Dataset(self.model.format, [Source(NAME, content=encoded(text))], False))
        if (count := sum(len(block.examples) for block in blocks)) != 1:
            raise not_one(count)
        batch = Batch.of(blocks[0])
        batch.visits[0].set(learn=learns, serial=self.model.last.examples * learns)
        self.model.last.examples += learns
        return batch

    @functools.cached_property
    def _responders(self) -> list[Responder]:
        """For predicting and for learning. Only a format of lines can have them."""
        format = self.model.format
        modes = (False, True) if isinstance(format, LineFormat) else ()
        return [Responder(self.model.last, cast(LineFormat, format), learns, NAME) for learns in modes]

    def answer_one(self, example: Example, label: Any = None, learns: bool = False) -> Any:
        if not (text := self.writer.example(example, label)):
            return []
        with self.lock:
            if self._responders:
                batch, visit = self._responders[learns].read_one(encoded(text))
            else:
                batch = self.batch_of(text, learns)
                visit = batch.visits[0]
            self.learner.run(batch, stop_at)
            return self.answers.of(batch, visit)
