"""A batch's gold and predicted answers side by side, as arrays, so that scorers need no loop over tokens."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from l2s_cli.errors import TaskError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import MISSING, Line
from l2s_cli.native import Struct, Vector, entry, inline, kernel

Numbers = NDArray[Any]


class Misaligned(TaskError):
    """The task's outputs cannot be paired with its tokens."""


class Answers(NamedTuple):
    """A row for each token, with a column for its label; or for trees, one for its head and one for its relation."""

    gold: Numbers  # MISSING where the token has no label.
    predicted: Numbers
    opens: Numbers  # Whether the token is its example's first.


class _Pair(Struct):
    gold: int
    predicted: int
    opens: bool


@inline
def _is_link(line: Line) -> bool:
    """Whether a line, such as a graph's edge, only lists other lines. Those that end an example need no answer."""
    return line.action == MISSING and line.stop_cost > line.first_cost


@kernel
def _pair_example(batch: Batch, visit: Visit, width: int, pairs: Vector[_Pair]) -> None:
    block, example = visit.block, visit.example()
    lines, outputs = example.stop - example.first, visit.stop_output - visit.first_output
    while lines > outputs and _is_link(block.lines[example.first + lines - 1]):
        lines -= 1
    if outputs != width * lines:
        raise Misaligned("the task's metric needs the same number of outputs for every token")
    for place in range(outputs):
        line, pair = block.lines[example.first + place // width], pairs.add()
        pair.gold = line.head if width == 2 and place % 2 == 0 else line.action
        pair.predicted, pair.opens = batch.outputs[visit.first_output + place], place == 0


@entry
def _pair_batch(batch: Batch, width: int, unlabelled: bool, pairs: Vector[_Pair]) -> None:
    for visit in batch.visits:
        if visit.labelled or (unlabelled and visit.stop_output > visit.first_output):
            _pair_example(batch, visit, width, pairs)


def answers(batch: Batch, width: int = 1, only: Visit | None = None, unlabelled: bool = False) -> Answers:
    """Those of the labelled examples, unless the `unlabelled` are wanted too. `width` is 2 for trees."""
    pairs = Vector[_Pair](_Pair)
    if only is None:
        _pair_batch(batch, width, unlabelled, pairs)
    else:
        _pair_example(batch, only, width, pairs)
    table = pairs.array().reshape(-1, width)
    return Answers(table["gold"], table["predicted"], table["opens"][:, 0])
