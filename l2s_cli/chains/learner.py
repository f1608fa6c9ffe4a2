"""A chain model as a learner. The task reads, writes and scores; its decoder is not used."""

import copy

import numpy as np

from l2s_cli.chains.chain import Chain, edge_hash, inner_states, lay_out, predict_all
from l2s_cli.chains.crf import Crf
from l2s_cli.chains.options import ChainOptions
from l2s_cli.chains.perceptron import Perceptron
from l2s_cli.chains.ranking import Ranker
from l2s_cli.chains.svm import Svm
from l2s_cli.chains.tagging import blank_lattice, chain_task
from l2s_cli.chains.trainer import Trainer
from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.features.vectors import FeaturePipeline
from l2s_cli.formats.format import OnError, stop_at
from l2s_cli.native import Vector
from l2s_cli.options import Options, Settings, declared_in
from l2s_cli.reductions.learner import END, State
from l2s_cli.scorers import Scorer, ScorerChoice, ScorerOptions
from l2s_cli.search.answers import Chance, Marginals, Structures
from l2s_cli.search.options import SearchOptions
from l2s_cli.search.task import Task
from l2s_cli.search.task_learner import TaskLearner

_TRAINERS: dict[str, type[Trainer]] = {"perceptron": Perceptron, "crf": Crf, "svm": Svm}
_NO_PATH = "no sequence of labels as long as this sentence is allowed; allow more transitions"


class ChainLearner(TaskLearner):
    def __init__(self, settings: Settings, task: Task, model: str) -> None:
        super().__init__(settings, task)
        self.tagger, self.model = chain_task(task), model
        self.title = f"--structured {model} with these options"
        self.trainer: Trainer | None = None
        self.kbest = SearchOptions(settings).search_kbest
        best = self._ranking if self.kbest > 1 else None
        self.answers = Marginals(task, best) if model == "crf" else Structures(task, best)
        self.choice = ScorerChoice(self.settings, _TRAINERS[model].use(self.settings))
        self.settings = self.choice.settings

    def _ranking(self, batch: Batch) -> list[list[tuple[list[int], float]]]:
        return self.ranker.best(batch)

    def options(self) -> Options:
        options = [*super().options(), ChainOptions.structured, *declared_in(self.choice.options())]
        options.append(SearchOptions.search_kbest)
        if self.settings.loaded and "search_beam" in self.settings.given:
            options.append(SearchOptions.search_beam)  # Viterbi finds what the widest beam would.
        if self.model == "perceptron":
            options = [option for option in options if option is not ScorerOptions.learning_rate]
        if self.model == "crf":
            options += [ChainOptions.crf_margin, ChainOptions.crf_dropout]
        if self.model == "crf" and self.tagger.finds_spans:
            options.append(ChainOptions.crf_miss_cost)
        if self.model == "svm":
            options += [ChainOptions.svm_c, ChainOptions.svm_threads]
        if self.model == "svm" and self.tagger.loss_is_by_spans:
            options.append(ChainOptions.svm_kbest)
        return options

    def start(self, state: State | None, training: bool) -> None:
        for name in ("search_kbest", "search_beam"):
            if training and name in self.settings.given:
                raise OptionError(f"--{name} has no effect on the training of a chain model; leave it out")
        self.start_task(state, training)
        self.blank = blank_lattice(self.tagger)
        if training and self.tagger.loss_is_by_spans and self.model != "svm":
            raise OptionError(f"--structured {self.model} cannot train for --search_span_loss f1; use svm")
        self.scorer = self.choice.make(self.blank.states, training, state["weights"] if state else None)
        self.first_states = self._first_states(state)
        should_share = self.model == "crf" and self.task.format.has_templates
        self.shares_weights = bool(state.get("shares_weights")) if state else should_share
        self.chain = self._new_chain()
        if self.kbest > 1:
            self.ranker: Ranker = Ranker(self._new_chain(), self.kbest)
        self.trainer = _TRAINERS[self.model](self.settings, self._new_chain) if training else None

    def _first_states(self, state: State | None) -> int:
        """How many states the model began with. Format 1 does not say, so if labels are new it shows in the weights."""
        states = self.blank.states
        if state and "first_states" in state:
            return min(int(state["first_states"]), states)
        if not state or len(state["labels"].get("names", ())) in (0, self.task.labels.count):
            return states
        weights = self.scorer.weights()
        trained = int(weights.classes.max(initial=0)) + 1
        if ScorerOptions(self.settings).bit_precision:  # Features share keys, so an edge's key proves nothing.
            return trained
        rows = np.flatnonzero(np.isin([edge_hash(row) for row in range(states + 2)], weights.keys))
        return max(int(rows.max(initial=0)) - 1, trained)  # The last row is that of the sentence's end.

    def _new_chain(self) -> Chain:
        chain = Chain(
            self.scorer,
            self.tagger.tag_set,
            FeaturePipeline(self.settings),
            self.task.labels,
            self.blank,
            self.first_states,
        )
        shared = inner_states(self.tagger.tag_set) if self.shares_weights else []
        return chain.set(probabilistic=self.model == "crf", shared=shared)

    def for_another_thread(self) -> "ChainLearner":
        other = copy.copy(self)
        other.chain, other.trainer = self._new_chain(), None
        return other

    def run(self, batch: Batch, on_error: OnError) -> None:
        lay_out(batch, self.blank.states)
        visits = batch.visits.array()
        if self.trainer and visits["learn"].any():
            self.trainer.run(batch)
        elif self.answers.wants_chances:
            from l2s_cli.chains.confidence import predict_with_chances

            chances = self.answers.kept_chances.setdefault(batch, Vector[Chance](Chance))
            predict_with_chances(self.chain, batch, chances)
        else:
            predict_all(self.chain, batch)
        for place in (visits["first_output"] == visits["stop_output"]).nonzero()[0].tolist():
            on_error(batch.visits[place].error(_NO_PATH))

    def end_pass(self) -> None:
        self.scorer.end_pass()
        if self.trainer:
            self.trainer.end_pass()

    def scorers(self) -> list[Scorer]:
        return [self.scorer]

    def shared_classes(self) -> dict[int, int]:
        inner = inner_states(self.tagger.tag_set) if self.shares_weights else []
        return {state: other for state, other in enumerate(inner) if other >= 0}

    def transition_features(self) -> dict[int, int]:
        return dict(zip(self.chain.edges.features.index.array().tolist(), [*range(1, self.blank.states + 1), 0, END]))

    def trace(self, batch: Batch) -> list[str]:
        from l2s_cli.chains.trace import trace_lines

        batch.keeps_scores = True
        self.run(batch, stop_at)
        return list(trace_lines(self.tagger, batch, "probability" if self.model == "crf" else "score"))

    def live_state(self) -> State:
        own = {"weights": self.scorer, "first_states": self.first_states, "shares_weights": self.shares_weights}
        return self.task_state() | own
