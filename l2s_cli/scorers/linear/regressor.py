"""VW's online update: adaptive, normalized and importance-invariant, each of which can be off.

For a label y of importance h, with slope g at the prediction p, and each feature of value x:

    G += h·g²·x²                        the adaptive accumulator (plane 1)
    s  = max(s, |x|)                    the feature's scale (plane 2); the weight is rescaled as it grows
    r  = G^−ρ · s^2κ                    its rate, where κ = ρ − 1 if adaptive, else −1
    N += h·Σ(x/s)², T += h              m = (N/T)^κ
    w += d·m·x·r                        d is the loss's step for e = η·h and u = m·Σx²r

Follows Duchi et al. (2011), Ross et al. (2013) and Karampatziakis and Langford (2011).
"""

import math
from typing import Any

import numpy as np

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.vectors import Features
from l2s_cli.native import Float32, Struct, Vector, inline, kernel
from l2s_cli.native.lanes import HALF, WIDE, Lanes, anywhere, count, half, load, narrow, root, store, where, wide
from l2s_cli.native.primitives import prefetch
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.scorers.linear import losses, packs
from l2s_cli.scorers.linear.coming import BURST, Coming
from l2s_cli.scorers.linear.losses import Loss
from l2s_cli.scorers.linear.packing import settle_weights
from l2s_cli.scorers.linear.weights import Weights, settle

_TINY = float(np.finfo(np.float32).tiny)
_SMALLEST_SCALE = 1e-19  # So that s² stays above zero.
_LOGISTIC_RANGE = 50.0
_AHEAD = 32  # How far along a wide row to fetch ahead.
_KEPT = Saved.DEFAULT


class UpdateOptions(Section):
    title = "Learning"
    bit_precision = Option[int | None](
        None,
        "Share 2^BITS weights among the features. 18 by default; under search, as many as the job needs.",
        kind=int,
        short="-b",
        metavar="BITS",
        low=1,
        high=32,
        saved=Saved.FIXED,
    )
    learning_rate = Option[float | None](
        None, "The step size. 0.5 for VW's default update.", kind=float, short="-l", low=0, saved=_KEPT
    )
    loss_function = Option("squared", "What to minimise.", choices=list(losses.NAMES), saved=_KEPT)
    quantile_tau = Option(
        0.5,
        "The quantile for quantile loss.",
        low=0,
        high=1,
        saved=_KEPT,
        only=lambda options: options.loss_function == "quantile",
    )
    l1 = Option(0.0, "L1 regularisation.", low=0, saved=_KEPT)
    l2 = Option(0.0, "L2 regularisation.", low=0, saved=_KEPT)
    sgd = Option(False, "Plain gradient descent. Naming a rule turns off those not named.", saved=_KEPT)
    adaptive = Option(False, "Give each feature its own decaying rate.", saved=_KEPT)
    normalized = Option(False, "Make updates independent of each feature's scale.", saved=_KEPT)
    invariant = Option(False, "Make updates safe under large importance weights.", saved=_KEPT)
    power_t = Option(0.5, "The power by which rates decay.", low=0, saved=_KEPT)
    initial_t = Option(0.0, "The time from which rates decay.", low=0, saved=_KEPT)
    decay_learning_rate = Option(1.0, "Multiply the rate by this after each pass.", low=0, saved=_KEPT)
    initial_weight = Option(0.0, "The value that every weight starts from.", saved=Saved.FIXED)
    min_prediction = Option[float | None](None, "Clip predictions below at this.", kind=float, saved=_KEPT)
    max_prediction = Option[float | None](None, "Clip predictions above at this.", kind=float, saved=_KEPT)

    def rate(self) -> float:
        """--learning_rate, or VW's default for the rules that are on."""
        all_on = not (self.sgd or self.adaptive or self.normalized or self.invariant)
        return self.get("learning_rate", 0.5 if all_on or (self.adaptive and self.normalized) else 10.0)


