"""The order in which a pass takes the training examples, and which of them it holds out."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.features.hashing import mix
from l2s_cli.features.shuffle import shuffle
from l2s_cli.runtime.options import PassOptions
from l2s_cli.runtime.ordering import scattered
from l2s_cli.runtime.stage import Stage

WINDOW = 32_768  # Shuffling mixes this many examples at a time, so the order depends on no buffer's size.
_WHOLE = 2**31 - 1  # As many as a batch can number.


def _windows(blocks: Iterable[Block], size: int) -> Iterator[Batch]:
    parts: list[tuple[Block, int, int]] = []
    room = size
    for block in blocks:
        first = 0
        while first < len(block.examples):
            stop = min(first + room, len(block.examples))
            parts.append((block, first, stop))
            first, room = stop, room - (stop - first)
            if not room:
                yield Batch(parts)
                parts, room = [], size
    if parts:
        yield Batch(parts)


class Batching:
    """The first pass keeps the order of the data. Later ones are shuffled, if the learner allows it.

    Data in a `harmful_order` is shuffled as a whole in every pass, and its holdout has no period.
    """

    def __init__(self, stage: Stage, holds_out: bool, harmful_order: bool = False) -> None:
        options = PassOptions(stage.settings)
        self.stage, self.holds_out, self.harmful_order = stage, holds_out, harmful_order
        self.period, self.after = options.holdout_period, options.holdout_after

    def batches(self, blocks: Iterable[Block]) -> Iterator[Batch]:
        """One pass. Each visit has its serial number, and says whether to learn from it."""
        stage, place, first_serial = self.stage, 0, self.stage.examples
        shuffles = self.harmful_order or (stage.learner.shuffles and stage.passes > 0)
        window = _WHOLE if self.harmful_order else WINDOW
        for batch in _windows(blocks, window) if shuffles else map(Batch.of, blocks):
            if shuffles:
                shuffle(batch.order, len(batch.visits), mix(mix(stage.seed, stage.passes), place))
            visits = batch.visits.array()
            places = np.arange(place, place + len(visits))
            visits["serial"] = first_serial + places
            visits["learn"] = ~self._is_held_out(places) if self.holds_out else True
            place += len(visits)
            yield batch

    def _is_held_out(self, places: NDArray[Any]) -> NDArray[Any]:
        if self.after is not None:
            return places >= self.after
        turns = scattered(places, self.period) if self.harmful_order else places % self.period
        return np.equal(turns, self.period - 1)
