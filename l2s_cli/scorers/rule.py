"""What an update rule is: the part of a scorer that decides how far each weight moves.

A rule is a subclass of `Rule`, named `RULE` in a module of `rules/`. Its kernels are entries that the scorer calls
by address, so a job compiles only those that it uses, and prediction none. It needs just one, `descent`.
"""

import math
from collections.abc import Sequence
from typing import Any

from l2s_cli.native import Entry, Struct, entry, indirect
from l2s_cli.options import Option, Options, Settings
from l2s_cli.scorers.inputs import Inputs
from l2s_cli.scorers.linear.gradient import Gradient
from l2s_cli.scorers.linear.prefetcher import Prefetcher
from l2s_cli.scorers.linear.table import Table
from l2s_cli.scorers.options import ScorerOptions, Use
from l2s_cli.scorers.targets import Targets


class Rule(Struct):
    table: Table
    gradient: Gradient
    prefetcher: Prefetcher
    rate: float
    time: float  # The importance trained so far.
    # The addresses of the entries that this job uses.
    measure_address: int
    descend_address: int
    fit_one_address: int
    fit_all_address: int

    name = "none"  # In a saved model.
    summed = frozenset({"time"})  # The parts of `state` of which each worker's increase counts.

    def __init__(self, settings: Settings, use: Use, table: Table) -> None:
        super().__init__(table=table, gradient=Gradient(table), prefetcher=Prefetcher(table=table))
        self.rate = ScorerOptions(settings).get("learning_rate", 1.0)

    @classmethod
    def flags(cls) -> Sequence[Option[bool]]:
        """The options that choose it."""
        return ()

    @classmethod
    def options(cls, use: Use) -> Options:
        """The other options that it obeys, besides --l1 and --l2."""
        return ()

    @classmethod
    def defaults(cls, settings: Settings, use: Use) -> dict[str, Any]:
        return {}

    def penalise_lazily(self, l1: float, l2: float, adaptive: bool = True) -> None:
        """Have the table apply penalties as weights are read, for a rule that has no way of its own."""
        if self.table.planes > 1:
            self.table.set(l1=l1, l2=l2, adaptive_penalties=adaptive)

    def measurement(self) -> Entry[..., float] | None:
        """An entry that prepares a step, and returns how far one of size 1 would lower the loss; or None."""
        return None

    def descent(self) -> Entry[..., None]:
        """An entry that takes a step against `gradient`, with the arguments of `descend`."""
        raise NotImplementedError

    def regression(self, classes: int) -> Entry[..., None]:
        """An entry that learns the targets of so many classes, with the arguments of `fit`."""
        self.descend_address = self.descent().load()
        return _fit_by_descent

    def adapts(self) -> bool:
        """Whether each weight's rate depends on its summed squared gradients."""
        return True

    def end_pass(self) -> None:
        pass

    def state(self) -> dict[str, Any]:
        """What it must remember besides its planes of the table."""
        return {"name": self.name, "time": self.time}

    def restore(self, state: dict[str, Any]) -> None:
        self.time = float(state["time"])


@indirect
def measure(address: int, rule: Rule) -> float:
    """Call a rule's `measurement`."""
    raise NotImplementedError


@indirect
def descend(address: int, rule: Rule, shortfall: float, reach: float) -> None:
    """Call a rule's `descent`. It need lower the loss by no more than `shortfall`; `reach` is what was measured."""
    raise NotImplementedError


@indirect
def fit(address: int, rule: Rule, inputs: Inputs, targets: Targets, classes: int) -> None:
    """Call a rule's `regression`, for the first so many classes of inputs that are all located."""
    raise NotImplementedError


@entry
def _fit_by_descent(rule: Rule, inputs: Inputs, targets: Targets, classes: int) -> None:
    for number in range(classes):
        target = targets.of_class[number]
        if target.importance:
            slope = target.importance * targets.loss.slope(target.prediction, target.label)
            target.importance = 0.0
            if slope:
                rule.gradient.set_unmerged(inputs, number, slope)
                descend(rule.descend_address, rule, math.inf, 0.0)
