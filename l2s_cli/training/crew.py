"""Prediction on all cores: each block is cut into batches, which twins of the learner run side by side."""

import itertools
import os
import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.format import OnError
from l2s_cli.reductions.learner import Learner


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Crew:
    def __init__(self, learners: Sequence[Learner]) -> None:
        self.size = len(learners)
        self.idle: queue.SimpleQueue[Learner] = queue.SimpleQueue()
        for learner in learners:
            self.idle.put(learner)

    @classmethod
    def around(cls, learner: Learner, threads: int | None) -> "Crew | None":
        twins = [learner.twin() for _ in range((threads or cores()) - 1)]
        return cls([learner, *filter(None, twins)]) if twins and twins[0] else None

    def _run(self, batch: Batch, on_error: OnError) -> Batch:
        learner = self.idle.get()
        try:
            learner.run(batch, on_error)
        finally:
            self.idle.put(learner)
        return batch

    def predict(self, block: Block, prepare: Callable[[Batch], Batch], on_error: OnError) -> Iterator[Batch]:
        """The block's batches in order, each as soon as it has run. Two a thread evens out their lengths."""
        count = len(block.examples)
        cuts = sorted({count * part // (2 * self.size) for part in range(2 * self.size + 1)})
        batches = [prepare(Batch([(block, first, stop)])) for first, stop in itertools.pairwise(cuts)]
        with ThreadPoolExecutor(self.size) as pool:
            try:
                yield from pool.map(self._run, batches, itertools.repeat(on_error))
            finally:
                for batch in batches:
                    batch.interrupted = True
