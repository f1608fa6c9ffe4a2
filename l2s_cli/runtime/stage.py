"""One stage of a model: its options, its format, its learner, and how far its training has come."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from l2s_cli.errors import DataError, L2sError, ModelError
from l2s_cli.features.block import Block
from l2s_cli.options import Settings
from l2s_cli.reductions.learner import Learner
from l2s_cli.runtime.choose_learner import choose_learner
from l2s_cli.runtime.defaults import Data, choose_defaults
from l2s_cli.runtime.options import LearnerOptions, PassOptions
from l2s_cli.system import cores
from l2s_cli.threads import WorkerPool

# JSON values and arrays, in nested dictionaries. `runtime/model_file.py` says what those of a model are.
Contents = dict[str, Any]


@contextlib.contextmanager
def restoring(saved: object) -> Iterator[None]:
    """Report a failure to restore something saved as a damaged model. With nothing saved, failures pass as they are."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        if saved is None or isinstance(error, L2sError):
            raise
        raise ModelError(f"the model does not hold what its learner saves, so it is damaged ({error!r})") from error


class Stage:
    """It must `start`, for training or for prediction, before its learner runs."""

    def __init__(
        self, options: Mapping[str, Any], saved: Contents | None = None, files: Iterable[str] = (), data: Data = ()
    ) -> None:
        """A new stage takes defaults from the training `data`, or else from the `files`."""
        with restoring(saved):
            settings = Settings(options, saved["options"] if saved else None, files)
            self.chosen = {} if saved else choose_defaults(settings, data or settings.files)
            self.learner, self.format = choose_learner(settings.with_defaults(self.chosen))
            self.settings, self.answers = self.learner.settings, self.learner.answers
            self.options = [LearnerOptions, *self.learner.options(), *self.format.options]  # Those that it obeys.
            self.saved_options = self.settings.saved(self.options)
            if task := LearnerOptions(self.settings).search_task:
                from l2s_cli.runtime.find_task import saved_name

                self.saved_options["search_task"] = saved_name(task)
            self.seed = LearnerOptions(self.settings).random_seed
            self._take_history(saved or {"passes": 0, "examples": 0, "curve": [], "notes": {}})
            self._state = dict(saved["learner"]) if saved else None
            if self._state:
                self.format.labels.restore(self._state["labels"])
        self.has_started = False
        self.has_learned = False  # From any example, since it was made or loaded.

    def _take_history(self, saved: Contents) -> None:
        self.passes, self.examples = int(saved["passes"]), int(saved["examples"])
        self.curve: list[dict[str, float]] = list(saved["curve"])  # For each pass, its loss and other measures.
        self.notes: dict[str, Any] = dict(saved["notes"])  # What callbacks and front ends keep in the model.

    @property
    def needs_data_to_start(self) -> bool:
        """Whether it is new and must read the training data first, as for the names of the labels."""
        return not (self.settings.loaded or self.has_started) and self.learner.wants_survey

    def start(self, training: bool, data: Iterable[Block] | None = None) -> None:
        """`data` is the training data, if it can be read once more than training itself will."""
        labels, blocks = self.format.labels, () if data is None else data
        if self.needs_data_to_start:
            self.learner.survey(blocks)
            if labels.collecting and not labels.count:
                raise self.nothing_to_learn(any(True for _ in blocks))
            if labels.collecting and self.format.holds_texts and labels.names() == ["O"]:
                raise DataError(
                    "nothing to learn from: no text has a span; mark some, or name their key with --label_column"
                )
        elif training and labels.collecting and self._state:
            with restoring(self._state):
                self.format.restore(self._state.get("format", {}))
            _read(blocks)
        labels.set(collecting=False, lenient=not training)
        with restoring(self._state):
            self.learner.start(self._state, training)
        self._state, self.has_started = None, True

    def add_labels(self, data: Iterable[Block]) -> None:
        """Make room for the new labels in more training data, once it has started."""
        labels = self.format.labels
        known, count = labels.state(), labels.count
        labels.collecting = True
        try:
            _read(data)
        finally:
            labels.collecting = False
            if labels.count > count:
                self.learner.start(self.learner.state(resumable=True) | {"labels": known}, training=True)

    def restore(self, saved: Contents) -> None:
        """Have training go on from what `contents` gave earlier."""
        self._take_history(saved)
        self.learner.start(saved["learner"], training=True)

    @functools.cached_property
    def pool(self) -> WorkerPool[Learner] | None:
        """The learner with copies that predict beside it on other threads; None if there is no use for any."""
        copies = [self.learner.for_another_thread() for _ in range((PassOptions(self.settings).threads or cores()) - 1)]
        return WorkerPool([self.learner, *filter(None, copies)]) if copies and copies[0] else None

    def nothing_to_learn(self, saw_examples: bool) -> DataError:
        cause = self.format.unlabelled_hint if saw_examples else "the input holds no examples"
        return DataError(f"nothing to learn from: {cause}")

    def contents(self, resumable: bool = True) -> Contents:
        """A copy of all that it is, with the optimiser's state if `resumable`."""
        return {
            "options": dict(self.saved_options),
            "learner": self.learner.state(resumable),
            "passes": self.passes,
            "examples": self.examples,
            "curve": list(self.curve),
            "notes": dict(self.notes),
        }


def _read(blocks: Iterable[Block]) -> None:
    """Reading collects the names of the labels."""
    for _ in blocks:
        pass
