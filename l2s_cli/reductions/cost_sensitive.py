"""A cost-sensitive classifier: a scorer and one of the losses. Search and the flat commands both learn through it."""

import math

from l2s_cli.native import Float32, Struct, Vector, entry, inline, kernel
from l2s_cli.reductions.all_pairs import learn_pairs
from l2s_cli.reductions.cost_regression import regress_on_costs
from l2s_cli.reductions.margin import add_softmax, contest
from l2s_cli.reductions.problems import Choice, Problem, Problems
from l2s_cli.scorers import Scorer, Targets

# The first three regress, and the others compare choices by a margin.
REGRESSION, CLASSIFIER, ALL_PAIRS, HINGE, PERCEPTRON, SOFTMAX = range(6)
RATES = {HINGE: 0.1, PERCEPTRON: 0.1, SOFTMAX: 0.3}  # The step size that suits each margin loss.
_SHARPNESS = (6.0, 5.0, 5.0, 5.0, 6.0, 1.0)  # By method: the least Brier score on the development split of EWT.
_SETTLED = -6.0  # A softmax whose rivals all trail by this much has nothing to learn.


class CostSensitive(Struct):
    method: int
    scorer: Scorer
    targets: Targets  # Used by the methods that regress.
    scratch: Vector[Float32]

    @inline
    def regresses(self) -> bool:
        return self.method < HINGE

    @inline
    def margin(self) -> float:
        return 0.0 if self.method == PERCEPTRON else 1.0

    @inline
    def sharpness(self) -> float:
        """What to multiply scores by, for their softmax to be near the chance of being right."""
        return _SHARPNESS[self.method]

    @inline
    def is_settled(self, shortfall: float) -> bool:
        """Whether a margin loss has nothing to learn from a problem that falls so far short of its margin."""
        return not shortfall >= (_SETTLED if self.method == SOFTMAX else 0.0)

    @inline
    def estimate(self, problems: Problems, problem: Problem) -> None:
        """Estimate a problem in order to learn from it."""
        problems.estimate(self.scorer, problem, True)

    @kernel
    def accumulate(self, problems: Problems, problem: Problem, choice: Choice, slope: float) -> None:
        """Add the loss's slope in one choice's estimate, towards the next `step`."""
        for first, stop in problem.ranges(choice):
            self.scorer.prepare(problems.inputs, first, stop, True)
        problems.accumulate(self.scorer, problem, choice, slope)

    @inline
    def step(self, shortfall: float, reach: float) -> None:
        """Step against what has been accumulated. Hinge loss ends at its margin, so the step may end there too."""
        self.scorer.step(shortfall if self.method == HINGE else math.inf, reach)

    @kernel
    def train(self, problems: Problems, problem: Problem, estimates_are_own: bool) -> None:
        """Learn from a problem that was estimated a while ago. Its own old estimates may show that there is no need."""
        shortfall = 0.0
        if estimates_are_own and not self.regresses():
            shortfall = contest(problems, problem, self.margin())[2]
        if not self.is_settled(shortfall):
            # Only a violated margin gives new features weights, which keeps softmax models small.
            problems.estimate(self.scorer, problem, shortfall >= 0)
            learn(self, problems, problem)


@entry
def learn(classifier: CostSensitive, problems: Problems, problem: Problem) -> None:
    """Learn from a problem that has just been estimated."""
    scorer, method = classifier.scorer, classifier.method
    if method == ALL_PAIRS:
        learn_pairs(scorer, classifier.targets, problems, problem, classifier.scratch)
    elif classifier.regresses():
        regress_on_costs(scorer, classifier.targets, problems, problem, method == CLASSIFIER)
    else:
        good, rival, shortfall = contest(problems, problem, classifier.margin())
        if classifier.is_settled(shortfall):
            return
        if method == SOFTMAX:
            add_softmax(scorer, problems, problem, good, shortfall)
        else:
            problems.accumulate(scorer, problem, good, 1.0)
            problems.accumulate(scorer, problem, rival, -1.0)
        classifier.step(shortfall, scorer.measure())
