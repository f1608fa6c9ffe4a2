"""Prediction on all cores: each block is cut into batches, which twins of the learner run side by side."""

import collections
import itertools
from collections.abc import Callable, Iterable, Iterator

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.format import OnError
from l2s_cli.reductions.learner import Learner
from l2s_cli.system import cores
from l2s_cli.threads import WorkerPool


def crew_around(learner: Learner, threads: int | None) -> WorkerPool[Learner] | None:
    twins = [learner.twin() for _ in range((threads or cores()) - 1)]
    return WorkerPool([learner, *filter(None, twins)]) if twins and twins[0] else None


def predict_together(
    crew: WorkerPool[Learner], blocks: Iterable[Block], prepare: Callable[[Batch], Batch], on_error: OnError
) -> Iterator[Batch]:
    """The batches in order, each once it has run."""
    under_way: collections.deque[Batch] = collections.deque()

    def batches() -> Iterator[Batch]:
        for block in blocks:
            cuts = sorted({len(block.examples) * part // crew.size for part in range(crew.size + 1)})
            for first, stop in itertools.pairwise(cuts):
                under_way.append(batch := prepare(Batch([(block, first, stop)])))
                yield batch

    def run(learner: Learner, batch: Batch) -> Batch:
        learner.run(batch, on_error)
        return batch

    def interrupt() -> None:
        for batch in under_way.copy():
            batch.interrupted = True

    for batch in crew.map(run, batches(), interrupt):
        yield batch
        under_way.popleft()
