"""Prediction on all cores: each block is cut into batches, which twins of the learner run side by side."""

import collections
import itertools
import os
import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.format import OnError
from l2s_cli.reductions.learner import Learner
from l2s_cli.training.dataset import ahead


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

    def _cut(self, block: Block) -> Iterator[Batch]:
        count = len(block.examples)
        cuts = sorted({count * part // self.size for part in range(self.size + 1)})
        return (Batch([(block, first, stop)]) for first, stop in itertools.pairwise(cuts))

    def predict(self, blocks: Iterable[Block], prepare: Callable[[Batch], Batch], on_error: OnError) -> Iterator[Batch]:
        """The batches in order, each as soon as it has run, even while the input keeps the next block waiting."""
        under_way: collections.deque[Batch] = collections.deque()

        def submitted() -> Iterator[Future[Batch]]:
            for block in blocks:
                for batch in map(prepare, self._cut(block)):
                    under_way.append(batch)
                    yield pool.submit(self._run, batch, on_error)

        pool = ThreadPoolExecutor(self.size)
        try:
            for future in ahead(submitted(), self.size):
                yield future.result()
                under_way.popleft()
        finally:
            for batch in under_way.copy():
                batch.interrupted = True
            pool.shutdown(cancel_futures=True)
