"""What a round of training changed in a learner's state, and the mixture of several workers' changes.

The state is searched for packed tables, so this knows no learner. For one weight, with Δw, ΔG and ΔU the changes
of its three planes on worker i:

    sᵢ = √ΔGᵢ                       how much the worker saw of it
    ΔG = Σ ΔGᵢ
    Δw = Σ sᵢ·Δwᵢ / D               and ΔU likewise, with D = Σ sᵢ

So a weight that one worker alone touched keeps its whole change, where a plain mean would divide it by the number
of workers.

A learner that averages its weights over time bears a longer step: D is the geometric mean of Σ sᵢ and of √ΔG, which
is what AdaGrad would have divided by. Its ΔU is Σ t·Δw over its clock t, first moved to the clock that ran furthest.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError, OptionError
from l2s_cli.reductions.learner import State
from l2s_cli.training.distributed.tables import Table, is_table, minus, plus, settled

Path = tuple[str | int, ...]
Changes = dict[Path, Any]

_COUNTERS = {"lessons", "time", "norms", "totals", "trials"}  # Each worker's increase is added.
_CHOICES: dict[str | int, Callable[[Sequence[Any]], Any]] = {
    "lowest": min,
    "highest": max,
    "usual_loss": lambda values: sum(values) / len(values),
}
_LEAST_SHARE = 1e-10  # Of a weight that only regularisation moved.


class Increase:
    """A change that is added to what was there. Any other takes its place."""

    def __init__(self, amount: Any) -> None:
        self.amount = amount


def _has_tables(value: Any) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return is_table(value) or any(map(_has_tables, inner))


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[name], other[name]) for name in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other)
    return bool(one == other)


def _differences(before: Any, after: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if path and path[0] != "task" and path[-1] in _COUNTERS:
        yield path, Increase(after - before)
    elif _same(before, after):
        return
    elif is_table(after):
        yield path, Increase(minus(settled(after), settled(before)) | {"start": before["clock"]})
    elif isinstance(after, dict) and isinstance(before, dict) and before.keys() == after.keys():
        for name in after:
            yield from _differences(before[name], after[name], (*path, name))
    elif isinstance(after, list) and (_has_tables(after) or "regressors" in path):
        for place, item in enumerate(after):
            at = (*path, place)
            yield from _differences(before[place], item, at) if place < len(before) else [(at, item)]
    else:
        yield path, after


def difference(before: State, after: State) -> Changes:
    return dict(_differences(before, after, ()))


def _share(squares: NDArray[Any]) -> NDArray[Any]:
    return np.sqrt(np.maximum(squares, _LEAST_SHARE**2))  # type: ignore[no-any-return]


def _weighted(change: Table, clock: float) -> Table:
    """The planes s·Δw, ΔG, s·ΔU and s."""
    moved, squares, third = change["values"].T
    start = change["start"]
    if start < change["clock"] < clock:
        third = start * moved + (third - start * moved) * ((clock - start) / (change["clock"] - start))
    share = _share(squares)
    values = np.stack([share * moved, squares, share * third, share], axis=1)
    return change | {"values": values, "initial": np.zeros((4, change["initial"].shape[1]), np.float32)}


def _mixed_table(changes: Sequence[Table]) -> Table:
    clock = max(change["clock"] for change in changes)
    total = functools.reduce(plus, (_weighted(change, clock) for change in changes))
    moved, squares, third, share = total["values"].T
    if clock > 1:
        share = np.sqrt(share * _share(squares))
    values = np.stack([moved / share, squares, third / share], axis=1)
    return total | {"values": values, "clock": clock, "initial": changes[0]["initial"]}


def _mixed(path: Path, changes: Sequence[Any]) -> Any:
    if isinstance(changes[0], Increase):
        amounts = [change.amount for change in changes]
        return Increase(_mixed_table(amounts) if is_table(amounts[0]) else sum(amounts))
    if all(_same(changes[0], change) for change in changes[1:]):
        return changes[0]
    if path == ("labels", "base"):
        raise DataError("the data numbers its classes both from 0 and from 1; mend it, or raise the count of classes")
    if path[-1] not in _CHOICES:
        raise OptionError(f"this learner's {'.'.join(map(str, path))} cannot be mixed; train it without --workers")
    return _CHOICES[path[-1]](changes)


def mixture(changes: Sequence[Changes]) -> Changes:
    paths = dict.fromkeys(path for one in changes for path in one)
    return {path: _mixed(path, [one[path] for one in changes if path in one]) for path in paths}


def _changed(value: Any, path: Path, change: Any) -> Any:
    if path:
        copy, step = value.copy(), path[0]
        if step == len(copy):
            copy.append(None)
        copy[step] = _changed(copy[step], path[1:], change)
        return copy
    if not isinstance(change, Increase):
        return change
    if is_table(value):
        return plus(settled(value), change.amount) | {"clock": change.amount["clock"]}
    return value + change.amount


def applied(state: State, changes: Changes) -> State:
    """A new state, which shares with the old whatever is unchanged."""
    for path, change in changes.items():
        state = _changed(state, path, change)
    return state
