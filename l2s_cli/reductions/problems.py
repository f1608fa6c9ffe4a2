"""Cost-sensitive problems: choose one of several actions, each of which has a cost.

A choice is scored by its estimated cost, so the lowest wins. Its feature vector is the problem's `fixed` and
`common` features and then its own, all read in its lane of the weight table. Classes differ by lane and have
no features of their own; candidates all use lane 0 and differ by their features.
"""

import math

from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.features.vectors import Features
from l2s_cli.native import Float32, Int32, Struct, Vector, inline, kernel
from l2s_cli.native.lanes import WIDE, load, store, wide
from l2s_cli.scorers.linear.weights import Weights, add_scores, add_single_score

ANY_COST = math.inf


class Choice(Struct):
    action: Int32
    lane: Int32
    cost: Float32
    offset: Float32  # Added to the estimate.
    estimate: Float32
    first: Int32
    stop: Int32

    @inline
    def has_cost(self) -> bool:
        return self.cost < UNKNOWN_COST / 2


class Problem(Struct):
    """Ranges into `Problems`. Fixed features are apart so that problems can share them, and their scores."""

    first_fixed: Int32
    stop_fixed: Int32
    first_common: Int32
    stop_common: Int32
    first_choice: Int32
    stop_choice: Int32
    importance: Float32
    has_candidates: bool


class Problems(Struct):
    """The storage for some problems."""

    features: Features
    choices: Vector[Choice]
    sums: Vector[Float32]  # Scratch: a score for each lane.
    single: Features  # Scratch: features whose `at` points to single weights.

    def __init__(self) -> None:
        super().__init__(features=Features(), single=Features())

    @inline
    def clear(self) -> None:
        self.features.resize(0)
        self.choices.size = 0

    @inline
    def add_choice(self, action: int, lane: int, cost: float) -> Choice:
        choice = self.choices.add()
        choice.action, choice.lane, choice.cost = action, lane, cost
        return choice

    @kernel
    def add_classes(self, classes: int) -> None:
        """A choice of unknown cost for each of the classes 1…K."""
        first = len(self.choices)
        self.choices.resize(first + classes)
        for lane in range(classes):
            self.choices.erase(first + lane)
            choice = self.choices[first + lane]
            choice.action, choice.lane, choice.cost = lane + 1, lane, UNKNOWN_COST

    @kernel
    def score(self, weights: Weights, first: int, stop: int, create: bool) -> None:
        """Locate a range of the features and add their scores to `sums`."""
        if stop > first:
            weights.locate(self.features, first, stop, create)
            add_scores(weights, self.features, first, stop, self.sums, 0)

    @kernel
    def estimate_rest(self, weights: Weights, problem: Problem, create: bool) -> None:
        """Estimate each choice's cost, given the fixed features' scores in `sums`."""
        self.score(weights, problem.first_common, problem.stop_common, create)
        common = self.sums[0]
        for at in range(problem.first_choice, problem.stop_choice):
            choice = self.choices[at]
            if problem.has_candidates:
                self.sums[0] = common
                self.score(weights, choice.first, choice.stop, create)
            choice.estimate = self.sums[choice.lane] + choice.offset

    @kernel
    def estimate(self, weights: Weights, problem: Problem, create: bool) -> None:
        self.sums.zeros(weights.width)
        self.score(weights, problem.first_fixed, problem.stop_fixed, create)
        self.estimate_rest(weights, problem, create)

    @inline
    def favour(self, problem: Problem, offsets: Vector[Float32]) -> None:
        """Lower each estimate by its action's offset, if there are any."""
        for at in range(problem.first_choice, problem.stop_choice if len(offsets) else 0):
            choice = self.choices[at]
            if 1 <= choice.action <= len(offsets):
                choice.estimate -= offsets[choice.action - 1]

    @kernel
    def best_place(self, problem: Problem, most_cost: float) -> int:
        """The choice with the lowest estimate, the first of equals, among those that cost no more than given."""
        best, lowest = problem.first_choice, UNKNOWN_COST
        for at in range(problem.first_choice, problem.stop_choice):
            choice = self.choices[at]
            if choice.estimate < lowest and choice.cost <= most_cost:
                best, lowest = at, choice.estimate
        return best

    @inline
    def best(self, problem: Problem, most_cost: float) -> Choice:
        return self.choices[self.best_place(problem, most_cost)]

    @inline
    def any_choice(self, problem: Problem, draw: float) -> Choice:
        """The choice that a uniform draw from [0, 1) falls on."""
        return self.choices[problem.first_choice + int(draw * (problem.stop_choice - problem.first_choice))]

    @kernel
    def least_cost(self, problem: Problem) -> float:
        least = ANY_COST
        for at in range(problem.first_choice, problem.stop_choice):
            least = min(least, self.choices[at].cost)
        return least

    @inline
    def _append(self, first: int, stop: int, lane: int, sign: float) -> None:
        if stop > first:
            shift = len(self.single) - first
            self.single.resize(shift + stop)
            for i in range(first, stop):
                self.single.at[shift + i] = self.features.at[i] + lane
            for i in range(first, stop, WIDE):
                store(self.single.value, shift + i, load(self.features.value, i, wide()) * sign)

    @kernel
    def append_common(self, problem: Problem, lane: int, sign: float) -> None:
        self._append(problem.first_fixed, problem.stop_fixed, lane, sign)
        self._append(problem.first_common, problem.stop_common, lane, sign)

    @kernel
    def append_vector(self, problem: Problem, choice: Choice, sign: float) -> None:
        """Append a choice's feature vector, which has been located, to `single`."""
        self.append_common(problem, choice.lane, sign)
        self._append(choice.first, choice.stop, choice.lane, sign)

    @kernel
    def score_single(self, weights: Weights) -> float:
        self.sums[0] = 0.0
        add_single_score(weights, self.single, 0, len(self.single), self.sums, 0)
        return self.sums[0]
