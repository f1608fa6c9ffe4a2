"""Search as a `Learner`: it sets up the engine for a task, and sends each batch to the algorithm that was chosen."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.vectors import FeaturePipeline
from l2s_cli.formats.format import OnError, stop_at
from l2s_cli.options import Options, Settings
from l2s_cli.reductions.learner import State
from l2s_cli.reductions.problems import Problems
from l2s_cli.scorers import Scorer
from l2s_cli.search.answers import Decisions
from l2s_cli.search.bandit import Bandit, Trials, play
from l2s_cli.search.beam import Beam, Ranked, predict_in_beam
from l2s_cli.search.beam_training import BeamTrainer, train_in_beam
from l2s_cli.search.classifiers import Classifiers, choose_scorer
from l2s_cli.search.decoder import Decoder
from l2s_cli.search.engine import Engine, predict_greedily
from l2s_cli.search.interface import Search
from l2s_cli.search.options import SearchOptions
from l2s_cli.search.policy import Policy, after_action
from l2s_cli.search.pools import Pools
from l2s_cli.search.run import Run, Setup
from l2s_cli.search.schedule import Schedule
from l2s_cli.search.sentence import Sentence
from l2s_cli.search.task import Task
from l2s_cli.search.task_learner import TaskLearner
from l2s_cli.search.training import train_greedily


def _no_trials(batch: Batch) -> Trials:
    trials = Trials()
    trials.trials.resize(len(batch.visits))  # New storage is zeroed.
    return trials


class SearchLearner(TaskLearner):
    scores_are_costs = True

    def __init__(self, settings: Settings, task: Task, seed: int) -> None:
        super().__init__(settings, task)
        options, self.schedule = SearchOptions(settings), Schedule(settings)
        self.choice = choose_scorer(self.settings)
        self.settings = self.choice.settings
        self.kbest = options.search_kbest
        if options.given("search_beam") and options.search_beam < self.kbest:
            raise OptionError("--search_kbest cannot be more than --search_beam")
        self.width = max(options.search_beam, self.kbest)
        self.beam = Beam(self.width, ranks=self.kbest > 1, sums_scores=False)
        self.bandit = Bandit(epsilon=options.search_bandit)
        self.engine = self._new_engine(seed)
        self.trainer = self.schedule.trainer(members=0, decisions_learned=0)
        self.passes = 0
        self._reference_beaten = 0.0  # In the last pass, the share of examples on which the policy had less loss.
        self.answers = Decisions(task, self._sharpness, self.ranking if self.kbest > 1 else None)

    def options(self) -> Options:
        left_out = [SearchOptions.search_feature_inclusion] if self.choice.use.rate is None else []
        return [*super().options(), *SearchOptions.without(*left_out), *self.choice.options()]

    def _new_engine(self, seed: int) -> Engine:
        options = SearchOptions(self.settings)
        policy = Policy(
            pipeline=FeaturePipeline(self.settings),
            bias_ngram=options.search_max_bias_ngram_length,
            quad_ngram=options.search_max_quad_ngram_length,
            history_value=options.search_condition_feature_value,
            sentence=Sentence(self.task.labels),
            problems=Problems(),
            pools=Pools(),
        )
        run = Run(Setup(history_length=options.search_history_length, memoizes=not options.search_no_caching), policy)
        return Engine(search=Search(run), run=run, seed=seed)

    def start(self, state: State | None, training: bool) -> None:
        if not training:
            self.schedule.check_prediction()
        elif self.kbest > 1:
            raise OptionError("--search_kbest has no effect on training; give it to predict")
        else:
            self.schedule.check_training(self.task.exact_costs)
        self.start_task(state, training)
        self.training = training
        actions = self.task.actions()
        counts = list(actions.values() if isinstance(actions, Mapping) else actions)
        self.classifiers = Classifiers(self.settings, counts, training, state["learners"] if state else None)
        if state:
            self.trainer.decisions_learned, self.passes = int(state["decisions_learned"]), int(state["passes"])
            self.beam.sums_scores = state["sums_scores"]
            self.bandit.set(**state.get("bandit", {}))
        if training:
            self.beam.sums_scores = self.schedule.trains_in_beam(not self.classifiers.regresses)
        elif self.schedule.keeps_members and (self.passes % self.schedule.passes_per_policy or not self.passes):
            self.classifiers.finish_member()  # Training ended before this policy's last pass.
        self._arrange_policy()
        if state and "exploring" in state:
            self.trainer.rollouts.pruning.exploring = int(state["exploring"])
        self.decoder = Decoder(self.task, self.engine)

    def for_another_thread(self) -> "SearchLearner | None":
        if self.kbest > 1 or not self.decoder.is_compiled or self.task.data is not None:
            return None
        if self.decoder.compiler.shares_state():
            return None
        other = copy.copy(self)
        other.engine = self._new_engine(self.engine.seed)
        other.beam = Beam(self.width, ranks=False, sums_scores=self.beam.sums_scores)
        other._arrange_policy()
        other.decoder = Decoder(self.task, other.engine)
        return other

    def _arrange_policy(self) -> None:
        learners = [
            *self.classifiers.current,
            *(learner for member in self.classifiers.members for learner in member),
        ]
        policy, self.engine.run.setup.exact_costs = self.engine.run.policy, self.task.exact_costs
        policy.set(learners=len(self.classifiers.current), widest=max(one.scorer.width for one in learners))
        policy.slots.resize(len(learners))
        for slot, learner in zip(policy.slots, learners):
            slot.classifier = learner
        members = len(self.classifiers.members)
        self.engine.learned = self.schedule.mixture("learn", 0 if self.training else members)
        self.trainer = self.schedule.trainer(members, self.trainer.decisions_learned)

    def run(self, batch: Batch, on_error: OnError) -> None:
        self.beam.answers.size = 0
        if self.answers.wants_chances and not self.training:
            batch.keeps_scores = True
        if self.training and self.bandit.epsilon:
            self._play(batch, _no_trials(batch), on_error, shows=True, learns=True)
        else:
            self.decoder.drive(lambda: self._visit(batch), batch, on_error)

    def _visit(self, batch: Batch) -> None:
        """Each way has an entry of its own, so that a job loads no code but what it uses."""
        if self.training and self.width > 1:
            train_in_beam(self.engine, BeamTrainer(self.beam, self.trainer), batch)
        elif self.training:
            train_greedily(self.engine, self.trainer, batch)
        elif self.width > 1:
            predict_in_beam(self.engine, self.beam, batch)
        else:
            predict_greedily(self.engine, batch)

    def _play(self, batch: Batch, trials: Trials, on_error: OnError, *, shows: bool, learns: bool) -> None:
        if not (self.training and self.bandit.epsilon):
            raise OptionError("learning from losses alone needs search_bandit, the chance of exploring")
        self.decoder.drive(lambda: play(self.engine, self.bandit, batch, trials, shows, learns), batch, on_error)

    def explore(self, batch: Batch) -> Trials:
        """Give each visit the outputs of a structure to show, which its `serial` seeds. Needs no labels."""
        trials, batch.done = _no_trials(batch), 0
        batch.visits.array()["learn"] = True
        self._play(batch, trials, stop_at, shows=True, learns=False)
        return trials

    def reinforce(self, batch: Batch, trials: Trials, losses: Sequence[float]) -> None:
        """Learn from the loss of each structure that `explore` gave for this batch, however long ago."""
        given = np.asarray(losses, float)
        if not (given.shape == (len(batch.visits),) == (len(trials.trials),) and (abs(given) < 1e18).all()):
            raise DataError("each structure that was shown needs one loss, which is a finite number")
        trials.trials.array()["loss"], batch.done = given, 0
        self._play(batch, trials, stop_at, shows=False, learns=True)

    def trace(self, batch: Batch) -> list[str]:
        from l2s_cli.search.trace import Trace

        visit = batch.visits[0]
        visit.learn = any(visit.block.lines[at].labelled for at in range(visit.example().first, visit.example().stop))
        trace = Trace(self.task, self.engine.run, visit)
        self.decoder.interpret(trace.watching(self.decoder.function))
        self.trainer.rollouts.pruning.enabled = False
        self.decoder.drive(lambda: train_greedily(self.engine, self.trainer, batch), batch, stop_at)
        return list(trace.lines())

    def ranking(self, batch: Batch) -> list[list[Ranked]]:
        """Under --search_kbest, each visit's best answers, for the batch that ran last."""
        return self.beam.ranking(batch, self.kbest)

    def _sharpness(self) -> float:
        return self.classifiers.current[0].sharpness()

    def end_pass(self) -> None:
        self.passes += 1
        self.classifiers.end_pass()
        rollouts = self.trainer.rollouts
        self._reference_beaten = rollouts.reference_beaten / max(rollouts.examples, 1)
        rollouts.examples = rollouts.reference_beaten = 0
        if self.schedule.keeps_members and self.passes % self.schedule.passes_per_policy == 0:
            self.classifiers.finish_member()
            self._arrange_policy()

    def scorers(self) -> list[Scorer]:
        return self.classifiers.scorers()

    def transition_features(self) -> dict[int, int]:
        return {after_action(action): action for action in range(self.scorers()[0].classes + 1)}

    def live_state(self) -> State:
        return self.task_state() | {
            "learners": self.classifiers.live_state(),
            "decisions_learned": self.trainer.decisions_learned,
            "exploring": self.trainer.rollouts.pruning.exploring,
            "passes": self.passes,
            "bandit": {name: getattr(self.bandit, name) for name in ("trials", "usual_loss", "mean_square")},
            "sums_scores": self.beam.sums_scores,
        }

    def warnings(self) -> list[str]:
        if self._reference_beaten <= 0.5:
            return []
        return [
            f"the reference of {self.name} had more loss than the learner on {self._reference_beaten:.0%} of the "
            "examples; unless it is meant to be poor, check that the loss is lower for better answers"
        ]

    def mixing(self) -> tuple[int, float]:
        return len(self.classifiers.members), 1 - self.trainer.rolling_in.reference
