"""Leads the rounds: sends the last mixture out, gathers each shard's changes, and mixes them."""

import contextlib
import copy
import dataclasses
import itertools
import re
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any, cast

import numpy as np

from l2s_cli.errors import L2sError, OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.formats.source import STDIN, Source
from l2s_cli.options import File, declared_in
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.dataset import AnySource, Dataset
from l2s_cli.runtime.distributed import worker
from l2s_cli.runtime.distributed.changes import Changes, applied, mixture
from l2s_cli.runtime.distributed.cluster import Workers, connected
from l2s_cli.runtime.distributed.shards import sample_of
from l2s_cli.runtime.distributed.worker import Order, Plan, Report
from l2s_cli.runtime.familiarity import Profiling
from l2s_cli.runtime.local import order_fault
from l2s_cli.runtime.options import DistributedOptions
from l2s_cli.runtime.ordering import LabelSample
from l2s_cli.runtime.tally import Tally
from l2s_cli.scorers import with_states

_EARLY_MIXES = 4  # Models drift apart fastest in the first pass.
_POLL = 0.5  # Seconds between looks at the health of a worker that is awaited.
_MOST_TRIES = 5


def _from_anywhere(source: AnySource) -> AnySource:
    """Workers have a working folder of their own."""
    if not isinstance(source, Source):
        return source
    if source.path in STDIN or source.size() is None:
        raise OptionError("workers read their own shards, so they need files, not a pipe")
    moved = copy.copy(source)
    moved.path = source.path if source.content is not None else str(Path(source.path).resolve())
    return moved


def _with_whole_path(value: re.Match[str]) -> str:
    return f"{value.string[: value.start(1)]}{Path(value[1]).absolute()}{value.string[value.end(1) :]}"


def _options_from_anywhere(job: Job) -> dict[str, Any]:
    """The given options, with the whole path of each file that they have a model read."""
    given = dict(job.settings.given)
    for option in declared_in(job.options):
        if option.file is File.READ and option.name in given and (found := option.paths_in(given[option.name])):
            whole = [_with_whole_path(value) for value in found]
            given[option.name] = whole if option.repeats else whole[0]
    return given


class Driver:
    """Makes a job's passes. Holdout, the best model and early stopping stay with `Passes`."""

    def __init__(self, job: Job, data: Dataset) -> None:
        self.job, self.data, self.passes, self.stage = job, data, job.passes, job.stage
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
        self._harmful_order = self._sample_data()
        self._state = self.stage.learner.live_state()
        with connected(self.address, self.shards) as self._client:
            self._workers = Workers(self._client)
            self.shards = self.shards or len(self._workers.running())
            self._orders = self._schedule(self.stage.passes)
            self._send(None)
            try:
                yield self._pass
            finally:
                if self.address:
                    self._client.cancel(self._running)
                    self._client.run(worker.forget, self._job, on_error="ignore")

    def _sample_data(self) -> bool:
        """Read some of the data here, to settle its columns and keep its profile. Returns whether to shuffle it."""
        data, labels, profiling = self.data, LabelSample(), Profiling()
        if not data.stored:
            pieces = list(sample_of(self.sources, self.stage.format))
            data = Dataset(self.stage.format, pieces, False, on_error=lambda error: None)  # The workers report those.
        profiling.start(self.job)
        for block in labels.watch(data):
            profiling.after_batch(Batch.of(block))
        profiling.after_pass(self.job)
        self.data.release()
        if fault := order_fault(self.job, labels):
            self.job.report(f"l2s: {fault}, so they are shuffled")
        return fault is not None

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
        contents = {"options": self.stage.saved_options, "passes": 0, "examples": 0, "curve": [], "notes": {}}
        return Plan(
            options=_options_from_anywhere(self.job),
            contents=contents | {"learner": with_states(self._state, resumable=True)},
            files=self.stage.settings.files,
            sources=self.sources,
            sizes=[source.size() if isinstance(source, Source) else None for source in self.sources],
            shards=self.shards,
            parts=self._parts,
            holds_out=self.passes.holds_out,
            harmful_order=self._harmful_order,
            skips_bad_lines=self.job.files.skip_bad_lines,
        )

    def _submit(self, order: Order, shard: int, running: list[str]) -> Any:
        if self._homes.get(shard) not in running:
            load = Counter(self._homes.values())
            self._homes[shard] = min(running, key=load.__getitem__)
        return self._client.submit(worker.train_round, order, shard, workers=[self._homes[shard]], pure=False)

    def _send(self, changes: Changes | None) -> None:
        """Start the next round, if there is one."""
        if (order := next(self._orders, None)) is None:
            return
        self._order = dataclasses.replace(order, changes=changes, plan=self._plan() if changes is None else None)
        running = self._workers.running()
        self._running = [self._submit(self._order, shard, running) for shard in range(self.shards)]

    def _await(self, shard: int) -> Report | None:
        """None if the shard's worker lacks the plan, has died, or was paused before it began.

        Dask would wait for ever for that worker, even if told that another may do.
        """
        from distributed import KilledWorker

        future = self._running[shard]
        while True:
            try:
                return cast(Report | None, future.result(timeout=_POLL))
            except KilledWorker:
                return None
            except TimeoutError:
                status = self._workers.statuses().get(self._homes[shard])
                if status is None or (status != "running" and not self._client.call_stack([future])):
                    future.cancel()
                    return None

    def _gather(self) -> list[Report]:
        """In the order of the shards, whichever finishes first. A round that was lost is made again, with the plan."""
        reports: dict[int, Report] = {}
        missing = list(range(self.shards))
        for _ in range(_MOST_TRIES):
            try:
                reports |= {shard: report for shard in missing if (report := self._await(shard))}
            except CancelledError as error:
                raise L2sError("the connection to the Dask scheduler was lost") from error
            if not (missing := [shard for shard in missing if shard not in reports]):
                return [reports[shard] for shard in range(self.shards)]
            order, running = dataclasses.replace(self._order, changes=None, plan=self._plan()), self._workers.running()
            for shard in missing:
                self._running[shard] = self._submit(order, shard, running)
        raise L2sError("one worker after another died or was paused on the same shard; check their memory")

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
