"""Calibrating the confidences of spans, by copies of a new model that train on part of its data and predict the rest.

The model itself still learns from all of the data. The copies get a sample of bounded size, and a thread of their own.
"""

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.features.shuffle import shuffle
from l2s_cli.inference.calibration import Calibration
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.runner import Runner
from l2s_cli.runtime.stage import Contents, Stage
from l2s_cli.search.answers import Structures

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


def _shuffled(parts: list[Part], stage: Stage) -> Batch:
    batch = Batch(parts)
    visits = batch.visits.array()
    visits["learn"], visits["serial"] = True, stage.examples + np.arange(len(visits))
    shuffle(batch.order, len(visits), stage.seed + stage.examples)
    return batch


def _trained_copy(job: Job, untrained: Contents, parts: list[Part], abandoned: threading.Event) -> Stage:
    """One that has started for prediction."""
    copy = Stage(job.settings.given, untrained, job.settings.files)
    copy.start(training=True)
    for _ in range(job.passes.count):
        if abandoned.is_set():
            raise CancelledError
        Runner(copy, lambda batch: None, lambda error: None).train([_shuffled(parts, copy)])
        copy.learner.end_pass()
        copy.passes += 1
    copy = Stage(job.settings.given, copy.contents(resumable=False), job.settings.files)
    copy.start(training=False)
    return copy


def _judged(stage: Stage, parts: list[Part]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The probability of each span that a stage predicts, and whether it is right."""
    answers, batch = stage.answers, Batch(parts)
    assert isinstance(answers, Structures)
    answers.wants_chances = True
    stage.learner.run(batch, lambda error: None)
    found = answers.extraction.segments(batch)
    gold = answers.extraction.table.spans(found.rows["gold"], found.rows["opens_sentence"])
    wanted = set(zip(*(side.tolist() for side in gold)))
    are_right = [span in wanted for span in zip(found.first.tolist(), found.last.tolist(), found.kinds.tolist())]
    is_known = (found.rows["gold"][found.first] > 0) & np.isfinite(found.probabilities)
    return found.probabilities[is_known], np.array(are_right, bool)[is_known]


@contextlib.contextmanager
def calibrating(job: Job, data: Dataset) -> Iterator[Callable[[], None]]:
    """Fit the calibration of a model that has started but not yet learned, on another thread while it trains.

    It gives a function that waits for the fit, and puts it in the model.
    """
    answers, words = job.stage.answers, max(sum(len(block.lines) for block in data), 1)
    untrained, folds, abandoned = job.stage.contents(), _sample(data, words), threading.Event()

    def fit() -> Calibration:
        judged = []
        for held_out in folds[: max(_WORDS // words, 1)]:
            if held_out and (others := [part for fold in folds if fold is not held_out for part in fold]):
                judged.append(_judged(_trained_copy(job, untrained, others, abandoned), held_out))
        return Calibration.fitted(*map(np.concatenate, zip(*judged))) if judged else Calibration()

    def calibrate() -> None:
        assert isinstance(answers, Structures)
        answers.calibration = fitted.result()

    with ThreadPoolExecutor(1) as thread:
        fitted = thread.submit(fit)
        try:
            yield calibrate
        finally:
            abandoned.set()