class Target(Struct):
    """What one class is to learn from the current example, and its running N and T."""

    prediction: float
    label: float
    importance: float  # 0 leaves the class alone.
    slope: float
    norms: float
    total: float


class Kept(Struct):
    """|x| for each feature of the current example, and its G and r for the classes being updated."""

    sizes: Vector[Float32]
    squares: Vector[Float32]
    rates: Vector[Float32]


class Regressor(Struct):
    weights: Weights
    loss: Loss
    rate: float
    decay: float  # The product of --decay_learning_rate over the passes so far.
    power: float
    adaptive: bool
    normalized: bool
    invariant: bool
    takes_roots: bool  # It is adaptive, with ρ = ½.
    l1: float
    l2: float
    time: float  # initial_t plus the importance trained so far.
    lowest: float
    highest: float
    widens_down: bool
    widens_up: bool
    kept: Kept
    coming: Coming
    targets: Vector[Target]
    # A float a class: h·g², Σ(x/s)², Σx²r and d·m.
    squares: Vector[Float32]
    norms: Vector[Float32]
    reaches: Vector[Float32]
    steps: Vector[Float32]

    def __init__(self, settings: Settings, weights: Weights) -> None:
        options = UpdateOptions(settings)
        loss = Loss(kind=losses.NAMES[options.loss_function])
        if loss.kind == losses.QUANTILE:
            loss.tau = options.quantile_tau
        super().__init__(weights=weights, loss=loss, power=options.power_t, l1=options.l1, l2=options.l2, decay=1.0)
        self.kept, self.coming = Kept(), Coming(weights=weights)
        self.decay_a_pass = float(options.decay_learning_rate)
        self._choose_rule(options)
        self._choose_range(options)
        for vector in self.vectors().values():
            vector.resize(weights.width)
        first_row = weights.values.array().reshape(weights.planes, -1)
        first_row[0] = options.initial_weight
        if self.adaptive and weights.planes > 1:
            first_row[1] = options.initial_t
        self.targets[0].set(norms=options.initial_t, total=options.initial_t)

    def _choose_rule(self, options: UpdateOptions) -> None:
        named = {rule: getattr(options, rule) for rule in ("adaptive", "normalized", "invariant")}
        self.set(**(named if options.sgd | any(named.values()) else dict.fromkeys(named, True)))
        self.rate = options.rate()
        self.time, self.takes_roots = options.initial_t, self.adaptive and self.power == 0.5
        if not self.adaptive and not self.normalized:
            self.time = self.time or 1.0
            self.rate *= self.time**self.power

    def _choose_range(self, options: UpdateOptions) -> None:
        low, high = options.min_prediction, options.max_prediction
        if low is not None and high is not None and low > high:
            raise OptionError("--min_prediction is above --max_prediction")
        reach = _LOGISTIC_RANGE if self.loss.kind == losses.LOGISTIC else 0.0
        self.set(widens_down=low is None, widens_up=high is None)
        self.lowest = min(-reach, math.inf if high is None else high) if low is None else low
        self.highest = max(reach, self.lowest) if high is None else high

    def end_pass(self) -> None:
        self.decay *= self.decay_a_pass
        if self.l1 or self.l2:
            settle_weights(self.weights)

    def state(self) -> dict[str, Any]:
        targets = self.targets.array()
        scalars = {name: getattr(self, name) for name in ("decay", "time", "lowest", "highest")}
        return scalars | {"norms": targets["norms"].copy(), "totals": targets["total"].copy()}

    def restore(self, state: dict[str, Any]) -> None:
        self.set(decay=float(state["decay"]), time=float(state["time"]))
        if self.widens_down:
            self.lowest = min(state["lowest"], self.lowest)
        if self.widens_up:
            self.highest = max(state["highest"], self.highest)
        if "norms" in state:
            self.targets.array()["norms"], self.targets.array()["total"] = state["norms"], state["totals"]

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
    def aim(self, lane: int, score: float, label: float, importance: float) -> None:
        """Say what a class is to learn in the next `update`."""
        self.widen(label)
        target = self.targets[lane]
        target.prediction, target.label, target.importance = self.clip(score), label, importance


