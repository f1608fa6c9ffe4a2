"""FTRL-Proximal, "follow the regularised leader" (McMahan et al., 2013), with VW's options and numbers.

For each weight, with g its gradient:

    G += g²
    D  = l2 + (β + √G)/α
    u  = w·D + c − g
    c  = u, clipped to [−l1, l1]
    w  = (u − c)/D

The paper's z is −(w·D + c). Keeping c in its place lets w be set from outside, as mixing workers' weights does.
"""

import math
from collections.abc import Sequence
from typing import Any

from l2s_cli.native import Entry, entry
from l2s_cli.options import Option, Options, Saved, Section, Settings
from l2s_cli.scorers.linear.table import OWN, SQUARES, Table
from l2s_cli.scorers.options import ScorerOptions, Use
from l2s_cli.scorers.rule import Rule


class FtrlOptions(Section):
    title = "Learning"
    ftrl = Option(False, "Update by FTRL-Proximal, which with --l1 makes small models.", saved=Saved.DEFAULT)
    ftrl_alpha = Option(
        0.5,
        "FTRL's step size. Margin losses and the CRF take their usual rate by default.",
        low=1e-12,
        saved=Saved.DEFAULT,
    )
    ftrl_beta = Option(1.0, "Larger values make FTRL's first steps on a feature shorter.", low=0, saved=Saved.DEFAULT)


class Ftrl(Rule):
    beta: float
    l1: float
    l2: float

    name = "ftrl"

    def __init__(self, settings: Settings, use: Use, table: Table) -> None:
        super().__init__(settings, use, table)
        options, shared = FtrlOptions(settings), ScorerOptions(settings)
        self.set(rate=options.ftrl_alpha, beta=options.ftrl_beta, l1=shared.l1, l2=shared.l2)

    @classmethod
    def flags(cls) -> Sequence[Option[bool]]:
        return [FtrlOptions.ftrl]

    @classmethod
    def options(cls, use: Use) -> Options:
        return [FtrlOptions]

    @classmethod
    def defaults(cls, settings: Settings, use: Use) -> dict[str, Any]:
        return {} if use.rate is None else {"ftrl_alpha": use.rate}

    def descent(self) -> Entry[..., None]:
        return _descend


@entry
def _descend(rule: Ftrl, shortfall: float, reach: float) -> None:
    gradient, values, width = rule.gradient, rule.table.values, rule.table.width
    for i in range(len(gradient)):
        cell, slope = gradient.cell(i), gradient.slopes[i]
        squares = values[cell + SQUARES * width] + slope * slope
        divisor = rule.l2 + (rule.beta + math.sqrt(squares)) / rule.rate
        if slope and divisor:
            pull = values[cell] * divisor + values[cell + OWN * width] - slope
            held = min(max(pull, -rule.l1), rule.l1)
            values[cell] = (pull - held) / divisor
            values[cell + SQUARES * width], values[cell + OWN * width] = squares, held


RULE = Ftrl
