"""One cost-sensitive learner, by any of the methods. Search and the flat commands both learn through it."""

from l2s_cli.native import Float32, Struct, Vector, entry, inline, kernel
from l2s_cli.reductions.all_pairs import learn_pairs
from l2s_cli.reductions.cost_regression import regress_on_costs
from l2s_cli.reductions.margin import add_choice, add_softmax, contest
from l2s_cli.reductions.problems import Choice, Problem, Problems
from l2s_cli.scorers.linear.gradient import Gradient
from l2s_cli.scorers.linear.regressor import Regressor
from l2s_cli.scorers.linear.weights import Weights

# The first three use VW's update; the others use AdaGrad with averaged weights.
REGRESSION, CLASSIFIER, ALL_PAIRS, HINGE, PERCEPTRON, SOFTMAX = range(6)
_SHARPNESS = (6.0, 5.0, 5.0, 5.0, 6.0, 1.0)  # By method: the least Brier score on the development split of EWT.
_SETTLED = -6.0  # A softmax whose rivals all trail by this much has nothing to learn.


class CostSensitive(Struct):
    method: int
    weights: Weights
    regressor: Regressor
    gradient: Gradient
    rate: float
    scratch: Vector[Float32]

    @classmethod
    def on_regressor(cls, method: int, regressor: Regressor) -> "CostSensitive":
        return cls(method=method, weights=regressor.weights, regressor=regressor)

    @classmethod
    def on_gradient(cls, method: int, weights: Weights, rate: float) -> "CostSensitive":
        return cls(method=method, weights=weights, gradient=Gradient(weights), rate=rate)

    @inline
    def averages(self) -> bool:
        return self.method >= HINGE

    @inline
    def margin(self) -> float:
        return 0.0 if self.method == PERCEPTRON else 1.0

    @inline
    def sharpness(self) -> float:
        """What to multiply scores by, for their softmax to be near the chance of being right."""
        return _SHARPNESS[self.method]

    @inline
    def has_lesson(self, shortfall: float) -> bool:
        """Whether a margin learner has anything to learn from a problem that falls so far short of its margin."""
        return shortfall >= (_SETTLED if self.method == SOFTMAX else 0.0)

    @inline
    def step(self, shortfall: float, reach: float) -> float:
        """The step size. Hinge goes no further than to its margin, which makes large feature values safe."""
        return min(self.rate, shortfall / reach) if self.method == HINGE and reach > 0 else self.rate

    @kernel
    def accumulate(self, problems: Problems, problem: Problem, choice: Choice, slope: float) -> None:
        """Add a slope of the loss in one choice's estimate, towards the next step."""
        for first, stop in (
            (problem.first_fixed, problem.stop_fixed),
            (problem.first_common, problem.stop_common),
            (choice.first, choice.stop),
        ):
            self.weights.locate(problems.features, first, stop, True)
        add_choice(self.gradient, problems, problem, choice, slope)

    @inline
    def estimate(self, problems: Problems, problem: Problem) -> None:
        problems.estimate(self.weights, problem, True)

    @kernel
    def train(self, problems: Problems, problem: Problem, estimates_are_own: bool) -> None:
        known = estimates_are_own and self.averages()
        shortfall = contest(problems, problem, self.margin())[2] if known else 0.0
        if self.has_lesson(shortfall):
            problems.estimate(self.weights, problem, shortfall >= 0)
            learn(self, problems, problem)

    @inline
    def end_example(self, importance: float) -> None:
        if self.averages():
            self.gradient.tick()
        else:
            self.regressor.time += importance


@entry
def learn(learner: CostSensitive, problems: Problems, problem: Problem) -> None:
    """Learn from a problem that has just been estimated with its rows created."""
    if learner.method == ALL_PAIRS:
        learn_pairs(learner.regressor, problems, problem, learner.scratch)
    elif not learner.averages():
        regress_on_costs(learner.regressor, problems, problem, learner.method == CLASSIFIER)
    else:
        good, rival, shortfall = contest(problems, problem, learner.margin())
        if not learner.has_lesson(shortfall):
            return
        if learner.method == SOFTMAX:
            add_softmax(learner.gradient, problems, problem, good, shortfall)
        else:
            add_choice(learner.gradient, problems, problem, good, 1.0)
            add_choice(learner.gradient, problems, problem, rival, -1.0)
        learner.gradient.descend(learner.step(shortfall, learner.gradient.prepare()))
