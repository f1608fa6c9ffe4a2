"""A model: its options, its learner, and how far its training has come."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from l2s_cli.errors import DataError, L2sError, ModelError
from l2s_cli.features.block import Block
from l2s_cli.options import Need, Options, Settings
from l2s_cli.runtime import model_file
from l2s_cli.runtime.choose_learner import LearnerOptions, choose_learner, saved_task

# All that a model file holds: "options", "learner" (its state), "passes", "examples" and "curve".
Contents = dict[str, Any]


@contextlib.contextmanager
def _trusting(saved: Contents | None) -> Iterator[None]:
    """Restoring takes a saved state to have the shape that saving gave it. Say so plainly when it has not."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        if saved is None or isinstance(error, L2sError):
            raise
        raise ModelError(f"the model does not hold what its learner saves, so it is damaged ({error!r})") from error


class Model:
    """`start` must be called before the learner runs."""

    def __init__(self, options: Mapping[str, Any], saved: Contents | None = None, files: Iterable[str] = ()) -> None:
        with _trusting(saved):
            self.learner = choose_learner(Settings(options, saved["options"] if saved else None, files))
            self.settings = self.learner.settings
            self.options = [LearnerOptions, *self.learner.options()]
            self.saved_options = self.settings.saved(self.options)
            if task := LearnerOptions(self.settings).search_task:
                self.saved_options["search_task"] = saved_task(task)
            self.seed = LearnerOptions(self.settings).random_seed
            self._state = dict(saved["learner"]) if saved else None
            self.passes = int(saved["passes"]) if saved else 0
            self.examples = int(saved["examples"]) if saved else 0
            # For each pass, its training loss and whatever else was measured after it.
            self.curve: list[dict[str, float]] = list(saved["curve"]) if saved else []

    @classmethod
    def load(cls, path: str, options: Mapping[str, Any], files: Iterable[str] = ()) -> "Model":
        return cls(options, model_file.read(path), files)

    @property
    def wants_survey(self) -> bool:
        return not self.settings.loaded and self.learner.wants_survey

    def start(self, training: bool, survey: Iterable[Block] = ()) -> None:
        """`survey` is the training data, read only if the model `wants_survey`."""
        learner, labels = self.learner, self.learner.format.labels
        if self.wants_survey:
            learner.survey(survey)
            if labels.collecting and not labels.count:
                raise self.nothing_to_learn(any(True for _ in survey))
        labels.set(collecting=False, lenient=not training)
        with _trusting(self._state):
            learner.start(self._state, training)
        self._state = None

    def check_options(self, training: bool, others: Options) -> None:
        """Refuse any option that has no effect on the model and is not among the `others` of the job."""
        lacks = {Need.PREDICTION: "training"} if training else {Need.TRAINING: "prediction"}
        self.settings.check([*self.options, *others], self.learner.title, lacks)

    def nothing_to_learn(self, saw_examples: bool) -> DataError:
        cause = self.learner.format.unlabelled_hint if saw_examples else "the input holds no examples"
        return DataError(f"nothing to learn from: {cause}")

    def contents(self, resumable: bool = True) -> Contents:
        return {
            "options": dict(self.saved_options),
            "learner": self.learner.state(resumable),
            "passes": self.passes,
            "examples": self.examples,
            "curve": list(self.curve),
        }

    def for_prediction(self) -> "Model":
        """A copy as it would be after saving and loading, which further training leaves alone."""
        task = {"search_task": self.settings.given.get("search_task")}
        copy = Model(task, self.contents(resumable=False))
        copy.start(training=False)
        return copy
