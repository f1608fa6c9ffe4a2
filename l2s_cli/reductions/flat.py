"""What the learners without search share: one scorer, and VW's default of 18 bits."""

import abc
import copy

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.hashing import CONSTANT
from l2s_cli.features.vectors import FeatureOptions, FeaturePipeline
from l2s_cli.formats.format import OnError
from l2s_cli.formats.labels import Labels
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.learner import Learner, State
from l2s_cli.reductions.probabilities import LogLoss
from l2s_cli.scorers import Scorer, ScorerChoice, Targets, Use


class FlatLearner(Learner):
    reads_text = False
    combines = False  # Whether it fits combinations of scores, as all pairs and candidates do.
    log_loss: LogLoss | None = None

    def __init__(self, settings: Settings, kind: int, labels: Labels | None = None, multiline: bool = False) -> None:
        """Its examples have labels of a `kind` in `vw_labels`, and several lines if `multiline`."""
        self.choice = ScorerChoice(settings, Use(flat=True, combines=self.combines))
        self.settings, self.pipeline = self.choice.settings, FeaturePipeline(settings)
        self.label_kind, self.labels, self.multiline = kind, labels or Labels(1), multiline

    def options(self) -> Options:
        return [FeatureOptions, *self.choice.options()]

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
            self.process(batch)
        except DataError as error:
            raise batch.located(error) from None

    def for_another_thread(self) -> "FlatLearner":
        other = copy.copy(self)
        other.pipeline = FeaturePipeline(self.settings)
        other.log_loss = None if self.log_loss is None else self.log_loss.for_another_thread()
        other.build()
        return other

    def scorers(self) -> list[Scorer]:
        return [self.scorer]

    def end_pass(self) -> None:
        self.scorer.end_pass()

    def live_state(self) -> State:
        return {"labels": self.labels.state(), "range": self.targets.state(), "weights": self.scorer}

    def summary(self) -> dict[str, str]:
        if self.log_loss is None:
            return {}
        average = self.log_loss.average()
        return {"average multiclass log loss": "n.a." if average is None else f"{average:.6f}"}
