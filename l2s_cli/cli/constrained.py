"""A job under `--ratio`: it reads all its input, finds the offsets, reports on them, and only then answers."""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from l2s_cli.cli.results import aligned
from l2s_cli.features.block import Block
from l2s_cli.formats.printing import printable
from l2s_cli.formats.source import Source
from l2s_cli.inference.ratios import Ratio, Relaxed
from l2s_cli.runtime.balancing import Balancer, gold_counts, read_ratios
from l2s_cli.runtime.dataset import MEMORY_BUDGET, BlockStore, Dataset
from l2s_cli.runtime.tally import Tally

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job


def _percent(share: float | None) -> str:
    return "none" if share is None else f"{100 * share:.2f}"


def _report(ratios: Sequence[Ratio], relaxed: Relaxed) -> str:
    rows, both = [["ratio", "share", "before", "after"]], (relaxed.before, relaxed.after)
    for ratio in ratios:
        rows.append([printable(ratio.name), _percent(ratio.share), *(_percent(ratio.share_in(one)) for one in both)])
    gains = [[gain for ratio in ratios if (gain := ratio.amplification(counts)) is not None] for counts in both]
    rows.append(["amplification", "", *(_percent(sum(some) / len(some) if some else None) for some in gains)])
    return f"{aligned(rows)}\nrounds of decoding = {relaxed.rounds}"


class Constrained:
    def __init__(self, job: "Job", written: Sequence[str], reference: str | None, margin: float) -> None:
        self.job, self.written, self.reference, self.margin = job, written, reference, margin
        job.reads += [reference] if reference else []
        job.streams, job.passes.one_pass = False, self._pass
        job.after_start.append(self._start)

    def _start(self) -> None:
        job, format, counts = self.job, self.job.model.learner.format, None
        self.balancer = Balancer(job.model)
        if self.reference is not None:
            data = Dataset(format, [Source(self.reference, job.files.encoding)], False, job.passes.on_error)
            counts = gold_counts(data, format.labels)
        self.ratios = read_ratios(self.written, format.labels, counts)

    def _pass(self, blocks: Iterable[Block]) -> tuple[Tally, Tally]:
        passes, store = self.job.passes, BlockStore(MEMORY_BUDGET)
        for block in blocks:
            store.add(block)
        self.balancer.passes.scored = passes.scored
        relaxed = self.balancer.balance(store, self.ratios, self.margin)
        if not self.job.quiet or passes.scored:  # Eval is quiet by default, but figures are what it is for.
            print(_report(self.ratios, relaxed), end="\n\n", file=sys.stderr)
        for ratio in self.ratios:
            if not ratio.holds(relaxed.after, self.margin):
                shares = f"{_percent(ratio.share_in(relaxed.after))}%, not {_percent(ratio.share)}%"
                print(
                    f"l2s: --ratio {printable(ratio.name)} is not met: {shares}; widen --ratio_margin", file=sys.stderr
                )
        passes.offsets = self.balancer.by_action(relaxed.offsets)
        return passes.run_pass(store)
