"""What a round of training changed in a learner's state, and the mixture of several workers' changes.

Scorers mix their own changes. The few other parts of a state that training changes are known here by name.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from l2s_cli.errors import DataError, OptionError
from l2s_cli.reductions.learner import State
from l2s_cli.scorers import Scorer

Path = tuple[str | int, ...]
Changes = dict[Path, Any]

_COUNTERS = {"decisions_learned", "trials"}  # Each worker's increase is added.
_CHOICES: dict[str | int, Callable[[Sequence[Any]], Any]] = {
    "lowest": min,
    "highest": max,
    "usual_loss": lambda values: sum(values) / len(values),
}


class Increase:
    """A change that is added to what was there. Any other takes its place."""

    def __init__(self, amount: Any) -> None:
        self.amount = amount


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
    elif isinstance(after, Scorer):
        yield path, Increase(after.changes_since(before))
    elif _same(before, after):
        return
    elif isinstance(after, dict) and isinstance(before, dict) and before.keys() == after.keys():
        for name in after:
            yield from _differences(before[name], after[name], (*path, name))
    elif isinstance(after, list) and path[0] == "learners":
        for place, item in enumerate(after):
            at = (*path, place)
            yield from _differences(before[place], item, at) if place < len(before) else [(at, item)]
    else:
        yield path, after


def difference(before: State, after: State) -> Changes:
    """The changes from one live state to another. The later one's scorers cannot be used afterwards."""
    return dict(_differences(before, after, ()))


def _mixed(path: Path, changes: Sequence[Any]) -> Any:
    if isinstance(changes[0], Increase):
        amounts = [change.amount for change in changes]
        return Increase(Scorer.merge(amounts) if isinstance(amounts[0], dict) else sum(amounts))
    if all(_same(changes[0], change) for change in changes[1:]):
        return changes[0]
    if path[0] == "shapes":  # They only spare some compiling, so any worker's will do.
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
    if isinstance(value, Scorer):
        value.apply(change.amount)
        return value
    return value + change.amount


def applied(state: State, changes: Changes) -> State:
    """The live state with the changes. Its scorers are changed in place."""
    for path, change in changes.items():
        state = _changed(state, path, change)
    return state
