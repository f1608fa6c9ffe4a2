"""The loss functions: value, slope, and the importance-invariant step of Karampatziakis and Langford (2011).

Symbols: p is the prediction, y the label, e the learning rate times the importance, and u the change in p
that a step of 1 makes. The invariant step is the limit of many tiny gradient steps that add up to e, so it
never overshoots the label. A logistic label between −1 and 1 blends the two ends.
"""

import math

from l2s_cli.native import Struct, kernel
from l2s_cli.options import Option, Saved, Section

SQUARED, LOGISTIC, HINGE, QUANTILE = range(4)
NAMES = {"squared": SQUARED, "logistic": LOGISTIC, "hinge": HINGE, "quantile": QUANTILE}
_SURE = 24 * math.log(2)  # Beyond this margin the logistic loss is 0 in 32 bits, and as in VW nothing is learned.
_TINY_STEP = 1e-6  # Below it the closed forms lose precision and equal the plain gradient step anyway.


class LossOptions(Section):
    title = "Learning"
    loss_function = Option("squared", "What to minimise.", choices=list(NAMES), saved=Saved.DEFAULT)
    quantile_tau = Option(
        0.5,
        "The quantile for quantile loss.",
        low=0,
        high=1,
        saved=Saved.DEFAULT,
        only=lambda options: options.loss_function == "quantile",
    )
    min_prediction = Option[float | None](None, "Clip predictions below at this.", kind=float, saved=Saved.DEFAULT)
    max_prediction = Option[float | None](None, "Clip predictions above at this.", kind=float, saved=Saved.DEFAULT)


@kernel
def sigmoid(score: float) -> float:
    return 1 / (1 + math.exp(-float(score)))


@kernel
def _logistic_gain(margin: float, reach: float) -> float:
    """The δ with δ + exp(margin)·(exp(δ) − 1) = reach, by Newton's method from above."""
    odds = math.exp(margin)
    gain = reach / (1 + odds)
    if reach > 1:  # Only then can this other bound be the lower.
        gain = min(gain, math.log1p(reach / odds))
    for _ in range(32):
        grown = odds * math.expm1(gain)
        change = (gain + grown - reach) / (1 + odds + grown)
        gain -= change
        if change <= 1e-4 * gain:
            break
    return gain


class Loss(Struct):
    kind: int
    tau: float  # The quantile.

    @kernel
    def value(self, p: float, y: float) -> float:
        if self.kind == SQUARED:
            return (p - y) * (p - y)
        if self.kind == LOGISTIC:
            return math.log1p(math.exp(-abs(p))) + (abs(p) - y * p) / 2
        if self.kind == HINGE:
            return max(0.0, 1 - y * p)
        return self.tau * (y - p) if y > p else (1 - self.tau) * (p - y)

    @kernel
    def slope(self, p: float, y: float) -> float:
        """The derivative in p; 0 wherever the loss is."""
        if self.kind == SQUARED:
            return 2 * (p - y)
        if self.kind == LOGISTIC:
            return 0.0 if y * p > _SURE and abs(y) == 1 else sigmoid(p) - (1 + y) / 2
        if self.kind == HINGE:
            return -y if y * p < 1 else 0.0
        return 0.0 if y == p else (-self.tau if y > p else 1 - self.tau)

    @kernel
    def invariant_step(self, p: float, y: float, e: float, u: float) -> float:
        if self.kind == HINGE:
            return y * min(e, (1 - y * p) / u)
        if self.kind == QUANTILE:
            return min(self.tau * e, (y - p) / u) if y > p else -min((1 - self.tau) * e, (p - y) / u)
        if e * u < _TINY_STEP:
            return -self.slope(p, y) * e
        if self.kind == SQUARED:
            return (y - p) * (1 - math.exp(-2 * e * u)) / u
        up = (1 + y) * _logistic_gain(p, e * u) if y > -1 else 0.0
        down = (1 - y) * _logistic_gain(-p, e * u) if y < 1 else 0.0
        return (up - down) / (2 * u)