@kernel
def _any_rate(regressor: Regressor, squares: Lanes, scale: Lanes) -> Lanes:
    if regressor.adaptive:
        decayed = squares**-regressor.power
        return decayed * (scale * scale) ** (regressor.power - 1) if regressor.normalized else decayed
    return 1.0 / (scale * scale) if regressor.normalized else wide() + 1.0


@inline
def _rate(regressor: Regressor, squares: Lanes, scale: Lanes) -> Lanes:
    """r, from G and s."""
    if regressor.takes_roots:
        return 1.0 / (root(squares + _TINY) * (scale if regressor.normalized else wide() + 1.0))
    return _any_rate(regressor, squares + _TINY, scale)


@inline
def _grow_scale(regressor: Regressor, features: Features, i: int, lane: int, size: Lanes, zero: Lanes) -> Lanes:
    """Raise s to |x| where that is larger, rescaling the weight, and return s."""
    values, width = regressor.weights.values, regressor.weights.width
    scale = packs.raise_to(values, features, i, lane + 2 * width, size, zero)
    grown = where(size > scale, size, scale)
    if anywhere(where(scale > 0.0, scale, grown) != grown):
        shrink = where(scale > 0.0, scale / grown, 1.0)
        if not regressor.takes_roots:
            shrink = shrink ** (2 - 2 * regressor.power * regressor.adaptive)
        packs.multiply(values, features, i, lane, shrink, zero)
    return grown


