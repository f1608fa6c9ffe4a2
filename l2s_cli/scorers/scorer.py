"""The scorer: it gives each class a score from some features, and learns to give better ones.

Scoring takes two calls, `prepare` and `add_scores`, over a range of some `Inputs`. Scores add up over ranges, so a
caller may keep the sum for features that many decisions share. Any number of threads may score at once.

One thread learns, in either of two ways:

    from slopes     `accumulate` the loss's slope in each score, then `step`
    by regression   aim some `Targets`, then `fit` them

Either works with every update rule, and ends with `end_example`. Classes are numbered from 0.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.vectors import Features
from l2s_cli.native import Float32, Struct, Vector, entry, inline, kernel
from l2s_cli.native.lanes import WIDE, load, store, wide
from l2s_cli.scorers.inputs import Inputs, Ranges
from l2s_cli.scorers.linear import packing
from l2s_cli.scorers.linear.table import SQUARES, Table, add_one_score, add_scores
from l2s_cli.scorers.options import Use
from l2s_cli.scorers.rule import Rule, descend, fit, measure
from l2s_cli.scorers.targets import Targets

ScorerState = dict[str, Any]  # JSON values and arrays. Only a scorer reads it.


class Weights(NamedTuple):
    """The weights that are not zero, as prediction reads them."""

    keys: NDArray[np.int64]  # Of each one's feature: its hash, cut by `Scorer.key_mask`.
    classes: NDArray[np.int64]
    values: NDArray[np.float32]


class Scorer(Struct):
    """`ScorerChoice` makes one. Outside this package, only `classes`, `width` and the methods are used."""

    classes: int
    width: int  # The floats that `add_scores` needs room for.
    table: Table
    rule: Rule
    counts_examples: bool  # Whether the table's clock runs.
    combination: Inputs
    combined_score: Vector[Float32]

    def __init__(self, table: Table, rule: Rule, use: Use) -> None:
        super().__init__(classes=table.classes, width=table.padded_classes, table=table, rule=rule)
        self.set(combination=Inputs().set(learning=True), combined_score=[0], counts_examples=use.rate is not None)
        self.rounds = use.rounds

    # Scoring

    @inline
    def prepare(self, inputs: Inputs, first: int, stop: int, admit: bool) -> None:
        """Look up a range of features. If `admit`, new ones get weights, and no other thread may be scoring."""
        self.table.locate(inputs, first, stop, admit)

    @inline
    def add_scores(self, inputs: Inputs, first: int, stop: int, sums: Vector[Float32], to: int) -> None:
        """Add to sums[to + k] the score of class k, from a range that has been prepared."""
        add_scores(self.table, inputs, first, stop, sums, to)

    @inline
    def can_prepare_ahead(self) -> bool:
        return self.table.is_dense

    @inline
    def prepare_ahead(self, inputs: Inputs) -> None:
        """Prepare all of the next example's inputs, bit by bit during the next update, until `finish_preparing`."""
        self.rule.prefetcher.start(inputs)

    @inline
    def finish_preparing(self) -> None:
        self.rule.prefetcher.finish()

    # Learning from slopes

    @inline
    def accumulate(self, inputs: Inputs, ranges: Ranges, of_class: int, slope: float) -> None:
        """Add the loss's slope in one class's score of a prepared feature vector."""
        for first, stop in ranges:
            self.rule.gradient.add(inputs, first, stop, of_class, slope)

    @kernel
    def reserve(self, inputs: Inputs, first: int, stop: int, of_class: int) -> None:
        """Take the memory that accumulating these admitted features needs, so that other threads may then score."""
        for i in range(first, stop):
            self.table.cell(inputs.rows[i], of_class)

    @inline
    def measure(self) -> float:
        """End the accumulation. Returns how far a step of size 1 would lower the loss, or 0 if the rule cannot tell."""
        return measure(self.rule.measure_address, self.rule) if self.rule.measure_address else 0.0

    @inline
    def step(self, shortfall: float, reach: float) -> None:
        """Take the rule's step, which need lower the loss by no more than `shortfall`.

        `reach` is the sum of `measure` over all the scorers that step together.
        """
        descend(self.rule.descend_address, self.rule, shortfall, reach)
        self.rule.gradient.clear()

    @kernel
    def step_plainly(self, scale: float) -> None:
        """Take a step of plain gradient descent, of `scale` times the rule's rate, in place of the rule's own."""
        self.rule.gradient.move(self.rule.rate * scale)
        self.rule.gradient.clear()

    # Learning by regression

    @inline
    def fit(self, inputs: Inputs, targets: Targets) -> None:
        """Learn each class's target, for the feature vector that is all of the admitted inputs."""
        fit(self.rule.fit_all_address, self.rule, inputs, targets, self.classes)

    @kernel
    def fit_ranges(self, inputs: Inputs, ranges: Ranges, targets: Targets) -> None:
        """The same for a feature vector that is a part of them."""
        self.combine(inputs, ranges, 0, 1.0)
        self.fit(self.combination, targets)
        self.combination.features.resize(0)

    @kernel
    def combine(self, inputs: Inputs, ranges: Ranges, of_class: int, sign: float) -> None:
        """Add or subtract one class's score of an admitted feature vector, in a sum for `fit_combination`."""
        rows, features = self.combination.rows, self.combination.features
        for first, stop in ranges:
            shift = len(features) - first
            features.resize(shift + stop)
            rows.resize(shift + stop)
            for i in range(first, stop):
                rows[shift + i] = inputs.rows[i] + of_class
            for i in range(first, stop, WIDE):
                store(features.value, shift + i, load(inputs.features.value, i, wide()) * sign)

    @kernel
    def fit_combination(self, targets: Targets, label: float, importance: float) -> None:
        """Learn that the sum, as it stands now, should be the label. A new sum then begins."""
        combination, size = self.combination, len(self.combination.features)
        self.combined_score[0] = 0.0
        add_one_score(self.table, combination, 0, size, self.combined_score, 0)
        targets.aim(0, self.combined_score[0], label, importance)
        fit(self.rule.fit_one_address, self.rule, combination, targets, 1)
        combination.features.resize(0)

    @inline
    def end_example(self, importance: float) -> None:
        self.rule.time += importance
        if self.counts_examples:  # The clock speeds up, so that the n-th example counts about n³ in a mean over time.
            self.table.clock += self.table.clock**0.75

    # The rest runs in Python only.

    def rearrange(self) -> None:
        """Lay the weights out anew if that pays. Inputs must then be prepared again."""
        self.table.densify_if_it_pays()

    def end_pass(self) -> None:
        self.rule.end_pass()

    def set_weight(self, index: int, weight: float) -> None:
        """Give the feature of a hash this weight for every class."""
        cells = {"counts": [self.classes], "columns": range(self.classes)}
        change = np.full((self.classes, 1), weight - self.table.values[0])
        packing.add(self.table, cells | {"keys": [index & self.key_mask], "values": change})

    def state(self, resumable: bool) -> ScorerState:
        """A copy of what it has learned: all of it if `resumable`, or else only what prediction reads."""
        packed = packing.pack(self.table)
        if not resumable:
            packed = packing.compacted(packed, self.rounds)
        return packed | {"rule": self.rule.state()}

    def restore(self, state: "ScorerState | Scorer") -> None:
        """Make a new scorer go on from a state, or from another scorer. Classes that the state lacks start afresh."""
        if isinstance(state, Scorer):
            if (state.classes, state.table.planes) == (self.classes, self.table.planes):
                self.table.copy(state.table)
                self.rule.restore(state.rule.state())
                return
            state = state.state(resumable=True)
        packing.check(state, self.classes)
        same_rule = state["rule"]["name"] == self.rule.name
        if self.table.planes == 1:
            state = state if packing.reads_as_stored(state) else packing.for_prediction(state)
        elif not same_rule:  # The other planes mean something else to this rule.
            state = packing.for_prediction(state)
        packing.unpack(self.table, state)
        if same_rule:
            self.rule.restore(state["rule"])
        if self.table.averaged and state.get("classes", self.classes) < self.classes:
            self.table.restart_mean()  # Or the new classes' weights would be averaged with a long past of zeros.

    def changes_since(self, shared: "Scorer") -> ScorerState:
        """What training did to this copy of a shared scorer. The copy cannot be used afterwards."""
        from l2s_cli.scorers.linear import mixing

        before, after = shared.rule.state(), self.rule.state()
        increases = {name: after[name] - before[name] for name in self.rule.summed}
        return {"table": mixing.changes_of(self.table, shared.table), "rule": after, "increases": increases}

    @staticmethod
    def merge(changes: Sequence[ScorerState]) -> ScorerState:
        """Several workers' changes as one."""
        from l2s_cli.scorers.linear import mixing

        increases = {name: sum(one["increases"][name] for one in changes) for name in changes[0]["increases"]}
        return changes[0] | {"table": mixing.mixture([one["table"] for one in changes]), "increases": increases}

    def apply(self, changes: ScorerState) -> None:
        """Add merged changes to a shared scorer."""
        from l2s_cli.scorers.linear import mixing

        mixing.apply(self.table, changes["table"])
        before = self.rule.state()
        self.rule.restore(changes["rule"] | {name: before[name] + more for name, more in changes["increases"].items()})

    @property
    def key_mask(self) -> int:
        return self.table.mask

    def slot(self, index: Any, of_class: Any) -> Any:
        """VW's number for a weight, or for arrays of them: the class takes the low bits."""
        return (index & self.key_mask) << (self.classes - 1).bit_length() | of_class

    def weights(self, state: ScorerState | None = None) -> Weights:
        """Its weights now, or in one of its earlier states."""
        packed = packing.for_prediction(state or packing.pack(self.table))
        packed = packing.only(packed, packed["values"][:, 0] != 0)
        keys, classes = packing.listed(packed)
        return Weights(keys.astype(np.int64), classes.astype(np.int64), packed["values"][:, 0])

    def explain(self, features: Features) -> tuple[NDArray[np.float32], NDArray[np.float32] | None]:
        """For each feature and class of a scorer that regresses: its weight, and the G that adapts its rate, if any."""
        found = Vector[float](Float32)
        _explain(self.table, Inputs(features), found)
        weights, squares = found.array().reshape(-1, self.classes, 2).transpose(2, 0, 1)
        return weights, squares if self.table.planes > 1 and self.rule.adapts() else None


def with_states(live: Any, resumable: bool) -> Any:
    """Nested dictionaries, with each scorer or list of scorers in them replaced by its state."""
    if isinstance(live, dict):
        return {name: with_states(part, resumable) for name, part in live.items()}
    if isinstance(live, list) and live and isinstance(live[0], Scorer):
        return [scorer.state(resumable) for scorer in live]
    return live.state(resumable) if isinstance(live, Scorer) else live


@entry
def _explain(table: Table, inputs: Inputs, found: Vector[Float32]) -> None:
    table.locate(inputs, 0, len(inputs.features), False)
    for row in inputs.rows:
        for cell in range(row, row + table.classes):
            found.push(0.0)
            table.weight(cell, False, found, len(found) - 1)
            found.push(table.values[cell + SQUARES * table.width] if table.planes > 1 else 0.0)
