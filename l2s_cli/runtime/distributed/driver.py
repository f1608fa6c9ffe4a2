"""Leads the rounds: sends the last mixture out, gathers each shard's changes, and mixes them."""

import contextlib
import copy
import dataclasses
import itertools
import os
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

import numpy as np

from l2s_cli.errors import DataError, L2sError, OptionError
from l2s_cli.features.block import Block
from l2s_cli.formats.source import STDIN, Source
from l2s_cli.runtime.distributed import DistributedOptions, worker
from l2s_cli.runtime.distributed.changes import Changes, applied, mixture, packed
from l2s_cli.runtime.distributed.cluster import connected, living_workers
from l2s_cli.runtime.distributed.worker import Order, Plan, Report
from l2s_cli.runtime.passes import Passes
from l2s_cli.runtime.tally import Tally

_EARLY_MIXES = 4  # Models drift apart fastest in the first pass.


def _from_anywhere(source: Source) -> Source:
    """Workers have a working folder of their own."""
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
    """While `leading`, it makes the passes. Holdout, the best model and early stopping stay with `Passes`."""

    def __init__(self, passes: Passes, sources: Sequence[Source]) -> None:
        self.passes, self.model = passes, passes.model
        options = DistributedOptions(self.model.settings)
        self.address, self.shards, mixes = options.scheduler, options.workers or 0, options.mixes_per_pass
        self._parts = mixes or _EARLY_MIXES
        self._later_mixes = mixes or 1
        if not passes.training:
            raise OptionError("--workers and --scheduler have no effect on prediction, which uses all cores")
        if passes.after is not None:
            raise OptionError("--holdout_after cannot be used on shards; use --dev or --holdout_period")
        if not sources:
            raise OptionError("workers need files to train on")
        self.sources = [_from_anywhere(source) for source in sources]
        self.after_round: list[Callable[[Tally], None]] = []  # Each is given the totals of what was trained on.
        self._job = uuid.uuid4().hex
        self._homes: dict[int, str] = {}  # The worker that has each shard in memory.
        self._reported: set[str] = set()
        self._report, passes.on_error = passes.on_error, self._report_once

    def _report_once(self, error: DataError) -> None:
        """The survey and several workers may all meet the same bad line."""
        if str(error) not in self._reported:
            self._report(error)
            self._reported.add(str(error))

    @contextlib.contextmanager
    def leading(self, skips_bad_lines: bool) -> Iterator[None]:
        """For a model that has started."""
        self._skips = skips_bad_lines
        next(self.model.learner.format.read(self.sources[0], self._report_once), None)  # It settles the columns.
        self._state = self.model.learner.unpacked_state()
        with connected(self.address, self.shards) as self._client:
            self.shards = self.shards or len(living_workers(self._client))
            self.passes.one_pass = self._pass
            self._orders = self._schedule(self.model.passes)
            self._send(None)
            try:
                yield
            finally:
                if self.address:
                    self._client.cancel(self._running)
                    self._client.run(worker.forget, self._job, on_error="ignore")

    def _schedule(self, earlier: int) -> Iterator[Order]:
        """The rounds of all passes. A learner that shuffles starts each pass at another part."""
        rounds = itertools.count()
        for done in range(self.passes.count):
            parts = np.roll(range(self._parts), done * self.model.learner.shuffles)
            for place, some in enumerate(np.split(parts, self._mixes(done))):
                after_pass = done > 0 and place == 0
                yield Order(self._job, next(rounds), some.tolist(), after_pass, earlier + done, self.model.examples)

    def _mixes(self, done: int) -> int:
        return self._later_mixes if done else self._parts

    def _plan(self) -> Plan:
        given = dict(self.model.settings.given)
        contents = {"options": self.model.saved_options, "passes": 0, "examples": 0, "curve": []}
        return Plan(
            options=given | {"search_task": _task_from_anywhere(given.get("search_task"))},
            contents=contents | {"learner": packed(self._state)},
            sources=self.sources,
            sizes=[source.size() for source in self.sources],
            shards=self.shards,
            parts=self._parts,
            holds_out=self.passes.holds_out and not self.passes.judge,
            skips_bad_lines=self._skips,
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
            self.model.examples += report.trained.examples + report.held_out.examples
            for error in report.skipped:
                self._report_once(error)
        trained.merge(learned)
        changes = mixture([report.changes for report in reports])
        self._send(changes)  # The workers go on while this process keeps its books.
        self._state = applied(self._state, changes)
        self.passes.has_learned |= learned.labelled_weight > 0
        for callback in self.after_round:
            callback(learned)

    def _pass(self, unread: Iterable[Block]) -> tuple[Tally, Tally]:
        trained, held_out, before = Tally(), Tally(), self._state
        try:
            for _ in range(self._mixes(self.passes.done)):
                self._mix(trained, held_out)
        finally:  # Also after a failure, so that what was learned can be saved.
            if self._state is not before:
                self.model.learner.start(self._state, True)
        return trained, held_out
