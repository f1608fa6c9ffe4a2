"""Training a treebank's model. The job itself trains the last stage, and a thread beside it each of the others."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.runtime.callbacks import Callback, Job
from l2s_cli.runtime.dataset import AnySource, in_memory
from l2s_cli.runtime.jackknife import jackknifed
from l2s_cli.runtime.model import Contents, Model
from l2s_cli.runtime.options import PassOptions


class _Abandoning(Callback):
    """Ends a stage's training once the whole job has failed."""

    def __init__(self) -> None:
        self.has_failed = threading.Event()

    def after_batch(self, batch: Batch) -> None:
        if self.has_failed.is_set():
            raise CancelledError


class Assembly(Callback):
    """Trains the stages that a new model has planned, and gives them to it before it is saved."""

    def __init__(self, job: Job, train: Callable[..., Job]) -> None:
        """`train` is `jobs.train`."""
        if PassOptions(job.settings).save_per_pass:
            raise OptionError("--save_per_pass needs a model of one stage; choose it with --search_task")
        self.train, self.abandoning, self.began = train, _Abandoning(), time.monotonic()
        self.futures: list[Future[Contents]] = []
        *earlier, self.last_name = job.model.plan
        self.earlier = {name: job.model.plan[name] for name in earlier}
        self.gold = job.sources
        job.report(f"l2s: training {', '.join(job.model.plan)}")

    def last_sources(self, job: Job) -> list[AnySource]:
        """The data for the last stage. A parser learns from the tags and lemmas that it will really get."""
        stages = [options for name, options in self.earlier.items() if name != "tokenizer"]
        if self.last_name != "parser" or not stages:
            return self.gold
        self.gold = list(map(in_memory, self.gold))
        try:
            sources = jackknifed(job, self.gold, stages, self._trained)
        except BaseException as error:
            self.fail(job, error)
            raise
        job.report(f"l2s: the parser's tags are predicted, fold by fold, after {time.monotonic() - self.began:.1f} s")
        return sources

    def start(self, job: Job) -> None:
        pool = ThreadPoolExecutor(len(self.earlier))
        for name in self.earlier:
            self.futures.append(pool.submit(self._train_stage, job, name, list(map(in_memory, self.gold))))
        pool.shutdown(wait=False)

    def _trained(self, options: dict[str, Any], sources: Sequence[AnySource]) -> Contents:
        model = Model(options, None, (), sources)
        own = self.train(model, sources, [self.abandoning], warn=lambda line: None)  # The last stage reports bad lines.
        (stage,) = own.contents["stages"]
        return stage  # type: ignore[no-any-return]

    def _train_stage(self, job: Job, name: str, sources: list[AnySource]) -> Contents:
        stage = self._trained(self.earlier[name], sources)
        job.report(self._progress(name, stage["passes"]))
        return stage

    def _progress(self, name: str, passes: int) -> str:
        return f"l2s: the {name} is trained, after {passes} passes and {time.monotonic() - self.began:.1f} s"

    def after_batch(self, batch: Batch) -> None:
        for future in self.futures:
            if future.done():
                future.result()  # It raises what ended that stage, if anything did.

    def finish(self, job: Job) -> None:
        job.report(self._progress(self.last_name, job.passes.done))
        try:
            job.model.complete([future.result() for future in self.futures])
        finally:
            self.abandoning.has_failed.set()

    def fail(self, job: Job, error: BaseException) -> None:
        self.abandoning.has_failed.set()
