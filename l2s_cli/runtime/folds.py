"""Cross-validation: the data dealt into folds, and a model that trains on all but one of them and predicts that one."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import OptionError
from l2s_cli.features.block import Block
from l2s_cli.formats.format import Format, OnError
from l2s_cli.runtime.callbacks import Callback, Job
from l2s_cli.runtime.dataset import AnySource, BlockSource, Dataset, in_memory
from l2s_cli.runtime.local import LocalTraining
from l2s_cli.runtime.model import Model

_RUNS_A_FOLD = 4


def _ignore(error: object) -> None:
    """Bad examples are reported once, by the job that trains on all of the data."""


class _Selection(BlockSource):
    """Some of the examples of several sources."""

    can_be_read_again = True

    def __init__(self, sources: Sequence[AnySource], is_taken: NDArray[np.bool_]) -> None:
        self.sources, self.is_taken, self.name = sources, is_taken, sources[0].name

    def blocks(self, format: Format, on_error: OnError) -> Iterator[Block]:
        first = 0
        for block in Dataset(format, list(map(copy.copy, self.sources)), False, _ignore):  # Threads share no reading.
            examples = block.examples.array()
            block.examples.assign(examples[self.is_taken[first : first + len(examples)]])
            first += len(examples)
            yield block


class Folds:
    """Each fold has a few runs of consecutive examples, and whole texts.

    Neighbours share names that new data will not, so dealing them out one by one would flatter a model. One long run
    would wrong it, on data that is sorted.
    """

    def __init__(self, job: Job, count: int) -> None:
        """It holds the job's data in memory, and so can go to other threads and machines."""
        self.count, self.files = count, job.settings.files
        self.sources = list(map(in_memory, job.sources))
        format, opens = job.stage.format, [np.zeros(0, bool)]
        for block in Dataset(format, self.sources, False, _ignore if job.files.skip_bad_lines else job.on_error):
            starts = block.examples.array()["text_start"]
            opens.append(np.diff(starts, prepend=-1) != 0 if format.holds_texts else np.ones(len(starts), bool))
        places = np.cumsum(np.concatenate(opens)) - 1
        total = int(places.max(initial=-1)) + 1
        if total < count:
            raise OptionError(
                f"{count} folds need as many examples, but the data has {total}; add some or lower --folds"
            )
        runs = count * min(_RUNS_A_FOLD, total // count)
        self.of_example = places * runs // total % count

    def held_out(self, fold: int, options: dict[str, Any], callbacks: Sequence[Callback] = ()) -> tuple[Model, Dataset]:
        """A model with these options that has learned from all the other folds, and this fold for it to predict."""
        others, own = (_Selection(self.sources, mask) for mask in (self.of_example != fold, self.of_example == fold))
        job = Job(Model(options, None, self.files, [others]), [others], True, warn=_ignore)
        training = LocalTraining(job, job.start(callbacks))
        while not job.passes.finished:
            trained, held_out = training.one_pass()
            job.passes.end(trained)
            job.passes.record({}, held_out.average_since())
        model = Model({"search_task": options.get("search_task"), "threads": 1}, job.contents, self.files)
        model.start(training=False)
        return model, Dataset(job.stage.format, [own], False)
