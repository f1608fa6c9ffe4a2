"""Leads the rounds: sends the last mixture out, gathers each shard's changes, and mixes them."""

import contextlib
import copy
import dataclasses
import itertools
import os
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

import numpy as np

from l2s_cli.errors import L2sError, OptionError
from l2s_cli.formats.source import STDIN, Source
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.dataset import AnySource
from l2s_cli.runtime.distributed import worker
from l2s_cli.runtime.distributed.changes import Changes, applied, mixture
from l2s_cli.runtime.distributed.cluster import connected, living_workers
from l2s_cli.runtime.distributed.worker import Order, Plan, Report
from l2s_cli.runtime.options import DistributedOptions
from l2s_cli.runtime.tally import Tally
from l2s_cli.scorers import with_states

_EARLY_MIXES = 4  # Models drift apart fastest in the first pass.


def _from_anywhere(source: AnySource) -> AnySource:
    """Workers have a working folder of their own."""
    if not isinstance(source, Source):
        return source
    if source.path in STDIN or source.size() is None:
        raise OptionError("workers read their own shards, so they need files, not a pipe")
    moved = copy.copy(source)
    moved.path = source.path if source.content is not None else str(Path(source.path).resolve())
    return moved


def _task_from_anywhere(task: Any) -> Any:
    if isinstance(task, str | os.PathLike):
        file, suffix, name = os.fspath(task).rpartition(".py")
        if suffix and name[:1] in ("", ":"):
            return f"{Path(file + suffix).absolute()}{name}"
    return task


class Driver:
    """Makes a job's passes. Holdout, the best model and early stopping stay with `Passes`."""

    def __init__(self, job: Job) -> None:
        self.job, self.passes, self.stage = job, job.passes, job.stage
        options = DistributedOptions(job.settings)
        self.address, self.shards, mixes = options.scheduler, options.workers or 0, options.mixes_per_pass
        self._parts = mixes or _EARLY_MIXES
        self._later_mixes = mixes or 1
        if not job.sources:
            raise OptionError("workers need files to train on")
        if len(job.model.stages) > 1:
            raise OptionError("workers train a model of one stage only")
        self.sources = [_from_anywhere(source) for source in job.sources]
        self._job = uuid.uuid4().hex
        self._homes: dict[int, str] = {}  # The worker that has each shard in memory.

    @contextlib.contextmanager
    def leading(self) -> Iterator[Callable[[], tuple[Tally, Tally]]]:
        """For a model that has started, a function that makes one pass."""
        if isinstance(first := self.sources[0], Source):
            next(self.stage.format.read(first, self.job.on_error), None)  # It settles the columns.
        self._state = self.stage.learner.live_state()
        with connected(self.address, self.shards) as self._client:
            self.shards = self.shards or len(living_workers(self._client))
            self._orders = self._schedule(self.stage.passes)
            self._send(None)
            try:
                yield self._pass
            finally:
                if self.address:
                    self._client.cancel(self._running)
                    self._client.run(worker.forget, self._job, on_error="ignore")

    def _schedule(self, earlier: int) -> Iterator[Order]:
        """The rounds of all passes. A learner that shuffles starts each pass at another part."""
        rounds = itertools.count()
        for done in range(self.passes.count):
            parts = np.roll(range(self._parts), done * self.stage.learner.shuffles)
            for place, some in enumerate(np.split(parts, self._mixes(done))):
                after_pass = done > 0 and place == 0
                yield Order(self._job, next(rounds), some.tolist(), after_pass, earlier + done, self.stage.examples)

    def _mixes(self, done: int) -> int:
        return self._later_mixes if done else self._parts

    def _plan(self) -> Plan:
        given = dict(self.stage.settings.given)
        contents = {"options": self.stage.saved_options, "passes": 0, "examples": 0, "curve": [], "notes": {}}
        return Plan(
            options=given | {"search_task": _task_from_anywhere(given.get("search_task"))},
            contents=contents | {"learner": with_states(self._state, resumable=True)},
            files=self.stage.settings.files,
            sources=self.sources,
            sizes=[source.size() if isinstance(source, Source) else None for source in self.sources],
            shards=self.shards,
            parts=self._parts,
            holds_out=self.passes.holds_out,
            skips_bad_lines=self.job.files.skip_bad_lines,
        )

    def _submit(self, order: Order, shard: int, living: list[str]) -> Any:
        if self._homes.get(shard) not in living:
            load = Counter(self._homes.values())
            self._homes[shard] = min(living, key=load.__getitem__)
        home = [self._homes[shard]]
        return self._client.submit(worker.train_round, order, shard, workers=home, allow_other_workers=True, pure=False)

    def _send(self, changes: Changes | None) -> None:
        """Start the next round, if there is one."""
        if (order := next(self._orders, None)) is None:
            return
        self._order = dataclasses.replace(order, changes=changes, plan=self._plan() if changes is None else None)
        living = living_workers(self._client)
        self._running = [self._submit(self._order, shard, living) for shard in range(self.shards)]

    def _gather(self) -> list[Report]:
        """In the order of the shards, whichever finishes first. Dask itself runs a dead worker's round elsewhere."""
        from distributed import KilledWorker

        try:
            reports = [running.result() for running in self._running]
            if missed := [shard for shard, report in enumerate(reports) if report is None]:
                order = dataclasses.replace(self._order, changes=None, plan=self._plan())
                living = living_workers(self._client)
                self._running = [self._submit(order, shard, living) for shard in missed]
                for shard, running in zip(missed, self._running):
                    reports[shard] = running.result()
        except KilledWorker as error:
            raise L2sError("one worker after another died on the same shard; check their memory") from error
        except CancelledError as error:
            raise L2sError("the connection to the Dask scheduler was lost") from error
        return reports

    def _mix(self, trained: Tally, held_out: Tally) -> None:
        reports, learned = self._gather(), Tally()
        for report in reports:
            learned.merge(report.trained)
            held_out.merge(report.held_out)
            self.stage.examples += report.trained.examples + report.held_out.examples
            for error in report.skipped:
                self.job.on_error(error)
        trained.merge(learned)
        changes = mixture([report.changes for report in reports])
        self._send(changes)  # The workers go on while this process keeps its books.
        self._state = applied(self._state, changes)
        self.stage.has_learned |= learned.labelled_weight > 0

    def _pass(self) -> tuple[Tally, Tally]:
        trained, held_out, before = Tally(), Tally(), self._state
        try:
            for _ in range(self._mixes(self.passes.done)):
                self._mix(trained, held_out)
        finally:  # Also after a failure, so that what was learned can be saved.
            if self._state is not before:
                self.stage.learner.start(self._state, True)
        averages = {"training": trained.average_since(), "holdout": held_out.average_since()}
        losses = ", ".join(f"{name} loss {loss:.6f}" for name, loss in averages.items() if loss is not None)
        self.job.report(f"pass {self.passes.done + 1} on {self.shards} shards: {losses}")
        return trained, held_out
