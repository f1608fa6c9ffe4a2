"""Cost-sensitive problems: choose one of several actions, each of which has a cost.

A choice is scored by its estimated cost, so the lowest wins. Its feature vector is the problem's `fixed` and
`common` features and then its own, and its lane is the scorer's class for it. Classes differ by lane and have
no features of their own; candidates all use lane 0 and differ by their features.
"""

import math

from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.features.vectors import Features
from l2s_cli.native import Float32, Int32, Struct, Vector, inline, kernel
from l2s_cli.scorers import Inputs, Ranges, Scorer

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

    @inline
    def shared_ranges(self) -> Ranges:
        return (self.first_fixed, self.stop_fixed), (self.first_common, self.stop_common)

    @inline
    def ranges(self, choice: Choice) -> Ranges:
        """A choice's whole feature vector."""
        return (self.first_fixed, self.stop_fixed), (self.first_common, self.stop_common), (choice.first, choice.stop)


class Problems(Struct):
    """The storage for some problems."""

    features: Features
    inputs: Inputs  # The same features, for a scorer.
    choices: Vector[Choice]
    sums: Vector[Float32]  # Scratch: a score for each lane.

    def __init__(self) -> None:
        inputs = Inputs()
        super().__init__(features=inputs.features, inputs=inputs)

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
    def score(self, scorer: Scorer, first: int, stop: int, admit: bool) -> None:
        """Add the scores of a range of the features to `sums`. If `admit`, new features get weights."""
        if stop > first:
            scorer.prepare(self.inputs, first, stop, admit)
            scorer.add_scores(self.inputs, first, stop, self.sums, 0)

    @kernel
    def estimate_rest(self, scorer: Scorer, problem: Problem, admit: bool) -> None:
        """Estimate each choice's cost, given the fixed features' scores in `sums`."""
        self.score(scorer, problem.first_common, problem.stop_common, admit)
        common = self.sums[0]
        for at in range(problem.first_choice, problem.stop_choice):
            choice = self.choices[at]
            if problem.has_candidates:
                self.sums[0] = common
                self.score(scorer, choice.first, choice.stop, admit)
            choice.estimate = self.sums[choice.lane] + choice.offset

    @kernel
    def estimate(self, scorer: Scorer, problem: Problem, admit: bool) -> None:
        self.sums.zeros(scorer.width)
        self.score(scorer, problem.first_fixed, problem.stop_fixed, admit)
        self.estimate_rest(scorer, problem, admit)

    @inline
    def favour(self, problem: Problem, offsets: Vector[Float32]) -> None:
        """Lower each estimate by its action's offset, if there are any."""
        if not len(offsets):
            return
        for at in range(problem.first_choice, problem.stop_choice):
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

    @kernel
    def accumulate(self, scorer: Scorer, problem: Problem, choice: Choice, slope: float) -> None:
        """Add the loss's slope in the estimate of a choice that the scorer has just estimated."""
        scorer.accumulate(self.inputs, problem.ranges(choice), choice.lane, slope * problem.importance)

    @inline
    def combine(self, scorer: Scorer, problem: Problem, choice: Choice, sign: float) -> None:
        """Add or subtract such a choice's estimate, in the sum that the scorer is to fit."""
        scorer.combine(self.inputs, problem.ranges(choice), choice.lane, sign)
