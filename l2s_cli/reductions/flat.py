"""What the learners without search share: VW text in, one scorer, VW's default of 18 bits."""

import abc
import copy
from collections.abc import Callable

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.hashing import CONSTANT
from l2s_cli.features.vectors import FeatureOptions, FeaturePipeline
from l2s_cli.formats.format import OnError
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.learner import Learner, State
from l2s_cli.reductions.probabilities import LogLoss
from l2s_cli.scorers import Scorer, ScorerChoice, Targets, Use


class FlatLearner(Learner):
    reads_text = False
    combines = False  # Whether it fits combinations of scores, as all pairs and candidates do.
    before_each: Callable[[Visit], None] | None = None  # Sees each example with the weights that will predict it.
    log_loss: LogLoss | None = None

    def __init__(self, settings: Settings, kind: int, labels: Labels | None = None, multiline: bool = False) -> None:
        self.choice = ScorerChoice(settings, Use(flat=True, combines=self.combines))
        self.settings, self.pipeline = self.choice.settings, FeaturePipeline(settings)
        self.format = VwText(settings, kind, labels, multiline)
        self.labels = self.format.labels

    def options(self) -> Options:
        return [FeatureOptions, *self.choice.options(), *self.format.options]

    def start(self, state: State | None, training: bool) -> None:
        if state:
            self.labels.restore(state["labels"])
        self.scorer = self.choice.make(self.labels.count, training, state["weights"] if state else None)
        self.targets = Targets.of(self.settings, self.labels.count, state["range"] if state else None)
        constant = FeatureOptions(self.settings).constant
        if constant and not self.pipeline.constant:
            raise OptionError("--constant and --noconstant contradict each other; give one")
        if constant and not state:
            self.scorer.set_weight(CONSTANT, constant)
        self.build()

    @abc.abstractmethod
    def build(self) -> None:
        """Set up the kernel's record, now that there is a scorer."""

    @abc.abstractmethod
    def process(self, batch: Batch) -> None: ...

    def run(self, batch: Batch, on_error: OnError) -> None:
        self.scorer.rearrange()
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
        twin.pipeline = FeaturePipeline(self.settings)
        twin.log_loss = None if self.log_loss is None else self.log_loss.twin()
        twin.build()
        return twin

    def scorers(self) -> list[Scorer]:
        return [self.scorer]

    def end_pass(self) -> None:
        self.scorer.end_pass()

    def live_state(self) -> State:
        return {"labels": self.labels.state(), "range": self.targets.state(), "weights": self.scorer}

    def class_name(self, visit: Visit, action: int) -> str:
        if self.labels.named:
            return self.labels.names()[action - 1] if action <= self.labels.count else "other"
        return str(self.labels.written(action, visit.first_line().zero_based))

    def summary(self) -> dict[str, str]:
        if self.log_loss is None:
            return {}
        average = self.log_loss.average()
        return {"average multiclass log loss": "n.a." if average is None else f"{average:.6f}"}
