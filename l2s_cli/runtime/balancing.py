"""Predicting under ratios between labels: reading the ratios, counting labels, and decoding until they hold."""

import fnmatch
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import MISSING, Block
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import printable
from l2s_cli.formats.source import Source
from l2s_cli.inference.ratios import Numbers, Ratio, Relaxed, relax
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.options import RatioOptions
from l2s_cli.runtime.results import aligned
from l2s_cli.runtime.runner import Runner

_WITH_SHARE = re.compile(r"(.+)@([-+]?[0-9]*\.?[0-9]+)")


def _side(written: str, names: list[str]) -> NDArray[np.bool_] | None:
    """The labels that a name, or a list of names and patterns, stands for; None if some part matches nothing."""
    parts = [written] if written in names else written.split(",")
    found = np.array(
        [[name == part if part in names else fnmatch.fnmatchcase(name, part) for name in names] for part in parts]
    )
    return np.asarray(found.any(axis=0)) if found.any(axis=1).all() else None


def _sides(written: str, labels: Labels) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Labels may hold colons themselves, so each colon is tried as the one between the sides."""
    names = labels.names()
    cuts = [(written[:at], written[at + 1 :]) for at, letter in enumerate(written) if letter == ":"]
    pairs = [(_side(first, names), _side(second, names)) for first, second in cuts]
    readings = [(first, second) for first, second in pairs if first is not None and second is not None]
    if (alone := _side(written, names)) is not None:
        readings.append((alone, ~alone))
    if not readings:
        raise OptionError(f"--ratio {written} is not A, A:B or A:B@SHARE for these labels: {labels.describe()}")
    if len(readings) > 1:
        raise OptionError(f"--ratio {written} can be read in several ways; write ? for a colon in a label")
    first, second = readings[0]
    if (first & second).any() or not second.any():
        raise OptionError(f"--ratio {written} needs different labels on its two sides")
    return first, second


def read_ratios(given: Iterable[str], labels: Labels, reference: Numbers | None) -> list[Ratio]:
    """`reference` counts the labels of the data that gives the shares which are not written."""
    ratios, needed = [], False
    for written in given:
        found = None if written in labels.names() else _WITH_SHARE.fullmatch(written)
        name = found[1] if found else written
        ratio = Ratio(name, *_sides(name, labels), share=0.0)
        if not found and reference is None:
            raise OptionError(f"--ratio {name} needs a share: write {name}@0.5, or give --ratio_data")
        share = float(found[2]) if found else ratio.share_in(np.asarray(reference))
        if share is None:
            raise OptionError(f"--ratio {name}: --ratio_data has none of these labels; write the share, as {name}@0.5")
        if not 0 <= share <= 1:
            raise OptionError(f"--ratio {written}: a share is from 0 to 1")
        ratios.append(ratio._replace(share=share))
        needed |= not found
    if reference is not None and not needed:
        raise OptionError("--ratio_data has no effect when every --ratio has its share; leave it out")
    return ratios


def _counts(actions: NDArray[np.integer], labels: int) -> Numbers:
    return np.bincount(actions[(actions >= 1) & (actions <= labels)] - 1, minlength=labels).astype(np.float64)


def _gold(block: Block) -> NDArray[np.integer]:
    """Each line's label, which for a line of costs is its cheapest class."""
    lines, costs = block.lines.array(), block.costs.array()
    actions = lines["action"].copy()
    for at in np.flatnonzero(lines["labelled"] & (actions == MISSING) & (lines["stop_cost"] > lines["first_cost"])):
        listed = costs[lines["first_cost"][at] : lines["stop_cost"][at]]
        actions[at] = listed["action"][listed["cost"].argmin()]
    return actions


def gold_counts(blocks: Iterable[Block], labels: Labels) -> Numbers:
    return sum((_counts(_gold(block), labels.count) for block in blocks), np.zeros(labels.count))


def _percent(share: float | None) -> str:
    return "none" if share is None else f"{100 * share:.2f}"


def _report(ratios: Sequence[Ratio], relaxed: Relaxed) -> str:
    rows, both = [["ratio", "share", "before", "after"]], (relaxed.before, relaxed.after)
    for ratio in ratios:
        rows.append([printable(ratio.name), _percent(ratio.share), *(_percent(ratio.share_in(one)) for one in both)])
    gains = [[gain for ratio in ratios if (gain := ratio.amplification(counts)) is not None] for counts in both]
    rows.append(["amplification", "", *(_percent(sum(some) / len(some) if some else None) for some in gains)])
    return f"{aligned(rows)}\nrounds of decoding = {relaxed.rounds}"


def balance(job: Job, data: Iterable[Block], scored: bool) -> Numbers:
    """The offsets of the actions' scores under which the job's ratios hold. `data` is read many times."""
    stage, options, reference = job.stage, RatioOptions(job.settings), None
    labels, places = stage.format.labels, np.array(stage.answers.labels_of_actions()) - 1
    if options.ratio_data is not None:
        source = Source(options.ratio_data, job.files.encoding)
        reference = gold_counts(Dataset(stage.format, [source], False, job.on_error), labels)
    ratios = read_ratios(options.ratio, labels, reference)

    def decode(offsets: Numbers) -> Numbers:
        counts = np.zeros(len(offsets))

        def count(batch: Batch) -> None:
            counts[:] += _counts(stage.answers.predicted_labels(batch), len(counts))

        # The pass that writes the answers will report any example that fails here.
        Runner(stage, count, lambda error: None, scored, offsets=offsets[places]).predict(data)
        return counts

    relaxed = relax(ratios, options.ratio_margin, decode)
    job.report(_report(ratios, relaxed) + "\n")
    for ratio in ratios:
        if not ratio.holds(relaxed.after, options.ratio_margin):
            shares = f"{_percent(ratio.share_in(relaxed.after))}%, not {_percent(ratio.share)}%"
            job.warn(f"--ratio {printable(ratio.name)} is not met: {shares}; widen --ratio_margin")
    return np.asarray(relaxed.offsets[places], np.float64)
