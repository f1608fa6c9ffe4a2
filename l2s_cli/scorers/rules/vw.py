"""VW's update: adaptive, normalized and importance-invariant, each of which can be off. The default for regression.

For a label y of importance h, with slope g at the prediction p, and each feature of value x:

    G += h·g²·x²                        the adaptive accumulator
    s  = max(s, |x|)                    the feature's scale, in the rule's own plane; the weight is rescaled as it grows
    r  = G^−ρ · s^2κ                    its rate, where κ = ρ − 1 if adaptive, else −1
    N += h·Σ(x/s)², T += h              m = (N/T)^κ
    w += d·m·x·r                        d is the loss's step for e = η·h and u = m·Σx²r

Under a flat learner each update penalises every weight, as in VW. A task makes so many updates that this would
leave no weights, so there the penalties count once for the whole of training, as they do under AdaGrad.

Follows Duchi et al. (2011), Ross et al. (2013) and Karampatziakis and Langford (2011).
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from l2s_cli.native import Entry, Float32, Struct, Vector, entry, inline, kernel
from l2s_cli.native.lanes import HALF, WIDE, Lanes, anywhere, count, half, load, narrow, root, store, where, wide
from l2s_cli.native.primitives import prefetch
from l2s_cli.options import Option, Options, Saved, Section, Settings
from l2s_cli.scorers.inputs import Inputs
from l2s_cli.scorers.linear import groups
from l2s_cli.scorers.linear.prefetcher import BURST
from l2s_cli.scorers.linear.table import OWN, SQUARES, WEIGHTS, Table
from l2s_cli.scorers.losses import HINGE, Loss
from l2s_cli.scorers.options import ScorerOptions, Use
from l2s_cli.scorers.rule import Rule
from l2s_cli.scorers.targets import Target, Targets

_TINY = float(np.finfo(np.float32).tiny)
_SMALLEST_SCALE = 1e-19  # So that s² stays above zero.
_AHEAD = 32  # How far along a wide row to fetch ahead.
_KEPT = Saved.DEFAULT


class VwOptions(Section):
    title = "Learning"
    sgd = Option(False, "Plain gradient descent. Naming a rule turns off those not named.", saved=_KEPT)
    adaptive = Option(False, "Give each feature its own decaying rate.", saved=_KEPT)
    normalized = Option(False, "Make updates independent of each feature's scale.", saved=_KEPT)
    invariant = Option(False, "Make updates safe under large importance weights.", saved=_KEPT)
    power_t = Option(0.5, "The power by which rates decay.", low=0, saved=_KEPT)
    initial_t = Option(0.0, "The time from which rates decay.", low=0, saved=_KEPT)
    decay_learning_rate = Option(1.0, "Multiply the rate by this after each pass.", low=0, saved=_KEPT)
    initial_weight = Option(0.0, "The value that every weight starts from.", saved=Saved.FIXED)

    def parts(self) -> dict[str, bool]:
        """Which of the three parts of the update are on."""
        named = {name: getattr(self, name) for name in ("adaptive", "normalized", "invariant")}
        return named if self.sgd or any(named.values()) else dict.fromkeys(named, True)


class ClassState(Struct):
    slope: float  # In the current update.
    norms: float  # N
    total: float  # T


class FeatureScratch(Struct):
    """|x| for each feature of the current example, and its G and r for the classes being updated."""

    sizes: Vector[Float32]
    squares: Vector[Float32]
    rates: Vector[Float32]


class VwRule(Rule):
    decay: float  # The product of --decay_learning_rate over the passes so far.
    power: float
    adaptive: bool
    normalized: bool
    invariant: bool
    takes_roots: bool  # Whether it is adaptive, with ρ = ½.
    l1: float
    l2: float
    scratch: FeatureScratch
    # A gradient is learned as one example: its weights as the features, under hinge loss.
    gradient_inputs: Inputs
    gradient_targets: Targets
    classes: Vector[ClassState]
    # A float a class: h·g², Σ(x/s)², Σx²r and d·m.
    squares: Vector[Float32]
    norms: Vector[Float32]
    reaches: Vector[Float32]
    steps: Vector[Float32]

    name = "vw"
    summed = frozenset({"time", "norms", "totals"})

    def __init__(self, settings: Settings, use: Use, table: Table) -> None:
        super().__init__(settings, use, table)
        options, shared = VwOptions(settings), ScorerOptions(settings)
        self.set(scratch=FeatureScratch(), power=options.power_t, decay=1.0, time=options.initial_t, **options.parts())
        self.set(gradient_inputs=Inputs(), gradient_targets=Targets(loss=Loss(kind=HINGE), of_class=[(0, -1, 0)]))
        self.takes_roots, self.decay_a_pass = self.adaptive and self.power == 0.5, float(options.decay_learning_rate)
        if use.flat:
            self.set(l1=shared.l1, l2=shared.l2)
        else:
            self.penalise_lazily(self.rate * shared.l1, self.rate * shared.l2)
        if not self.adaptive and not self.normalized:
            self.time = self.time or 1.0
            self.rate *= self.time**self.power
        for vector in self.vectors().values():
            vector.renew(table.padded_classes)
        table.rows()[0, WEIGHTS] = options.initial_weight
        if self.adaptive and table.planes > 1:
            table.rows()[0, SQUARES] = options.initial_t
        self.classes[0].set(norms=options.initial_t, total=options.initial_t)

    @classmethod
    def flags(cls) -> Sequence[Option[bool]]:
        return [VwOptions.sgd, VwOptions.adaptive, VwOptions.normalized, VwOptions.invariant]

    @classmethod
    def options(cls, use: Use) -> Options:
        own = VwOptions.declared() if use.rate is None else VwOptions.without(VwOptions.initial_weight)
        return [ScorerOptions.learning_rate, *own]

    @classmethod
    def defaults(cls, settings: Settings, use: Use) -> dict[str, Any]:
        parts = VwOptions(settings).parts()
        return {"learning_rate": use.rate or (0.5 if parts["adaptive"] and parts["normalized"] else 10.0)}

    def descent(self) -> Entry[..., None]:
        return _descend

    def regression(self, classes: int) -> Entry[..., None]:
        return _fit_one if classes == 1 else _fit_few if classes <= HALF else _fit_many

    def adapts(self) -> bool:
        return self.adaptive

    def end_pass(self) -> None:
        self.decay *= self.decay_a_pass

    def state(self) -> dict[str, Any]:
        classes = self.classes.array()
        sums = {"norms": classes["norms"].copy(), "totals": classes["total"].copy()}
        return super().state() | sums | {"decay": self.decay}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.decay, known = float(state["decay"]), self.classes.array()[: len(state["norms"])]
        known["norms"], known["total"] = state["norms"], state["totals"]


@kernel
def _any_rate(rule: VwRule, squares: Lanes, scale: Lanes) -> Lanes:
    if rule.adaptive:
        decayed = squares**-rule.power
        return decayed * (scale * scale) ** (rule.power - 1) if rule.normalized else decayed
    return 1.0 / (scale * scale) if rule.normalized else wide() + 1.0


@inline
def _rate(rule: VwRule, squares: Lanes, scale: Lanes) -> Lanes:
    """r, from G and s."""
    if rule.takes_roots:
        return 1.0 / (root(squares + _TINY) * (scale if rule.normalized else wide() + 1.0))
    return _any_rate(rule, squares + _TINY, scale)


@inline
def _grow_scale(rule: VwRule, inputs: Inputs, i: int, lane: int, size: Lanes, zero: Lanes) -> Lanes:
    """Raise s to |x| where that is larger, rescaling the weight, and return s."""
    values, width = rule.table.values, rule.table.width
    scale = groups.raise_to(values, inputs, i, lane + OWN * width, size, zero)
    grown = where(size > scale, size, scale)
    if anywhere(where(scale > 0.0, scale, grown) != grown):
        shrink = where(scale > 0.0, scale / grown, 1.0)
        if not rule.takes_roots:
            shrink = shrink ** (2 - 2 * rule.power if rule.adaptive else 2.0)
        groups.multiply(values, inputs, i, lane, shrink, zero)
    return grown


@inline
def _measure(rule: VwRule, inputs: Inputs, lane: int, zero: Lanes) -> None:
    """Bring G and s up to date for the classes from `lane`, keep G and r, and sum (x/s)² and x²r."""
    values, scratch = rule.table.values, rule.scratch
    to_squares, to_scale = lane + SQUARES * rule.table.width, lane + OWN * rule.table.width
    gradient, norm, reach = groups.repeated(load(rule.squares, lane, zero)), wide(), wide()
    for i in range(0, len(inputs.features), groups.size(zero)):
        value = groups.each_feature(inputs.features.value, i, zero)
        size = where(gradient > 0.0, groups.each_feature(scratch.sizes, i, zero), 0.0)  # 0 where nothing is learned.
        if count(zero) == WIDE:
            prefetch(values, inputs.rows[i] + to_squares + _AHEAD)
            prefetch(values, inputs.rows[i] + to_scale + _AHEAD)
        else:
            rule.prefetcher.fetch(groups.size(zero) // 2)
        squares = groups.add_to(values, inputs, i, to_squares, gradient * (size * size), zero)
        scale, share = groups.take(values, inputs, i, to_scale, zero), wide() + 1.0
        if anywhere(where(size > 0.0, scale, size) != size) and rule.normalized:
            if anywhere(size > scale):
                scale = _grow_scale(rule, inputs, i, lane, size, zero)
            share = size / scale
        rate = _rate(rule, squares, scale)
        norm += where(size > 0.0, share * share, 0.0)
        reach += where(size > 0.0, rate * (value * value), 0.0)
        store(scratch.squares, i * count(zero), squares)
        store(scratch.rates, i * count(zero), rate)
    store(rule.norms, lane, groups.summed(norm, zero))
    store(rule.reaches, lane, groups.summed(reach, zero))


@inline
def _move(rule: VwRule, inputs: Inputs, lane: int, zero: Lanes) -> None:
    """w += d·m·x·r for the classes from `lane`."""
    values, width, scratch = rule.table.values, rule.table.width, rule.scratch
    step = groups.repeated(load(rule.steps, lane, zero))
    active = step != 0.0
    if not anywhere(active):
        return
    for i in range(0, len(inputs.features), groups.size(zero)):
        if count(zero) < WIDE:
            rule.prefetcher.fetch(groups.size(zero) // 2)
        squares = groups.take(values, inputs, i, lane + SQUARES * width, zero)
        rate = load(scratch.rates, i * count(zero), wide())
        if anywhere(squares != load(scratch.squares, i * count(zero), wide())):  # A feature came again later.
            rate = _rate(rule, squares, groups.take(values, inputs, i, lane + OWN * width, zero))
        change = step * groups.each_feature(inputs.features.value, i, zero) * rate
        groups.add_to(values, inputs, i, lane, where(active, change, 0.0), zero)


@inline
def _find_sizes(scratch: FeatureScratch, inputs: Inputs, zero: Lanes) -> None:
    """Make room, and find each |x|: 0 for what fills the last group, and only for that."""
    length = len(inputs.features)
    scratch.squares.resize(length * count(zero))
    scratch.rates.resize(length * count(zero))
    scratch.sizes.resize(length + 1)
    for i in range(0, length, WIDE):
        value = load(inputs.features.value, i, wide())
        size = where(value < 0.0, 0.0 - value, value)
        store(scratch.sizes, i, where(size > _SMALLEST_SCALE, size, _SMALLEST_SCALE))
    scratch.sizes.resize(length + WIDE)
    store(scratch.sizes, length, wide())
    groups.fill_last(inputs, zero)


@inline
def _step(rule: VwRule, loss: Loss, target: Target, lane: int) -> float:
    """d·m for one class."""
    state, multiplier = rule.classes[lane], 1.0
    if rule.normalized:
        state.norms += target.importance * rule.norms[lane]
        state.total += target.importance
        multiplier = state.total / state.norms
        if rule.adaptive:
            multiplier = math.sqrt(multiplier) if rule.power == 0.5 else multiplier ** (1 - rule.power)
    rate = rule.rate * rule.decay * target.importance
    if not rule.adaptive:
        rate *= (rule.time + target.importance) ** -rule.power
    step = -state.slope * rate
    if rule.invariant:
        step = loss.invariant_step(target.prediction, target.label, rate, multiplier * rule.reaches[lane])
    if rule.l1 + rule.l2 > 0 and abs(step) > 1e-8 and abs(state.slope) > 1e-8:
        elapsed = -step / state.slope
        rule.table.shrinkage *= max(1 - rule.l2 * elapsed, 1e-12)
        rule.table.threshold += rule.l1 * elapsed
        step /= rule.table.shrinkage
    return step * multiplier


@inline
def _fit(rule: VwRule, inputs: Inputs, targets: Targets, classes: int, zero: Lanes) -> None:
    _find_sizes(rule.scratch, inputs, zero)
    for lane in range(classes):
        target = targets.of_class[lane]
        slope = targets.loss.slope(target.prediction, target.label) if target.importance else 0.0
        rule.classes[lane].slope, rule.squares[lane] = slope, target.importance * slope * slope
    for chunk in range(0, classes, count(zero)):
        if anywhere(load(rule.squares, chunk, zero) > 0.0):
            _measure(rule, inputs, chunk, zero)
            rule.prefetcher.fetch(BURST)
            for lane in range(chunk, chunk + count(zero)):
                learns = rule.squares[lane] > 0 and rule.reaches[lane] > 0
                rule.steps[lane] = _step(rule, targets.loss, targets.of_class[lane], lane) if learns else 0.0
            _move(rule, inputs, chunk, zero)
    for lane in range(classes):
        targets.of_class[lane].importance = 0.0
    if rule.table.shrinkage < 1e-9 or rule.table.threshold > 1e3:
        rule.table.settle()


@entry
def _fit_one(rule: VwRule, inputs: Inputs, targets: Targets, classes: int) -> None:
    _fit(rule, inputs, targets, 1, narrow())


@entry
def _fit_few(rule: VwRule, inputs: Inputs, targets: Targets, classes: int) -> None:
    _fit(rule, inputs, targets, classes, half())


@entry
def _fit_many(rule: VwRule, inputs: Inputs, targets: Targets, classes: int) -> None:
    _fit(rule, inputs, targets, classes, wide())


@entry
def _descend(rule: VwRule, shortfall: float, reach: float) -> None:
    """With the label −1, a prediction of shortfall − 1 has the slope 1, and an invariant step ends at the margin."""
    gradient, inputs, target = rule.gradient, rule.gradient_inputs, rule.gradient_targets.of_class[0]
    inputs.features.resize(0)
    inputs.rows.size = 0
    for i in range(len(gradient)):
        if gradient.slopes[i]:
            inputs.features.add(0, gradient.slopes[i])
            inputs.rows.push(gradient.cell(i))
    target.prediction, target.importance = shortfall - 1, 1.0
    _fit_one(rule, inputs, rule.gradient_targets, 1)


RULE = VwRule
