"""Regression: the label that each class's score should have been, under a loss function."""

import math

from l2s_cli.errors import DataError, OptionError
from l2s_cli.native import Struct, Vector, inline
from l2s_cli.options import Settings
from l2s_cli.scorers import losses
from l2s_cli.scorers.losses import Loss, LossOptions

_LOGISTIC_RANGE = 50.0


class Target(Struct):
    prediction: float
    label: float
    importance: float  # 0 leaves the class alone. Fitting sets it to 0.


class Targets(Struct):
    """A target for each class, and the range to which predictions are clipped: as in VW, that of the labels seen."""

    loss: Loss
    of_class: Vector[Target]
    lowest: float
    highest: float
    widens_down: bool
    widens_up: bool

    @classmethod
    def of(cls, settings: Settings, classes: int, saved: dict[str, float] | None = None) -> "Targets":
        options = LossOptions(settings)
        loss = Loss(kind=losses.NAMES[options.loss_function], tau=options.quantile_tau)
        low, high = options.min_prediction, options.max_prediction
        if low is not None and high is not None and low > high:
            raise OptionError("--min_prediction is above --max_prediction")
        reach = _LOGISTIC_RANGE if loss.kind == losses.LOGISTIC else 0.0
        targets = cls(loss=loss, widens_down=low is None, widens_up=high is None)
        targets.lowest = min(-reach, math.inf if high is None else high) if low is None else low
        targets.highest = max(reach, targets.lowest) if high is None else high
        targets.of_class.renew(classes)
        if saved:
            targets.widen(saved["lowest"])
            targets.widen(saved["highest"])
        return targets

    def state(self) -> dict[str, float]:
        return {"lowest": self.lowest, "highest": self.highest}

    @inline
    def clip(self, score: float) -> float:
        if not math.isfinite(score):
            raise DataError("the score is no longer a finite number; lower -l, or rescale the features")
        return min(max(float(score), self.lowest), self.highest)

    @inline
    def widen(self, label: float) -> None:
        """Let predictions reach this label."""
        if label < self.lowest and self.widens_down:
            self.lowest = label
        if label > self.highest and self.widens_up:
            self.highest = label

    @inline
    def aim(self, of_class: int, score: float, label: float, importance: float) -> None:
        """Say what a class is to learn when the scorer next fits these targets."""
        self.widen(label)
        target = self.of_class[of_class]
        target.prediction, target.label, target.importance = self.clip(score), label, importance
