"""What a worker does: one round of training on one shard, from the state that all workers share.

A round's result depends only on its plan, shard and starting state. What a worker keeps between rounds just saves
reading and sending, so any worker can do the round of one that has died.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from l2s_cli.errors import DataError
from l2s_cli.formats.format import stop_at
from l2s_cli.formats.source import Source
from l2s_cli.runtime.batching import Batching
from l2s_cli.runtime.dataset import AnySource
from l2s_cli.runtime.distributed.changes import Changes, applied, difference
from l2s_cli.runtime.distributed.shards import Shard
from l2s_cli.runtime.options import PassOptions
from l2s_cli.runtime.runner import Runner
from l2s_cli.runtime.stage import Contents, Stage
from l2s_cli.runtime.tally import Tally


@dataclass(frozen=True)
class Plan:
    """All that a worker needs to begin."""

    options: dict[str, Any]
    contents: Contents
    files: Sequence[str]
    sources: list[AnySource]
    sizes: list[int | None]
    shards: int
    parts: int  # Of each shard.
    holds_out: bool
    harmful_order: bool
    skips_bad_lines: bool


@dataclass(frozen=True)
class Order:
    """One round. It has the last round's `changes`, or for a worker that missed that round, the `plan`."""

    job: str
    round: int  # From the job's start.
    parts: Sequence[int]
    after_pass: bool  # Whether the last round ended a pass.
    passes: int
    examples: int
    changes: Changes | None = None
    plan: Plan | None = None


@dataclass
class Report:
    changes: Changes
    trained: Tally
    held_out: Tally
    skipped: list[DataError]


class Trainer:
    def __init__(self, plan: Plan, number: int, round: int) -> None:
        for source, size in zip(plan.sources, plan.sizes):
            if isinstance(source, Source) and source.size() != size:
                raise DataError(f"{source.name}: a worker sees another file by this name; give each the same")
        self.holds_out, self.number, self.round = plan.holds_out, number, round
        self.stage = Stage(plan.options, plan.contents, plan.files)
        self.stage.start(training=True)
        self.state = self.stage.learner.live_state()  # Each round trains a copy of it.
        self.skipped: list[DataError] = []
        on_error = self.skipped.append if plan.skips_bad_lines else stop_at
        self.runner = Runner(self.stage, lambda batch: None, on_error, scored=True)
        self.batching = Batching(self.stage, plan.holds_out, plan.harmful_order)
        self.shard = Shard(self.stage.format, plan.sources, number, plan.shards, plan.parts, plan.harmful_order)
        self.shard.open(on_error, rereads=PassOptions(self.stage.settings).passes > 1)

    def train(self, order: Order) -> Report:
        if order.changes is not None and self.round < order.round:
            self.state, self.round = applied(self.state, order.changes), order.round
        stage, trained, held_out = self.stage, Tally(), Tally()
        stage.learner.start(self.state, True)
        if order.after_pass:
            stage.learner.end_pass()
        # Each shard's examples get serial numbers, and so random draws, of their own.
        stage.passes, stage.examples = order.passes, order.examples + (self.number << 48)
        self.skipped.clear()
        try:
            # With a holdout they go one at a time, so that the same examples are held out in every pass.
            for parts in [[part] for part in order.parts] if self.holds_out else [sorted(order.parts)]:
                with self.shard.blocks(parts) as blocks:
                    for total, tally in zip((trained, held_out), self.runner.train(self.batching.batches(blocks))):
                        total.merge(tally)
        except DataError as error:
            raise self.shard.in_whole_file(error) from None
        skipped = [self.shard.in_whole_file(error) for error in self.skipped]
        return Report(difference(self.state, stage.learner.live_state()), trained, held_out, skipped)


_trainers: dict[tuple[str, int], Trainer] = {}


def train_round(order: Order, shard: int) -> Report | None:
    """None if this worker needs the plan. A trainer is put back only after a round that went well."""
    trainer = _trainers.pop((order.job, shard), None)
    if order.plan:
        trainer = Trainer(order.plan, shard, order.round)
    if trainer is None or trainer.round < order.round - 1:
        return None
    report = trainer.train(order)
    _trainers[order.job, shard] = trainer
    return report


def forget(job: str) -> None:
    for key in [key for key in list(_trainers) if key[0] == job]:
        _trainers.pop(key, None)
