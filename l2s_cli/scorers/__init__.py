"""Scorers: what turns features into a score for each class, and learns to give better ones.

The rest of the package knows nothing of how weights are laid out, updated or saved: `linear/` and `rules/` are private.
"""

from l2s_cli.scorers.choice import SECTIONS, ScorerChoice, asks_for_regression
from l2s_cli.scorers.inputs import Inputs, Ranges
from l2s_cli.scorers.linear.packing import DAMAGED
from l2s_cli.scorers.losses import LossOptions, sigmoid
from l2s_cli.scorers.options import ScorerOptions, Use
from l2s_cli.scorers.scorer import Scorer, ScorerState, with_states
from l2s_cli.scorers.targets import Targets

__all__ = [
    "DAMAGED",
    "SECTIONS",
    "Inputs",
    "LossOptions",
    "Ranges",
    "Scorer",
    "ScorerChoice",
    "ScorerOptions",
    "ScorerState",
    "Targets",
    "Use",
    "asks_for_regression",
    "sigmoid",
    "with_states",
]
