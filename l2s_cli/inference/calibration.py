"""From the probability p that a model gives a span to the chance that the span is right (Platt, 1999):

    confidence = σ(a·x + b), where x = log(p / (1 − p)) and σ is the logistic function

a and b maximise the likelihood of some held-out spans, under a Gaussian prior that decides where those are few.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_CLOSEST = 1e-6  # How near p may be to 0 or 1.
_PRIOR_PRECISION = np.array([10.0, 2.0])
_NEWTON_STEPS = 50
_BINS = 10


def _log_odds(probabilities: NDArray[Any]) -> NDArray[np.float64]:
    clipped = np.clip(probabilities.astype(float), _CLOSEST, 1 - _CLOSEST)
    return np.asarray(np.log(clipped / (1 - clipped)))


def _logistic(scores: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))


class Calibration(NamedTuple):
    slope: float = 0.6
    shift: float = 0.0

    def apply(self, probabilities: NDArray[Any]) -> NDArray[np.float64]:
        return _logistic(self.slope * _log_odds(probabilities) + self.shift)

    @classmethod
    def fitted(cls, probabilities: NDArray[Any], are_right: NDArray[Any]) -> "Calibration":
        """By Newton's method from the prior's mean. A step that would lower the likelihood is halved."""
        inputs, prior = np.stack([_log_odds(probabilities), np.ones(len(probabilities))], 1), np.array(cls())

        def loss(weights: NDArray[Any]) -> float:
            margins = inputs @ weights * np.where(are_right, 1, -1)
            return float(np.logaddexp(0, -margins).sum() + _PRIOR_PRECISION @ (weights - prior) ** 2 / 2)

        weights, scale = prior, 1.0
        for _ in range(_NEWTON_STEPS):
            fit = _logistic(inputs @ weights)
            gradient = (fit - are_right) @ inputs + _PRIOR_PRECISION * (weights - prior)
            curvature = (inputs.T * (fit * (1 - fit))) @ inputs + np.diag(_PRIOR_PRECISION)
            step = scale * np.linalg.solve(curvature, gradient)
            if np.abs(step).max() < _CLOSEST:
                break
            weights, scale = (weights - step, 1.0) if loss(weights - step) < loss(weights) else (weights, scale / 2)
        return cls(round(max(float(weights[0]), 0.01), 4), round(float(weights[1]), 4))


class CalibrationError:
    """The expected calibration error: in each tenth of the range, how far the confidences are from the share of the
    spans that were right, averaged over the spans."""

    def __init__(self) -> None:
        self.count, self.excess = 0, [0.0] * _BINS

    def add(self, confidence: float, is_right: bool) -> None:
        if math.isnan(confidence):
            return
        self.count += 1
        self.excess[min(int(confidence * _BINS), _BINS - 1)] += confidence - is_right

    def value(self) -> float:
        return sum(map(abs, self.excess)) / max(self.count, 1)
