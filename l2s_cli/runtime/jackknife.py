"""A treebank with the tags and lemmas that new text will get, for a parser to train on.

A tagger is nearly perfect on the sentences that it learned from, so each fold is tagged by one that has not seen it.
"""

import contextlib
import functools
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from l2s_cli.errors import DataError
from l2s_cli.formats.format import stop_at
from l2s_cli.formats.source import Source
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.dataset import AnySource, Dataset
from l2s_cli.runtime.model import Contents
from l2s_cli.runtime.pipeline import Answering
from l2s_cli.runtime.stage import Stage
from l2s_cli.system import cores

_FOLDS = 4
_COLUMNS = re.compile(r"^# global\.columns.*\n", re.MULTILINE)

Options = dict[str, Any]
Train = Callable[[Options, Sequence[AnySource]], Contents]  # Gives a trained stage.


def _folds(job: Job, source: AnySource) -> list[Source]:
    """Runs of consecutive sentences, so that few documents are split. Bad lines are met here, at their own numbers."""
    sentences = [
        block.text_of(start, stop).rstrip() + "\n\n"
        for block in Dataset(job.stage.format, [source], False, job.on_error)
        for start, stop in block.examples.array()[["text_start", "text_stop"]].tolist()
    ]
    header = "".join(_COLUMNS.findall("".join(sentences[:1])))  # Each fold of CoNLL-U Plus needs it.
    runs = (sentences[len(sentences) * at // _FOLDS : len(sentences) * (at + 1) // _FOLDS] for at in range(_FOLDS))
    return [Source(source.name, content=(header + "".join(run) if run else "").encode()) for run in runs]


def _annotated(train: Train, stages: Sequence[Options], files: list[list[Source]], fold: int) -> list[Source]:
    """One fold of each file, with the answers of stages that were trained on all the others."""
    own = [folds[fold] for folds in files]
    others = [one for folds in files for one in folds if one is not folds[fold]]
    for options in stages:
        with contextlib.suppress(DataError):  # The other folds have nothing to teach, so the gold columns stay.
            stage = Stage({"threads": 1}, train(options, others))
            stage.start(training=False)
            own = [Source(one.name, content=b"".join(Answering(stage, stop_at).pieces(one))) for one in own]
    return own


def jackknifed(job: Job, sources: Sequence[AnySource], stages: Sequence[Options], train: Train) -> list[AnySource]:
    """The sources, with the columns that the stages fill as those would predict them."""
    files = [_folds(job, source) for source in sources]
    pool = ThreadPoolExecutor(min(cores(), _FOLDS))
    try:
        folds = list(pool.map(functools.partial(_annotated, train, stages, files), range(_FOLDS)))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return [part for parts in zip(*folds) for part in parts]
