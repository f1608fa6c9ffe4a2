"""The cost-sensitive learners of a policy: those being trained, and the finished members of a SEARN mixture."""

from collections.abc import Sequence

from l2s_cli.errors import ModelError
from l2s_cli.options import Settings
from l2s_cli.reductions.cost_sensitive import HINGE, PERCEPTRON, SOFTMAX, CostSensitive
from l2s_cli.reductions.learner import State
from l2s_cli.reductions.limits import check_room
from l2s_cli.scorers.linear.packing import DAMAGED, for_prediction, pack, unpack
from l2s_cli.scorers.linear.regressor import Regressor, UpdateOptions
from l2s_cli.scorers.linear.weights import TRAINING_PLANES, Weights
from l2s_cli.search.options import SearchOptions

RATES = {HINGE: 0.1, PERCEPTRON: 0.1, SOFTMAX: 0.3}


class Learners:
    def __init__(self, settings: Settings, method: int, actions: Sequence[int], training: bool) -> None:
        self.settings, self.method, self.actions = settings, method, actions
        self.averaged = method in RATES
        self.current = [self._make(count, TRAINING_PLANES if training else 1) for count in actions]
        self.members: list[list[CostSensitive]] = []

    def _make(self, actions: int, planes: int) -> CostSensitive:
        options = UpdateOptions(self.settings)
        weights = Weights(actions, options.bit_precision, planes)
        if planes > 1:
            check_room(weights)
        if self.averaged:
            weights.reluctance = 1 - SearchOptions(self.settings).search_feature_inclusion
            weights.is_selective = planes > 1 and (weights.reluctance > 0 or self.method == SOFTMAX)
            return CostSensitive.on_gradient(self.method, weights, options.get("learning_rate", RATES[self.method]))
        return CostSensitive.on_regressor(self.method, Regressor(self.settings, weights))

    def packed(self, learners: list[CostSensitive], resumable: bool) -> list[State]:
        tables = [pack(learner.weights) for learner in learners]
        return tables if resumable else [for_prediction(table, self.averaged) for table in tables]

    def _fill(self, learners: list[CostSensitive], tables: list[State]) -> list[CostSensitive]:
        if len(tables) != len(learners):
            raise ModelError(DAMAGED)
        for learner, table in zip(learners, tables):
            unpack(learner.weights, table if learner.weights.planes > 1 else for_prediction(table, self.averaged))
        return learners

    def _add_member(self, tables: list[State]) -> None:
        self.members.append(self._fill([self._make(count, planes=1) for count in self.actions], tables))

    def finish_member(self) -> None:
        """Add a copy of the current learners to the mixture. They go on learning from where they are."""
        self._add_member(self.packed(self.current, resumable=False))

    def end_pass(self) -> None:
        if not self.averaged:
            for learner in self.current:
                learner.regressor.end_pass()

    def unpacked_state(self) -> State:
        return {
            "current": [learner.weights for learner in self.current],
            "members": [self.packed(member, resumable=False) for member in self.members],
            "regressors": [] if self.averaged else [learner.regressor.state() for learner in self.current],
        }

    def restore(self, state: State) -> None:
        self._fill(self.current, state["current"])
        for learner, saved in zip(self.current, state["regressors"]):
            learner.regressor.restore(saved)
        for tables in state["members"]:
            self._add_member(tables)
