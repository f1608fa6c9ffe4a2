"""A policy's cost-sensitive classifiers: those being trained, and the finished members of a SEARN mixture."""

from collections.abc import Sequence

from l2s_cli.errors import ModelError
from l2s_cli.options import Settings
from l2s_cli.reductions.cost_sensitive import ALL_PAIRS, HINGE, PERCEPTRON, RATES, REGRESSION, SOFTMAX, CostSensitive
from l2s_cli.reductions.learner import State
from l2s_cli.scorers import DAMAGED, Scorer, ScorerChoice, ScorerState, Targets, Use
from l2s_cli.search.options import SearchOptions

REDUCTIONS = {
    "hinge": HINGE,
    "softmax": SOFTMAX,
    "perceptron": PERCEPTRON,
    "csoaa": REGRESSION,
    "wap": ALL_PAIRS,
}


def choose_scorer(settings: Settings) -> ScorerChoice:
    options = SearchOptions(settings)
    method = REDUCTIONS[options.search_reduction]
    if method not in RATES:
        return ScorerChoice(settings, Use(combines=True))
    use = Use(rate=RATES[method], selective=method == SOFTMAX, inclusion=options.search_feature_inclusion)
    return ScorerChoice(settings, use)


class Classifiers:
    """One classifier for each of the task's counts of `actions`, new or from a saved state."""

    def __init__(self, settings: Settings, actions: Sequence[int], training: bool, state: State | None) -> None:
        self.choice, self.actions = choose_scorer(settings), actions
        self.method = REDUCTIONS[SearchOptions(settings).search_reduction]
        self.regresses = self.method not in RATES
        self.current = self._make(state["current"] if state else [None] * len(actions), training)
        self.members = [self._make(member, training=False) for member in state["members"]] if state else []
        if self.regresses:
            ranges = state["ranges"] if state else [None] * len(actions)
            for classifier, saved in zip(self.current, ranges, strict=True):
                classifier.targets = Targets.of(settings, classifier.scorer.classes, saved)

    def _make(self, states: Sequence[ScorerState | Scorer | None], training: bool) -> list[CostSensitive]:
        if len(states) != len(self.actions):
            raise ModelError(DAMAGED)
        scorers = [self.choice.make(count, training, state) for count, state in zip(self.actions, states)]
        return [CostSensitive(method=self.method, scorer=scorer) for scorer in scorers]

    def scorers(self) -> list[Scorer]:
        return [classifier.scorer for classifier in self.current]

    def finish_member(self) -> None:
        """Add a copy of the current classifiers to the mixture. They go on learning from where they are."""
        self.members.append(self._make([scorer.state(resumable=False) for scorer in self.scorers()], training=False))

    def end_pass(self) -> None:
        for scorer in self.scorers():
            scorer.end_pass()

    def live_state(self) -> State:
        return {
            "current": self.scorers(),
            "members": [[one.scorer.state(resumable=False) for one in member] for member in self.members],
            "ranges": [classifier.targets.state() for classifier in self.current if self.regresses],
        }
