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
    """A row for each token of the labelled examples, and a column for each of its outputs."""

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
    block, example = visit.block, visit.lines()
    lines, outputs = example.stop - example.first, visit.stop_output - visit.first_output
    while lines > outputs and _is_link(block.lines[example.first + lines - 1]):
        lines -= 1
    if outputs != width * lines:
        raise Misaligned("the task's metric needs the same number of outputs for every token")
    for place in range(outputs):
        line, pair = block.lines[example.first + place // width], pairs.add()
        listed = line.first_cost + place % width
        if width == 1:
            pair.gold = line.action
        else:
            pair.gold = block.costs[listed].action if listed < line.stop_cost else MISSING
        pair.predicted, pair.opens = batch.outputs[visit.first_output + place], place == 0


@entry
def _pair_batch(batch: Batch, width: int, pairs: Vector[_Pair]) -> None:
    for visit in batch.visits:
        if visit.labelled:
            _pair_example(batch, visit, width, pairs)


def answers(batch: Batch, width: int = 1, only: Visit | None = None) -> Answers:
    """With a `width` above 1, the gold answers are the several labels of each line."""
    pairs = Vector[_Pair](_Pair)
    if only is None:
        _pair_batch(batch, width, pairs)
    else:
        _pair_example(batch, only, width, pairs)
    table = pairs.array().reshape(-1, width)
    return Answers(table["gold"], table["predicted"], table["opens"][:, 0])