@inline
def _measure(regressor: Regressor, features: Features, lane: int, zero: Lanes) -> None:
    """Bring G and s up to date for the classes from `lane`, keep G and r, and sum (x/s)² and x²r."""
    values, width, kept = regressor.weights.values, regressor.weights.width, regressor.kept
    gradient, norm, reach = packs.repeated(load(regressor.squares, lane, zero)), wide(), wide()
    for i in range(0, len(features), packs.size(zero)):
        value = packs.each_feature(features.value, i, zero)
        size = where(gradient > 0.0, packs.each_feature(kept.sizes, i, zero), 0.0)  # 0 where there is nothing to learn.
        if count(zero) == WIDE:
            prefetch(values, features.at[i] + lane + width + _AHEAD)
            prefetch(values, features.at[i] + lane + 2 * width + _AHEAD)
        else:
            regressor.coming.fetch(packs.size(zero) // 2)
        squares = packs.add_to(values, features, i, lane + width, gradient * (size * size), zero)
        scale, share = packs.take(values, features, i, lane + 2 * width, zero), wide() + 1.0
        if anywhere(where(size > 0.0, scale, size) != size) and regressor.normalized:
            if anywhere(size > scale):
                scale = _grow_scale(regressor, features, i, lane, size, zero)
            share = size / scale
        rate = _rate(regressor, squares, scale)
        norm += where(size > 0.0, share * share, 0.0)
        reach += where(size > 0.0, rate * (value * value), 0.0)
        store(kept.squares, i * count(zero), squares)
        store(kept.rates, i * count(zero), rate)
    store(regressor.norms, lane, packs.summed(norm, zero))
    store(regressor.reaches, lane, packs.summed(reach, zero))


@inline
def _move(regressor: Regressor, features: Features, lane: int, zero: Lanes) -> None:
    """w += d·m·x·r for the classes from `lane`."""
    values, width, kept = regressor.weights.values, regressor.weights.width, regressor.kept
    step = packs.repeated(load(regressor.steps, lane, zero))
    active = step != 0.0
    for i in range(0, len(features) if anywhere(active) else 0, packs.size(zero)):
        if count(zero) < WIDE:
            regressor.coming.fetch(packs.size(zero) // 2)
        squares = packs.take(values, features, i, lane + width, zero)
        rate = load(kept.rates, i * count(zero), wide())
        if anywhere(squares != load(kept.squares, i * count(zero), wide())):  # A feature came again later.
            rate = _rate(regressor, squares, packs.take(values, features, i, lane + 2 * width, zero))
        change = step * packs.each_feature(features.value, i, zero) * rate
        packs.add_to(values, features, i, lane, where(active, change, 0.0), zero)


@inline
def _prepare(kept: Kept, features: Features, zero: Lanes) -> None:
    """Make room, and find each |x|: 0 for what fills the last pack, and only for that."""
    length = len(features)
    kept.squares.resize(length * count(zero))
    kept.rates.resize(length * count(zero))
    kept.sizes.resize(length + 1)
    for i in range(0, length, WIDE):
        value = load(features.value, i, wide())
        size = where(value < 0.0, 0.0 - value, value)
        store(kept.sizes, i, where(size > _SMALLEST_SCALE, size, _SMALLEST_SCALE))
    kept.sizes.resize(length + WIDE)
    store(kept.sizes, length, wide())
    packs.fill_last(features, zero)


@kernel
def _step(regressor: Regressor, target: Target, norm: float, reach: float) -> float:
    """d·m for one class."""
    multiplier = 1.0
    if regressor.normalized:
        target.norms += target.importance * norm
        target.total += target.importance
        multiplier = target.total / target.norms
        if regressor.adaptive:
            multiplier = math.sqrt(multiplier) if regressor.power == 0.5 else multiplier ** (1 - regressor.power)
    rate = regressor.rate * regressor.decay * target.importance
    if not regressor.adaptive:
        rate *= (regressor.time + target.importance) ** -regressor.power
    step = -target.slope * rate
    if regressor.invariant:
        step = regressor.loss.invariant_step(target.prediction, target.label, rate, multiplier * reach)
    if regressor.l1 + regressor.l2 > 0 and abs(step) > 1e-8 and abs(target.slope) > 1e-8:
        weights, elapsed = regressor.weights, -step / target.slope
        weights.shrinkage *= max(1 - regressor.l2 * elapsed, 1e-12)
        weights.threshold += regressor.l1 * elapsed
        step /= weights.shrinkage
    return step * multiplier


@inline
def _update(regressor: Regressor, features: Features, zero: Lanes) -> None:
    lanes = regressor.weights.width if count(zero) > 1 else 1
    _prepare(regressor.kept, features, zero)
    for lane in range(lanes):
        target = regressor.targets[lane]
        target.slope = regressor.loss.slope(target.prediction, target.label) if target.importance else 0.0
        regressor.squares[lane] = target.importance * target.slope * target.slope
        target.importance = target.importance if regressor.squares[lane] > 0 else 0.0
    for chunk in range(0, lanes, count(zero)):
        if not anywhere(load(regressor.squares, chunk, zero) > 0.0):
            continue
        _measure(regressor, features, chunk, zero)
        regressor.coming.fetch(BURST)
        for lane in range(chunk, chunk + count(zero)):
            target, regressor.steps[lane] = regressor.targets[lane], 0.0
            if target.importance and regressor.reaches[lane] > 0:
                regressor.steps[lane] = _step(regressor, target, regressor.norms[lane], regressor.reaches[lane])
            target.importance = 0.0
        _move(regressor, features, chunk, zero)
    if regressor.weights.shrinkage < 1e-9 or regressor.weights.threshold > 1e3:
        settle(regressor.weights)


@kernel
def update_one(regressor: Regressor, features: Features) -> None:
    """Learn what class 0 was aimed at, on the single weights that `features.at` points to."""
    _update(regressor, features, narrow())


@kernel
def update_all(regressor: Regressor, features: Features) -> None:
    """Learn what each class was aimed at, on the located rows."""
    if regressor.weights.width == 1:
        update_one(regressor, features)
    elif regressor.weights.width == HALF:
        _update(regressor, features, half())
    else:
        _update(regressor, features, wide())
