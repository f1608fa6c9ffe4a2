"""What the learners share that answer for a task: search, and the chain models."""

from collections.abc import Iterable

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.features.vectors import FeatureOptions
from l2s_cli.formats.choice import defaults_of, options_of
from l2s_cli.native import Byte, Vector
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.learner import Learner, State
from l2s_cli.search.task import Task

_SHOWN = 12


class TaskLearner(Learner):
    shuffles = True

    def __init__(self, settings: Settings, task: Task) -> None:
        self.settings = settings.with_defaults(defaults_of(task.format))
        self.task, self.format = task, task.format
        self.name = type(task).__name__
        self.title = f"the task {self.name} with these options"
        if refused := [name for name in task.refuses if name in settings.given]:
            raise OptionError(f"--{refused[0]} has no effect on the task {self.name}; leave it out")

    def options(self) -> Options:
        features = FeatureOptions.without(FeatureOptions.constant)
        return [*self.task.options, *self.task.labels.options(), *options_of(self.format, self.settings), *features]

    @property
    def wants_survey(self) -> bool:
        return self.task.wants_survey

    def survey(self, blocks: Iterable[Block]) -> None:
        self.task.survey(blocks)

    def start_task(self, state: State | None, training: bool) -> None:
        if state:
            self.task.labels.restore(state["labels"])
            self.format.restore(state.get("format", {}))
            self.task.restore(state["task"])
        self.task.start(training)

    def task_state(self) -> State:
        return {"labels": self.task.labels.state(), "format": self.format.state(), "task": self.task.state()}

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        self.task.write(batch, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        self.task.write_raw(batch, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        if described := self.task.describe(batch, visit):
            return described
        names, lines = dict(enumerate(self.task.labels.names(), 1)), visit.lines()
        labels = visit.block.lines.array()["action"][lines.first : lines.stop]
        outputs = batch.outputs.array()[visit.first_output : visit.stop_output]
        truth, predicted = (
            " ".join(names.get(one, str(one)) if one >= 0 else "?" for one in some[:_SHOWN].tolist())
            for some in (labels, outputs)
        )
        return truth, predicted

    def summary(self) -> dict[str, str]:
        return self.task.summary()

    def mixing(self) -> tuple[int, float]:
        return 0, 1.0
