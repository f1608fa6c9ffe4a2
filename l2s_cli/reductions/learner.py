"""What training asks of every learner, flat or structured."""

import abc
from collections.abc import Iterable, Sequence
from typing import Any

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.format import OnError
from l2s_cli.formats.labels import Labels
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.answers import Answers
from l2s_cli.scorers import Scorer, with_states

# A learner's state is JSON values and arrays, in nested dictionaries.
State = dict[str, Any]
END = -1  # Stands for a sentence's end among the actions of `transition_features`.


class Learner(abc.ABC):
    """Learns from batches and predicts them. If it is new and asks for it, `survey` comes first; then `start`."""

    title: str  # What it is called in messages.
    labels: Labels
    answers: Answers  # Reads what `run` leaves in a batch.
    settings: Settings  # Those that it was given, with its own defaults added.
    shuffles = False  # Whether passes after the first may take the examples in another order.
    scores_are_costs = False  # Whether its scorers give the best choice the lowest score.
    reads_text = True  # Whether it, or a report on its training, looks at more of the input's text than the tags.

    @abc.abstractmethod
    def options(self) -> Options:
        """The options that it obeys."""

    @property
    def wants_survey(self) -> bool:
        """Whether it must see the training data once before it can start."""
        return self.labels.collecting

    @property
    def finds_spans(self) -> bool:
        """Whether, once it has started, it can answer text with spans, whose confidences must be calibrated."""
        return False

    def survey(self, blocks: Iterable[Block]) -> None:
        """See all the training data, before starting."""
        for _ in blocks:  # Reading collects the labels' names.
            pass

    @abc.abstractmethod
    def start(self, state: State | None, training: bool) -> None:
        """Make the weights, empty or from a saved state. Unless `training`, they may be fit for prediction only."""

    @abc.abstractmethod
    def run(self, batch: Batch, on_error: OnError) -> None:
        """Predict each visit and judge the prediction; then learn from it if it says so."""

    def for_another_thread(self) -> "Learner | None":
        """A learner that can `run` predictions on another thread, reading the same weights; None if none can."""
        return None

    @abc.abstractmethod
    def end_pass(self) -> None: ...

    @abc.abstractmethod
    def scorers(self) -> list[Scorer]:
        """Those that it trains, once it has started."""

    @abc.abstractmethod
    def live_state(self) -> State:
        """Its state, with its scorers themselves in place of copies. `start` takes this too."""

    def state(self, resumable: bool) -> State:
        """A copy of all that has been learned, with the update rule's state if `resumable`."""
        return with_states(self.live_state(), resumable)  # type: ignore[no-any-return]

    def explore(self, batch: Batch) -> Any:
        """For a bandit, give each visit an answer to show. Returns what `reinforce` needs to know of them."""
        raise OptionError("explore needs a search_task, without structured")

    def reinforce(self, batch: Batch, trials: Any, losses: Sequence[float]) -> None:
        """Learn from the loss of each answer that `explore` gave."""
        raise OptionError("reinforce needs a search_task, without structured")

    def trace(self, batch: Batch) -> list[str]:
        """Lines that show, decision by decision, how it trains on a batch of one example. It is of no use after."""
        raise OptionError("trace needs a --search_task")

    def shared_classes(self) -> dict[int, int]:
        """For each class of the first scorer, from 0, whose features also get another's weights: that other class."""
        return {}

    def transition_features(self) -> dict[int, int]:
        """By its hash, the previous action that each feature of the first scorer stands for, with 0 at the start."""
        return {}

    def summary(self) -> dict[str, str]:
        """More lines for the summary of a run, by name."""
        return {}

    def warnings(self) -> list[str]:
        """What the user should know once training is over."""
        return []

    def mixing(self) -> tuple[int, float] | None:
        """Under search, the number of the policy being trained and the learned policy's share of the roll-in."""
        return None
