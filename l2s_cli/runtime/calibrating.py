"""Calibrating the confidences of spans, by copies of a new model that train on part of its data and predict the rest.

The model itself still learns from all of the data. The copies get a sample of bounded size, and a thread of their own.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.features.shuffle import shuffle
from l2s_cli.inference.calibration import Calibration
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.options import PassOptions
from l2s_cli.runtime.runner import Runner
from l2s_cli.runtime.stage import Contents, Stage
from l2s_cli.search.answers import Structures
from l2s_cli.threads import prefetched

_WORDS = 30_000  # The copies together train on about so many, so a small file gets more of them.
_FOLDS = 4
_STRIPES = 5 * _FOLDS  # The data is cut into these, since neighbouring sentences share names that new text will not.

Part = tuple[Block, int, int]  # A range of a block's examples.


def _sample(data: Dataset, words: int) -> list[list[Part]]:
    """For each fold, the first sentences of each of its stripes. The data has so many words."""
    folds: list[list[Part]] = [[] for _ in range(_FOLDS)]
    before = 0
    for block in data:
        stripes, places = np.divmod((before + block.examples.array()["first"].astype(int)) * _STRIPES, words)
        for stripe in sorted(set(stripes[places < _WORDS].tolist())):
            taken = np.flatnonzero((stripes == stripe) & (places < _WORDS)).tolist()
            folds[stripe % _FOLDS].append((block, taken[0], taken[-1] + 1))
        before += len(block.lines)
    return folds


class _Copy:
    """A copy of the model, with the examples that it learns from and those that it is judged on."""

    def __init__(self, job: Job, untrained: Contents, taught: list[Part], held_out: list[Part]) -> None:
        self.stage = Stage({**job.stage.chosen, **job.settings.given}, untrained, job.settings.files)
        self.stage.start(training=True)
        self.taught, self.held_out = taught, held_out

    def one_pass(self) -> None:
        stage, batch = self.stage, Batch(self.taught)
        visits = batch.visits.array()
        visits["learn"], visits["serial"] = True, stage.examples + np.arange(len(visits))
        shuffle(batch.order, len(visits), stage.seed + stage.examples)
        Runner(stage, lambda batch: None, lambda error: None).train([batch])
        stage.learner.end_pass()
        stage.passes += 1

    def judged(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The probability of each span that it predicts, and whether that is right."""
        stage, batch = Stage({}, self.stage.contents(resumable=False)), Batch(self.held_out)
        stage.start(training=False)
        answers = stage.answers
        assert isinstance(answers, Structures)
        answers.wants_chances = True
        stage.learner.run(batch, lambda error: None)
        found = answers.extraction.segments(batch)
        gold = answers.extraction.table.spans(found.rows["gold"], found.rows["opens_sentence"])
        wanted = set(zip(*(side.tolist() for side in gold)))
        are_right = [span in wanted for span in zip(found.first.tolist(), found.last.tolist(), found.kinds.tolist())]
        is_known = (found.rows["gold"][found.first] > 0) & np.isfinite(found.probabilities)
        return found.probabilities[is_known], np.array(are_right, bool)[is_known]


def _calibrations(job: Job, untrained: Contents, folds: list[list[Part]], count: int) -> Iterator[Calibration | None]:
    """For each pass, the calibration that so many copies give after it; None if that pass's model cannot be kept."""
    passes, copies = job.passes, []
    keeps_any = passes.holds_out or passes.has_dev or PassOptions(job.settings).save_per_pass
    for held_out in folds[:count]:
        if held_out and (taught := [part for fold in folds if fold is not held_out for part in fold]):
            copies.append(_Copy(job, untrained, taught, held_out))
    for done in range(1, passes.count + 1):
        for copy in copies:
            copy.one_pass()
        if copies and (keeps_any or done == passes.count):
            yield Calibration.fitted(*map(np.concatenate, zip(*(copy.judged() for copy in copies))))
        else:
            yield None


@contextlib.contextmanager
def calibrating(job: Job, data: Dataset) -> Iterator[Callable[[], None]]:
    """For a model that has started but not yet learned. Call what it gives after each pass, to calibrate the model."""
    answers, words = job.stage.answers, max(sum(len(block.lines) for block in data), 1)
    made = _calibrations(job, job.stage.contents(), _sample(data, words), max(_WORDS // words, 1))

    def calibrate() -> None:
        assert isinstance(answers, Structures)
        if fitted := next(ahead):
            answers.calibration = fitted

    with contextlib.closing(prefetched(itertools.chain([None], made))) as ahead:
        next(ahead)  # This starts the thread.
        yield calibrate
