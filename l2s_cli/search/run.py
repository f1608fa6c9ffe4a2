"""One run of a decoder over an example: what is replayed, who decides the rest, and what is recorded."""

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.hashing import mix, uniform
from l2s_cli.features.numbering import Numbering
from l2s_cli.native import Float32, Int32, Struct, Vector, inline, kernel
from l2s_cli.reductions.problems import Problem
from l2s_cli.search.checkpoints import NO_CHECKPOINT, Checkpoints
from l2s_cli.search.policy import CURRENT, Policy
from l2s_cli.search.question import Question
from l2s_cli.search.state import Memory

# What a run does with the decisions after those that it replays.
DECODE = 0  # Take them, and keep nothing.
ROLL_IN = 1  # Take them, and keep each as a problem to learn from.
ROLL_OUT = 2  # Take them, remembering the answers for other roll-outs.
PEEK = 3  # Keep the first as a problem, and halt.
REHEARSE = 4  # Take them, and keep the scores of tokens' own features for the roll-in that follows.

NEVER = 1 << 62
MOST_DECISIONS = 50_000_000
NOT_RESUMED = "the task went differently when resumed; keep all that its steps loop carries over in search.array"
NOT_REPEATED = "the task's decisions changed on replay; it must depend only on its example and on predict's answers"


class Restart(Exception):
    """Unwinds a decoder whose example must be visited again from the start, or not at all."""


class Halt(Exception):
    """Unwinds a decoder whose run has gone far enough."""


class Step(Struct):
    action: Int32
    token: Int32
    learner: Int32
    first_score: Int32  # Its range of the run's `scores`, if the task reads them.
    stop_score: Int32


class Scored(Struct):
    action: Int32
    score: Float32


class Decision(Struct):
    """Where a problem arose. A run's decisions and problems are kept in step."""

    time: int
    token: int
    learner: int
    losses: int
    knows_best: bool
    exact: bool  # Its costs are the true ones, so that following the reference would only confirm them.
    unlabelled: bool
    rolls_out: bool


class Mixture(Struct):
    """Who decides: the reference with some probability, otherwise a member drawn by its share."""

    reference: float
    fading: float  # Unless 0, `reference` is `fresh` times (1 − fading) to the number of decisions learned from.
    fresh: float
    per_state: bool  # Draw between the reference and the policy at each decision, not once a run.
    shares: Vector[float]  # Cumulative, for members 1, 2…. Empty when the current learner is the policy.

    @inline
    def fade(self, lessons: int) -> None:
        if self.fading:
            self.reference = self.fresh * (1 - self.fading) ** float(lessons)

    @inline
    def is_reference(self, seed: int) -> bool:
        """Whether the reference makes every decision of the run that has this seed."""
        return self.reference >= 1 or (not self.per_state and self.picks_reference(seed, 0))

    @kernel
    def member(self, seed: int, time: int) -> int:
        if len(self.shares):
            draw = uniform(mix(~seed, time))
            for place in range(len(self.shares)):
                if draw < self.shares[place]:
                    return place + 1
        return CURRENT

    @inline
    def picks_reference(self, seed: int, time: int) -> bool:
        if self.reference <= 0 or self.reference >= 1:
            return self.reference >= 1
        return uniform(mix(seed, time if self.per_state else -1)) < self.reference


class Run(Struct):
    # For the whole job.
    policy: Policy
    question: Question
    history_length: int
    hamming: bool
    perturbation: float  # The chance that the reference, when it rolls in, acts at random.
    memoizes: bool
    reads_scores: bool  # The task has called `score`, so each step of the path keeps its scores for replay.
    batch: Batch
    visit: Visit

    # For the example.
    path: Vector[Step]
    decisions: Vector[Decision]
    problems: Vector[Problem]
    checkpoints: Checkpoints
    state: Memory
    scratch: Memory
    memo: Numbering
    answers: Vector[int]
    scores: Vector[Scored]
    guide: Vector[Step]  # The best path found by search, which is the reference where the task gives none.
    runs: int
    learning: bool
    scored: bool
    example_key: int

    # The plan for this run.
    mode: int
    mixture: Mixture
    seed: int
    replayed: int  # So many decisions are taken from `path` unasked.
    forced: int  # So many are taken from `path` after being posed.
    resume: int  # The checkpoint to start from.
    laid_from: int  # Before this time, `path` may hold another hypothesis's actions.
    horizon: int  # Halt once so many losses have been declared.
    wants_references: bool
    saves_checkpoints: bool
    reports: bool  # Its outputs and scores are the visit's.
    outputs: bool  # They are wanted: to report, or for a loss computed from them.

    # How it stands.
    time: int
    step: int
    checkpoint: int
    loss: float
    losses: int
    first_output: int
    looping: bool
    halted: bool
    looked_back: int  # If it halted for want of an action before `laid_from`, how far back that was.

    def __init__(self, **values: object) -> None:
        state = Memory()
        parts = {"state": state, "scratch": Memory(), "checkpoints": Checkpoints(state=state), "memo": Numbering()}
        super().__init__(question=Question(), **parts, **values)

    @inline
    def plan(self, mode: int, mixture: Mixture, seed: int) -> None:
        """A run from the start that replays nothing, for the caller to amend."""
        self.mode, self.mixture, self.seed = mode, mixture, seed
        self.replayed, self.forced, self.resume, self.horizon = 0, 0, NO_CHECKPOINT, NEVER
        self.wants_references, self.saves_checkpoints, self.reports = False, False, False
        self.laid_from = self.looked_back = 0

    @inline
    def rewind(self) -> None:
        self.time, self.step, self.checkpoint, self.loss, self.losses = 0, 0, NO_CHECKPOINT, 0.0, 0
        self.looping, self.halted, self.state.used, self.scratch.used = False, False, 0, 0
        self.state.pager.begin_run(self.saves_checkpoints or self.resume != NO_CHECKPOINT)
        self.question.clear()

    @inline
    def forget(self) -> None:
        self.decisions.size = self.problems.size = 0
        self.policy.forget()

    @inline
    def halt(self) -> None:
        self.halted = True
        raise Halt

    @inline
    def replay(self, token: int, learner: int) -> int:
        step = self.path[self.time]
        if step.token != token or step.learner != learner:
            raise RuntimeError(NOT_REPEATED)
        self.time += 1
        return step.action

    @inline
    def take(self, action: int, first_score: int) -> None:
        """Answer the current question, whose scores are the last, from `first_score` on."""
        if self.time >= len(self.path):
            if self.time >= MOST_DECISIONS:
                raise RuntimeError("the task has made 50,000,000 decisions on one example, which is the limit")
            self.path.resize(self.time + 1)
        step = self.path[self.time]
        step.action, step.token, step.learner = action, self.question.token, self.question.learner
        step.first_score, step.stop_score = first_score, len(self.scores)
        self.time += 1
        self.question.clear()
