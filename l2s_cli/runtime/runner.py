"""Running a started stage over data: one pass of training, or prediction on all cores."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.format import ONLY_COMMENTS, LineFormat, OnError, stop_at
from l2s_cli.formats.source import SMALL_PIECE, Source
from l2s_cli.reductions.learner import Learner
from l2s_cli.runtime.interrupts import Guard, interruptibly
from l2s_cli.runtime.stage import Stage
from l2s_cli.runtime.tally import Tally
from l2s_cli.threads import prefetched

_WORTH_SHARING = 256  # Prediction stays on one thread until a block has this many lines.


class Runner(NamedTuple):
    """A stage, with who watches its batches and what they must keep."""

    stage: Stage
    after_batch: Callable[[Batch], None]  # Sees each batch once it has run, in order.
    on_error: OnError = stop_at
    scored: bool = False  # These three are as in `Batch`.
    keeps_scores: bool = False
    offsets: NDArray[Any] | None = None
    before_example: Callable[[Visit], None] | None = None  # Sees each with the weights that will predict it.
    before_batch: Callable[[Batch], None] = lambda batch: None

    def train(self, batches: Iterable[Batch]) -> tuple[Tally, Tally]:
        """One pass. Returns the totals of the examples that were trained on, and of those held out."""
        return interruptibly(lambda guard: self._train(batches, guard))

    def predict(self, blocks: Iterable[Block]) -> None:
        interruptibly(lambda guard: self._predict(blocks, guard))

    def _train(self, batches: Iterable[Batch], guard: Guard) -> tuple[Tally, Tally]:
        stage, trained, held_out = self.stage, Tally(), Tally()
        for batch in batches:
            with guard.running(self._prepared(batch)):
                try:
                    self._run(stage.learner, batch)
                finally:
                    stage.has_learned = stage.has_learned or bool(batch.visits.array()["labelled"].any())
                stage.examples += batch.done if batch.interrupted else len(batch.visits)
            trained.add(batch, held_out)
            self.after_batch(batch)
        return trained, held_out

    def _predict(self, blocks: Iterable[Block], guard: Guard) -> None:
        serial = 0

        def batch_of(block: Block, first: int, stop: int) -> Batch:
            nonlocal serial
            batch = self._prepared(Batch([(block, first, stop)]))
            batch.visits.array()["serial"] = np.arange(serial, serial + stop - first)
            serial += stop - first
            return batch

        def run(learner: Learner, batch: Batch) -> Batch:
            with guard.running(batch):
                self._run(learner, batch)
            return batch

        holds_texts = self.stage.format.holds_texts
        for block in (rest := iter(blocks)):
            if len(block.lines) >= _WORTH_SHARING and not self.before_example and (pool := self.stage.pool):
                parts = (part for one in itertools.chain([block], rest) for part in _parts(one, pool.size, holds_texts))
                for batch in pool.map(run, itertools.starmap(batch_of, parts), guard.hurry):
                    self.after_batch(batch)
                return
            self.after_batch(run(self.stage.learner, batch_of(block, 0, len(block.examples))))

    def predict_pipe(self, format: LineFormat, pipe: Source) -> None:
        """Answer on this thread while the input comes in small pieces, whose writer may be waiting for each answer.

        From the first large piece on, go on as `predict` does.
        """
        from l2s_cli.runtime.responder import Responder

        cursor, responder = Cursor(line=1), Responder(self.stage, format, False, pipe.name)
        self._prepared(responder.batch)
        chunks = format.chunks(pipe, cursor)
        for text in chunks:
            if len(text) >= SMALL_PIECE or ONLY_COMMENTS.fullmatch(text):  # Closing comments need a block.
                self.predict(prefetched(format.blocks(pipe, itertools.chain([text], chunks), cursor, self.on_error)))
                return
            for answered in responder.answer(text, cursor.line):
                if isinstance(answered, DataError):
                    self.on_error(answered)
                else:
                    self.after_batch(answered)
            cursor.line += text.count(b"\n")

    def _prepared(self, batch: Batch) -> Batch:
        batch.keeps_scores, batch.scored = self.keeps_scores, self.scored
        if self.offsets is not None:
            batch.offsets.assign(self.offsets)
        self.before_batch(batch)
        return batch

    def _run(self, learner: Learner, batch: Batch) -> None:
        count = len(batch.visits)
        if count and not self.before_example:
            learner.run(batch, self.on_error)
        while self.before_example and batch.done < count and not batch.interrupted:
            self.before_example(batch[batch.done])
            batch.visits.size = batch.done + 1  # The learner stops there.
            try:
                learner.run(batch, self.on_error)
            finally:
                batch.visits.size = count


def _parts(block: Block, count: int, holds_texts: bool) -> list[tuple[Block, int, int]]:
    """A block cut into up to so many ranges of examples. One with no examples is still a part."""
    cuts = sorted({len(block.examples) * part // count for part in range(count + 1)})
    if holds_texts:  # A text's sentences are answered together.
        starts = block.examples.array()["text_start"]
        cuts = sorted({*np.searchsorted(starts, starts[cuts[:-1]]).tolist(), len(starts)})
    return [(block, first, stop) for first, stop in itertools.pairwise(cuts)] or [(block, 0, 0)]
