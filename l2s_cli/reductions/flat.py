"""What the learners without search share: VW text in, one table of weights, VW's default of 18 bits."""

import abc
import copy
from collections.abc import Callable

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.hashing import CONSTANT
from l2s_cli.features.vectors import FeatureOptions, Features, Recipe
from l2s_cli.formats.format import OnError
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_text import VwText
from l2s_cli.native import entry
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.learner import Learner, State
from l2s_cli.reductions.limits import check_room
from l2s_cli.reductions.probabilities import LogLoss
from l2s_cli.scorers.linear.packing import for_prediction, pack, unpack
from l2s_cli.scorers.linear.regressor import Regressor, UpdateOptions
from l2s_cli.scorers.linear.weights import TRAINING_PLANES, Weights

VW_BITS = 18


@entry
def _set_constant(weights: Weights, constant: Features, weight: float) -> None:
    constant.add(CONSTANT, 1.0)
    weights.locate(constant, 0, 1, True)
    for lane in range(weights.classes):
        weights.values[constant.at[0] + lane] = weight


class FlatLearner(Learner):
    reads_text = False
    regressor: Regressor
    before_each: Callable[[Visit], None] | None = None  # Sees each example with the weights that will predict it.
    log_loss: LogLoss | None = None

    def __init__(self, settings: Settings, kind: int, labels: Labels | None = None, multiline: bool = False) -> None:
        self.settings = settings.with_defaults(
            {"bit_precision": VW_BITS, "learning_rate": UpdateOptions(settings).rate()}
        )
        self.recipe = Recipe(settings)
        self.format = VwText(settings, kind, labels, multiline)
        self.labels = self.format.labels

    def options(self) -> Options:
        return [FeatureOptions, UpdateOptions, *self.format.options]

    def start(self, state: State | None, training: bool) -> None:
        if state:
            self.labels.restore(state["labels"])
        bits = UpdateOptions(self.settings).bit_precision
        self.regressor = Regressor(self.settings, Weights(self.labels.count, bits, TRAINING_PLANES if training else 1))
        if training:
            check_room(self.regressor.weights)
            self.regressor.weights.updates_whole_rows = True
        constant = FeatureOptions(self.settings).constant
        if constant and not self.recipe.constant:
            raise OptionError("--constant and --noconstant contradict each other; give one")
        if constant and not state:
            _set_constant(self.regressor.weights, Features(), constant)
        if state:
            unpack(self.regressor.weights, state["weights"])
            self.regressor.restore(state["regressor"])
        self.build()

    @abc.abstractmethod
    def build(self) -> None:
        """Set up the kernel's record, now that there is a regressor."""

    @abc.abstractmethod
    def process(self, batch: Batch) -> None: ...

    def run(self, batch: Batch, on_error: OnError) -> None:
        self.regressor.weights.spread_if_it_pays()
        try:
            if self.before_each:
                self._process_singly(batch, self.before_each)
            else:
                self.process(batch)
        except DataError as error:
            raise batch.located(error) from None

    def _process_singly(self, batch: Batch, before_each: Callable[[Visit], None]) -> None:
        count = len(batch.visits)
        while batch.done < count and not batch.interrupted:
            before_each(batch[batch.done])
            batch.visits.size = batch.done + 1
            try:
                self.process(batch)
            finally:
                batch.visits.size = count

    def twin(self) -> "FlatLearner | None":
        if self.before_each:
            return None
        twin = copy.copy(self)
        twin.recipe = Recipe(self.settings)
        twin.log_loss = None if self.log_loss is None else self.log_loss.twin()
        twin.build()
        return twin

    def end_pass(self) -> None:
        self.regressor.end_pass()

    def unpacked_state(self) -> State:
        return {"labels": self.labels.state(), "regressor": self.regressor.state(), "weights": self.regressor.weights}

    def state(self, resumable: bool) -> State:
        weights = pack(self.regressor.weights)
        return self.unpacked_state() | {"weights": weights if resumable else for_prediction(weights, averaged=False)}

    def class_name(self, visit: Visit, action: int) -> str:
        if self.labels.named:
            return self.labels.names()[action - 1] if action <= self.labels.count else "other"
        return str(self.labels.written(action, visit.first_line().zero_based))

    def summary(self) -> dict[str, str]:
        if self.log_loss is None:
            return {}
        average = self.log_loss.average()
        return {"average multiclass log loss": "n.a." if average is None else f"{average:.6f}"}
