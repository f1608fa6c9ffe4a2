"""Passes over the data: shuffling, holdout, early stopping, and keeping the best model."""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.features.hashing import mix
from l2s_cli.formats.format import OnError, stop_at
from l2s_cli.native import entry
from l2s_cli.options import Need, Option, Section
from l2s_cli.reductions.learner import Learner
from l2s_cli.runtime.crew import crew_around, predict_together
from l2s_cli.runtime.model import Contents, Model
from l2s_cli.runtime.tally import Tally, count
from l2s_cli.threads import WorkerPool

_WORTH_SHARING = 256  # Prediction stays on one thread until a block has this many lines.
WINDOW = 32_768  # Shuffling mixes this many examples at a time, so the order depends on no buffer's size.


class PassOptions(Section):
    title = "Passes"
    passes = Option(1, "Go over the data this many times.", low=1)
    holdout_off = Option(False, "Train on every example, and run every pass.")
    holdout_period = Option(10, "With several passes, hold out one example in this many.", low=2)
    holdout_after = Option[int | None](None, "Hold out all but the first so many examples.", kind=int, low=1)
    early_terminate = Option(3, "Stop after this many passes without a better holdout loss.", low=1)
    threads = Option[int | None](
        None,
        "Predict on this many threads. One for each core by default.",
        kind=int,
        low=1,
        high=1024,
        needs=Need.PREDICTION,
    )


@entry
def _shuffle(batch: Batch, seed: int) -> None:
    batch.order.resize(len(batch.visits))
    for place in range(len(batch.order)):
        other = mix(mix(seed, place), 0) % (place + 1)
        batch.order[place] = batch.order[other]
        batch.order[other] = place


def _windows(blocks: Iterable[Block]) -> Iterator[Batch]:
    parts: list[tuple[Block, int, int]] = []
    room = WINDOW
    for block in blocks:
        first = 0
        while first < len(block.examples):
            stop = min(first + room, len(block.examples))
            parts.append((block, first, stop))
            first, room = stop, room - (stop - first)
            if not room:
                yield Batch(parts)
                parts, room = [], WINDOW
    if parts:
        yield Batch(parts)


class Passes:
    """Runs a started model over data, to train it or only to predict."""

    def __init__(self, model: Model, training: bool) -> None:
        self.model, self.training = model, training
        options = PassOptions(model.settings)
        self.count, self.patience = options.passes, options.early_terminate
        self.period, self.after = options.holdout_period, options.holdout_after
        self.holds_out = not options.holdout_off and training and (self.count > 1 or self.after is not None)
        if self.count > 1 and not training:
            raise OptionError("--passes has no effect on prediction; leave it out")
        self.threads = None if training else options.threads
        self.observers: list[Callable[[Batch], None]] = []  # Each sees every batch after it has run.
        self.after_pass: list[Callable[[], None]] = []
        self.on_error: OnError = stop_at
        self.keeps_scores = False
        self.scored = training
        self.offsets: NDArray[Any] | None = None  # For each batch's `offsets`.
        self.resumable = True
        # A loss on other data, measured after each pass, to use in place of the holdout's.
        self.judge: Callable[[Model], float] | None = None
        # Entered around each batch, so that a caller can interrupt it.
        self.guard: Callable[[Batch], contextlib.AbstractContextManager[object]] = contextlib.nullcontext
        self.one_pass: Callable[[Iterable[Block]], tuple[Tally, Tally]] = self.run_pass  # Replaced to train elsewhere.
        self.done = 0
        self.has_learned = False
        self.best_loss = math.inf
        self._best: Contents | None = None
        self._stale = 0
        self._place = 0  # Of the next example in its pass.

    def run(self, blocks: Iterable[Block]) -> None:
        while self.done < self.count and self._stale < self.patience:
            trained, held_out = self.one_pass(blocks)
            self.done += 1
            if self.training:
                self._end_pass(trained, held_out)

    def result(self) -> Contents:
        """The model of the best pass, or of the last where nothing judged them."""
        return (self._best or self.model.contents(self.resumable)) | {"curve": self.model.curve}

    def run_pass(self, blocks: Iterable[Block]) -> tuple[Tally, Tally]:
        """One pass, and the totals of the examples that were trained on and of the others."""
        trained, others = Tally(), Tally()
        self._place = 0
        for batch in self._train(blocks) if self.training else self._predict(blocks):
            count(batch, 0, trained, others, math.inf)
            for observer in self.observers:
                observer(batch)
        return trained, others

    def _prepare(self, batch: Batch) -> Batch:
        visits = batch.visits.array()
        place = np.arange(self._place, self._place + len(visits))
        visits["serial"] = place + (self.model.examples - self._place if self.training else 0)
        if self.training:
            visits["learn"] = ~self._is_held_out(place) if self.holds_out and not self.judge else True
        batch.keeps_scores, batch.scored = self.keeps_scores, self.scored
        if self.offsets is not None:
            batch.offsets.assign(self.offsets)
        self._place += len(visits)
        return batch

    def _run(self, batch: Batch) -> Batch:
        with self.guard(batch):
            self.model.learner.run(batch, self.on_error)
        return batch

    def _train(self, blocks: Iterable[Block]) -> Iterator[Batch]:
        model = self.model
        shuffles = model.learner.shuffles and model.passes > 0
        for batch in _windows(blocks) if shuffles else map(Batch.of, blocks):
            if shuffles:
                _shuffle(batch, mix(mix(model.seed, model.passes), self._place))
            try:
                self._run(self._prepare(batch))
            finally:
                self.has_learned = self.has_learned or bool(batch.visits.array()["labelled"].any())
            model.examples += len(batch.visits)
            yield batch

    def _predict(self, blocks: Iterable[Block]) -> Iterator[Batch]:
        for block in (rest := iter(blocks)):
            if len(block.lines) >= _WORTH_SHARING and self._crew:
                yield from predict_together(self._crew, itertools.chain([block], rest), self._prepare, self.on_error)
                return
            yield self._run(self._prepare(Batch.of(block)))

    @functools.cached_property
    def _crew(self) -> WorkerPool[Learner] | None:
        return crew_around(self.model.learner, self.threads)

    def _is_held_out(self, place: NDArray[Any]) -> NDArray[Any]:
        return np.equal(place % self.period, self.period - 1) if self.after is None else place >= self.after

    def _end_pass(self, trained: Tally, held_out: Tally) -> None:
        model = self.model
        if not trained.labelled_weight:
            raise model.nothing_to_learn(trained.examples > 0)
        model.learner.end_pass()
        model.passes += 1
        loss = self.judge(model) if self.judge else held_out.average_since()
        measured = {"training": trained.average_since(), "dev" if self.judge else "holdout": loss}
        model.curve.append({name: value for name, value in measured.items() if value is not None})
        if loss is not None and loss < self.best_loss:
            self.best_loss, self._stale = loss, 0
            self._best = model.contents(self.resumable) if self.done < self.count else None
        elif loss is not None and self.holds_out:
            self._stale += 1
        for callback in self.after_pass:
            callback()
