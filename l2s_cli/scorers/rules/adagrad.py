"""AdaGrad (Duchi et al., 2011) with averaged weights: the default for search and the chain models.

For each weight, with g its gradient, t the clock and τ the step size:

    G += g²
    Δ  = −τ·g/√G     w += Δ
    U += t·Δ         so that the mean of w over time is w − U/t

A step goes no further than to the margin, if the loss has one, which makes large feature values safe. Penalties count
once for the whole of training, as in dual averaging: w is read as moved τ·l1/√G towards zero, over 1 + τ·l2/√G.
"""

import math
from typing import Any

from l2s_cli.native import Entry, entry
from l2s_cli.options import Options, Settings
from l2s_cli.scorers.linear.table import SQUARES, Table
from l2s_cli.scorers.options import ScorerOptions, Use
from l2s_cli.scorers.rule import Rule


class AdaGrad(Rule):
    name = "adagrad"

    def __init__(self, settings: Settings, use: Use, table: Table) -> None:
        super().__init__(settings, use, table)
        table.averaged = table.planes > 1
        self.penalise_lazily(self.rate * ScorerOptions(settings).l1, self.rate * ScorerOptions(settings).l2)

    @classmethod
    def options(cls, use: Use) -> Options:
        return [ScorerOptions.learning_rate]

    @classmethod
    def defaults(cls, settings: Settings, use: Use) -> dict[str, Any]:
        return {"learning_rate": use.rate}

    def measurement(self) -> Entry[..., float]:
        return _measure

    def descent(self) -> Entry[..., None]:
        return _descend


@entry
def _measure(rule: Rule) -> float:
    """Update G, and turn each g into g/√G."""
    gradient, values, reach = rule.gradient, rule.table.values, 0.0
    for i in range(len(gradient)):
        squares, slope = gradient.cell(i) + SQUARES * rule.table.width, gradient.slopes[i]
        if abs(slope) > 1e-15:
            values[squares] += slope * slope
            gradient.slopes[i] = slope / math.sqrt(values[squares])
            reach += slope * gradient.slopes[i]
    return reach


@entry
def _descend(rule: Rule, shortfall: float, reach: float) -> None:
    rule.gradient.move(min(rule.rate, shortfall / reach) if reach > 0 else rule.rate)


RULE = AdaGrad
