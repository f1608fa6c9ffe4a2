"""What the learners without search share: VW text in, one table of weights, VW's default of 18 bits."""

import abc

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.vectors import Recipe
from l2s_cli.formats.format import OnError
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_text import VwText
from l2s_cli.linear.packing import for_prediction, pack, unpack
from l2s_cli.linear.regressor import Regressor, UpdateOptions
from l2s_cli.linear.weights import TRAINING_PLANES, Weights
from l2s_cli.options import Settings
from l2s_cli.reductions.learner import Learner, State

VW_BITS = 18


class FlatLearner(Learner):
    regressor: Regressor

    def __init__(self, settings: Settings, kind: int, labels: Labels | None = None, multiline: bool = False) -> None:
        self.settings, self.recipe = settings, Recipe(settings)
        self.format = VwText(settings, kind, labels, multiline)
        self.labels = self.format.labels

    def start(self, state: State | None, training: bool) -> None:
        if state:
            self.labels.restore(state["labels"])
        bits = UpdateOptions(self.settings).get("bit_precision", VW_BITS)
        self.regressor = Regressor(self.settings, Weights(self.labels.count, bits, TRAINING_PLANES if training else 1))
        if state:
            unpack(
                self.regressor.weights,
                state["weights"] if training else for_prediction(state["weights"], False),
            )
            self.regressor.restore(state["regressor"])
        self.build()

    @abc.abstractmethod
    def build(self) -> None:
        """Set up the kernel's record, now that there is a regressor."""

    @abc.abstractmethod
    def process(self, batch: Batch) -> None: ...

    def run(self, batch: Batch, on_error: OnError) -> None:
        self.process(batch)

    def end_pass(self) -> None:
        self.regressor.end_pass()

    def state(self, resumable: bool) -> State:
        weights = pack(self.regressor.weights)
        return {
            "labels": self.labels.state(),
            "regressor": self.regressor.state(),
            "weights": weights if resumable else for_prediction(weights, averaged=False),
        }

    def class_name(self, visit: Visit, action: int) -> str:
        if self.labels.named:
            return self.labels.names()[action - 1] if action <= self.labels.count else "other"
        return str(self.labels.written(action, visit.first_line().zero_based))
