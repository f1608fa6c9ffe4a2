"""What the learners share that answer for a task: search, and the chain models."""

from collections.abc import Iterable

from l2s_cli.errors import OptionError
from l2s_cli.features.block import Block
from l2s_cli.features.vectors import FeatureOptions
from l2s_cli.formats.registry import defaults_of, options_of
from l2s_cli.formats.span_tags import are_span_tags
from l2s_cli.native.packing import restored_shape
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.learner import Learner, State
from l2s_cli.search.answers import Structures
from l2s_cli.search.task import Task


class TaskLearner(Learner):
    shuffles = True
    answers: Structures

    def __init__(self, settings: Settings, task: Task) -> None:
        self.settings = settings.with_defaults(defaults_of(task.format))
        self.task, self.labels = task, task.labels
        self.name = type(task).__name__
        self.title = f"the task {self.name} with these options"
        if refused := [name for name in task.refuses if name in settings.given]:
            raise OptionError(f"--{refused[0]} has no effect on the task {self.name}; leave it out")

    def options(self) -> Options:
        features = FeatureOptions.without(FeatureOptions.constant)
        return [
            *self.task.options,
            *self.task.labels.options(),
            *options_of(self.task.format, self.settings),
            *features,
        ]

    @property
    def wants_survey(self) -> bool:
        return self.task.wants_survey

    @property
    def finds_spans(self) -> bool:
        format = self.task.format
        return format.holds_texts or (format.name == "conll" and format.has_templates and are_span_tags(self.labels))

    def survey(self, blocks: Iterable[Block]) -> None:
        self.task.survey(blocks)

    def start_task(self, state: State | None, training: bool) -> None:
        if state:
            self._check_name(state.get("task_name", self.name))
            self.task.labels.restore(state["labels"])
            self.task.format.restore(state.get("format", {}))
            self.task.restore(state["task"])
            self.answers.calibration = tuple(map(float, state.get("calibration", ())))[:2]
            self.task.shapes = {name: restored_shape(shape) for name, shape in state.get("shapes", {}).items()}
        self.task.start(training)

    def _check_name(self, trained: str) -> None:
        """A task that was not found by the name that the model keeps must be the one that was trained."""
        saved = self.settings.stored.get("search_task")
        if trained != self.name and self.settings.given.get("search_task", saved) != saved:
            raise OptionError(f"--search_task cannot change: the model was trained with {trained}, not {self.name}")

    def task_state(self) -> State:
        return {
            "task_name": self.name,
            "labels": self.task.labels.state(),
            "format": self.task.format.state(),
            "task": self.task.state(),
            "calibration": list(self.answers.calibration),
            "shapes": dict(self.task.shapes),
        }

    def summary(self) -> dict[str, str]:
        return self.task.summary()

    def mixing(self) -> tuple[int, float]:
        return 0, 1.0
