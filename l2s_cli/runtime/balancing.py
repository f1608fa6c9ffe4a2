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
from l2s_cli.inference.ratios import Numbers, Ratio, Relaxed, relax
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.passes import Passes

_WITH_SHARE = re.compile(r"(.+)@([-+]?[0-9]*\.?[0-9]+)")
UNFIT = "--ratio needs a multiclass model, or a tagger that outputs one label a token"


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


class Balancer:
    """For a model that has started to predict."""

    def __init__(self, model: Model) -> None:
        labels = model.learner.labels_of_actions()
        if labels is None:
            raise OptionError(UNFIT)
        self.model, self.places = model, np.array(labels) - 1
        self.counts: Numbers = np.zeros(0)
        self.passes = Passes(model, training=False)
        self.passes.on_error = lambda error: None  # The pass that writes the answers will meet it too.
        self.passes.observers.append(self._count)

    def by_action(self, offsets: Numbers) -> Numbers:
        return np.asarray(offsets[self.places], np.float64)

    def _count(self, batch: Batch) -> None:
        visits = batch.visits.array()
        if isinstance(self.model.learner, FlatLearner):
            predicted = visits["prediction"].astype(np.int64)
        else:
            examples = batch.blocks[0].examples.array()[visits["example"]]
            predicted, lengths = batch.outputs.array(), visits["stop_output"] - visits["first_output"]
            if ((lengths != examples["stop"] - examples["first"]) & (lengths > 0)).any():
                raise OptionError(UNFIT)
        self.counts += _counts(predicted, len(self.counts))

    def balance(self, blocks: Iterable[Block], ratios: Sequence[Ratio], margin: float) -> Relaxed:
        """`blocks` is read many times."""

        def decode(offsets: Numbers) -> Numbers:
            self.passes.offsets, self.counts = self.by_action(offsets), np.zeros(len(offsets))
            self.passes.run_pass(blocks)
            return self.counts

        return relax(ratios, margin, decode)
