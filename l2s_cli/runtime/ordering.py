"""Telling whether the order of the examples would spoil training, from a sample of their labels.

An online learner follows its latest examples. On a file that is grouped by class it ends up answering the last class,
while its running loss looks excellent. And where classes take turns, a periodic holdout may take all of one class.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.block import MISSING, UNKNOWN_COST, Block, Example
from l2s_cli.features.hashing import mix, uniform
from l2s_cli.native import Float32, Struct, Vector, entry, kernel

_RUN = 32  # The sample is made of runs of so many neighbouring examples.
_LARGEST_SAMPLE = 1 << 15
_FEWEST_EXAMPLES = 12
_MOST_VALUES = 16

Integers = NDArray[np.integer[Any]]


class _Sampled(Struct):
    position: int
    random: int  # Sorting by this shuffles the sample.
    label: Float32


class LabelSample(Struct):
    """The labels of a bounded sample of the examples. Which are in it depends on their positions alone."""

    examples: Vector[_Sampled]
    seen: int
    halvings: int  # A run is in the sample with the probability 2 ** -halvings.
    has_classes: bool

    def watch(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """The same blocks, sampled on their way."""
        for block in blocks:
            _add_labels(self, block)
            yield block

    def read(self, blocks: Iterable[Block]) -> "LabelSample":
        for block in blocks:
            _add_labels(self, block)
        return self

    def fault(self, holdout_period: int | None) -> str | None:
        """What is wrong with the order, if anything, when the last example of each period is held out."""
        if len(self.examples) < _FEWEST_EXAMPLES:
            return None
        examples = self.examples.array()
        labels = _numbered(examples["label"], self.has_classes)
        if _is_grouped(labels, labels[np.argsort(examples["random"])]):
            return "the examples are grouped by label"
        if holdout_period and _holdout_is_biased(labels, examples["position"], holdout_period):
            return "the labels take turns in step with the holdout"
        return None


@kernel
def _is_sampled(sample: LabelSample, position: int) -> bool:
    return uniform(mix(1, position // _RUN)) * (1 << sample.halvings) < 1


@kernel
def _halve(sample: LabelSample) -> None:
    sample.halvings += 1
    size = 0
    for example in sample.examples:
        if _is_sampled(sample, example.position):
            kept = sample.examples[size]
            kept.position, kept.random, kept.label = example.position, example.random, example.label
            size += 1
    sample.examples.size = size


@kernel
def _label_of(sample: LabelSample, block: Block, example: Example) -> float:
    """One number for an example: its real label, its cheapest class, or the highest class of its lines; else NaN."""
    label, least_cost = math.nan, UNKNOWN_COST
    for number in range(example.first, example.stop):
        line = block.lines[number]
        if not line.labelled:
            continue
        if line.action == MISSING and line.first_cost == line.stop_cost:
            return float(line.label)
        sample.has_classes = True
        if line.action != MISSING:
            label = line.action if math.isnan(label) else max(label, line.action)
            continue
        for at in range(line.first_cost, line.stop_cost):
            if block.costs[at].cost < least_cost:
                label, least_cost = block.costs[at].action, block.costs[at].cost
    return label


@entry
def _add_labels(sample: LabelSample, block: Block) -> None:
    for place in range(len(block.examples)):
        position = sample.seen + place
        if _is_sampled(sample, position):
            label = _label_of(sample, block, block.examples[place])
            if not math.isnan(label):
                example = sample.examples.add()
                example.position, example.random, example.label = position, mix(mix(2, position), 0), label
            if len(sample.examples) > _LARGEST_SAMPLE:
                _halve(sample)
    sample.seen += len(block.examples)


def _numbered(labels: NDArray[Any], are_classes: bool) -> Integers:
    """The labels as numbers from 0. Real ones that take many values are numbered by their quartile."""
    ranked = np.sort(labels)
    values = ranked[np.flatnonzero(np.diff(ranked, prepend=-math.inf))]
    if not are_classes and len(values) > _MOST_VALUES:
        values = ranked[np.arange(1, 4) * len(ranked) // 4]
    return np.searchsorted(values, labels)


def _entropy_in_windows(labels: Integers, width: int) -> float:
    """The mean entropy of the labels within windows of so many neighbours."""
    windows = np.arange(len(labels)) // width
    pairs = np.sort(windows * (labels.max() + 1) + labels)
    counts = np.diff(np.flatnonzero(np.diff(pairs, prepend=-1, append=-1)))
    sizes = np.bincount(windows)
    return float((sizes * np.log(sizes)).sum() - (counts * np.log(counts)).sum()) / len(labels)


def _largest_drift(labels: Integers) -> float:
    """How far the labels of a tenth of the file can be from those of the whole, in total variation distance."""
    overall = np.bincount(labels) / len(labels)
    tenths = np.array_split(labels, 10)
    return (
        max(float(np.abs(np.bincount(part, minlength=len(overall)) / len(part) - overall).sum()) for part in tenths) / 2
    )


def _is_grouped(labels: Integers, shuffled: Integers) -> bool:
    """Whether the labels come in runs, or some part of the file has labels unlike the rest.

    Each measure is compared with that of the same labels shuffled, and a small sample must show a wider gap.
    """
    width, noise = min(max(len(labels) // 8, 4), _RUN), 2 / math.sqrt(len(labels))
    in_runs = _entropy_in_windows(labels, width) + 1e-9 < (0.75 - noise) * _entropy_in_windows(shuffled, width)
    return in_runs or _largest_drift(labels) > _largest_drift(shuffled) + 0.3 + noise


def _holdout_is_biased(labels: Integers, positions: Integers, period: int) -> bool:
    """Whether the last example of each period has some class far more often than chance allows."""
    counts, share = np.bincount(labels), 1 / period
    held_out = np.bincount(labels, positions % period == period - 1)
    deviations = 4 + math.log10(len(counts))  # The more classes, the more chances of a fluke.
    return bool((held_out > share * counts + deviations * np.sqrt(counts * share * (1 - share))).any())


def scattered(positions: Integers, groups: int) -> Integers:
    """Deal positions into groups of nearly equal size with no period, by the multiples of the golden ratio."""
    return np.asarray((positions * (math.sqrt(5) - 1) / 2 % 1 * groups).astype(np.int64))
