"""Search as a learner: it joins a task, a policy and a schedule, and words a task's failures."""

from collections.abc import Iterable

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.features.vectors import Recipe
from l2s_cli.formats.format import OnError
from l2s_cli.native import Byte, Vector
from l2s_cli.options import Settings
from l2s_cli.reductions.learner import Learner, State
from l2s_cli.reductions.problems import Problems
from l2s_cli.search.beam import Beam
from l2s_cli.search.decoder import Decoder
from l2s_cli.search.engine import Engine
from l2s_cli.search.interface import Search
from l2s_cli.search.learners import Learners
from l2s_cli.search.policy import Policy
from l2s_cli.search.pools import Pools
from l2s_cli.search.run import Run
from l2s_cli.search.schedule import REDUCTIONS, Schedule, SearchOptions
from l2s_cli.search.sentence import Sentence
from l2s_cli.search.task import Task
from l2s_cli.search.visits import search_greedily, search_in_beam

_SHOWN = 12


class SearchLearner(Learner):
    shuffles = True

    def __init__(self, settings: Settings, task: Task, seed: int) -> None:
        self.settings, self.task, self.format = settings, task, task.format
        self.name = type(task).__name__
        self.title = f"the task {self.name} with these options"
        options, self.schedule = SearchOptions(settings), Schedule(settings)
        self.method = REDUCTIONS[options.search_reduction]
        self.beam = Beam(width=options.search_beam)
        self.policy = Policy(
            recipe=Recipe(settings),
            bias_ngram=options.search_max_bias_ngram_length,
            quad_ngram=options.search_max_quad_ngram_length,
            history_value=options.search_condition_feature_value,
            sentence=Sentence(),
            problems=Problems(),
            pools=Pools(),
        )
        run = Run(
            policy=self.policy,
            history_length=options.search_history_length,
            hamming=task.hamming,
            memoizes=not options.search_no_caching,
        )
        self.engine = Engine(search=Search(run), run=run, seed=seed)
        self.passes = 0

    @property
    def wants_survey(self) -> bool:
        return self.task.wants_survey

    def survey(self, blocks: Iterable[Block]) -> None:
        self.task.survey(blocks)

    def start(self, state: State | None, training: bool) -> None:
        if state:
            if (trained := state.get("task_name", self.name)) != self.name:
                raise OptionError(f"--search_task cannot change: the model was trained with {trained}, not {self.name}")
            self.task.labels.restore(state["labels"])
            self.task.restore(state["task"])
        self.task.start(training)
        self.training = training
        self.learners = Learners(self.settings, self.method, self.task.actions(), training)
        if state:
            self.learners.restore(state["learners"])
            self.engine.lessons, self.passes, self.beam.sums_scores = (
                state["lessons"],
                state["passes"],
                state["sums_scores"],
            )
        if training:
            self.beam.trains = self.beam.width > 1 and self.learners.averaged and not self.schedule.keeps_members
            self.beam.sums_scores = self.beam.trains
        elif self.schedule.keeps_members and (self.passes % self.schedule.passes_per_policy or not self.passes):
            self.learners.finish_member()  # Training ended before this policy's last pass.
        self._arrange_policy()
        self.decoder = Decoder(self.task, self.engine)

    def _arrange_policy(self) -> None:
        learners = [
            *self.learners.current,
            *(learner for member in self.learners.members for learner in member),
        ]
        self.policy.set(learners=len(self.learners.current), widest=max(one.weights.width for one in learners))
        self.policy.slots.resize(len(learners))
        for slot, learner in zip(self.policy.slots, learners):
            slot.learner = learner
        self.schedule.apply(self.engine, len(self.learners.members), predicts_by_members=not self.training)

    def run(self, batch: Batch, on_error: OnError) -> None:
        if self.beam.width > 1:
            self.decoder.drive(lambda: search_in_beam(self.engine, self.beam, batch), batch, on_error)
        else:
            self.decoder.drive(lambda: search_greedily(self.engine, batch), batch, on_error)

    def end_pass(self) -> None:
        self.passes += 1
        self.learners.end_pass()
        if self.schedule.keeps_members and self.passes % self.schedule.passes_per_policy == 0:
            self.learners.finish_member()
            self._arrange_policy()

    def state(self, resumable: bool) -> State:
        return {
            "labels": self.task.labels.state(),
            "task_name": self.name,
            "task": self.task.state(),
            "learners": self.learners.state(resumable),
            "lessons": self.engine.lessons,
            "passes": self.passes,
            "sums_scores": self.beam.sums_scores,
        }

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        self.task.write(batch, out)

    def write_raw(self, batch: Batch, out: Vector[Byte]) -> None:
        self.task.write_raw(batch, out)

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        names, lines = dict(enumerate(self.task.labels.names(), 1)), visit.lines()
        labels = visit.block.lines.array()["action"][lines.first : lines.stop]
        outputs = batch.outputs.array()[visit.first_output : visit.stop_output]
        truth, predicted = (
            " ".join(names.get(one, str(one)) if one >= 0 else "?" for one in some[:_SHOWN].tolist())
            for some in (labels, outputs)
        )
        return truth, predicted

    def mixing(self) -> tuple[int, float]:
        """The number of the policy being trained, and the learned policy's share of the roll-in."""
        return len(self.learners.members), 1 - self.engine.rolling_in.reference
