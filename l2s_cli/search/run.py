"""One run of a decoder over an example, and the state that it works with, divided by how long it lasts."""

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.hash_map import HashMap
from l2s_cli.native import Struct, Vector, inline
from l2s_cli.search.checkpoints import NO_CHECKPOINT, Checkpoints
from l2s_cli.search.mixture import Mixture
from l2s_cli.search.policy import Policy
from l2s_cli.search.question import Question
from l2s_cli.search.state import Memory
from l2s_cli.search.trajectory import Trajectory

# The modes: what a run does with the decisions after those that it replays.
DECODE = 0  # Take them, and keep nothing.
DECODE_AND_CACHE = 1  # Take them, and keep the scores of the tokens' own features for the roll-in that follows.
ROLL_IN = 2  # Take them, and keep each as a problem to learn from.
ROLL_OUT = 3  # Take them, and memoize the answers for other roll-outs.
PEEK = 4  # Keep the first as a problem, and halt.

NEVER = 1 << 62
MOST_DECISIONS = 50_000_000
NOT_RESUMED = (
    "the task went differently when resumed; keep all that its steps loop carries over in search.array or search.state"
)
READS_GOLD = "the task's answer changes when it is shown the gold answer, which may serve only references and the loss"
NOT_REPEATED = "the task's decisions changed on replay; it must depend only on its example and on predict's answers"


class Restart(Exception):
    """Unwinds a decoder whose example must be visited again from the start, or not at all."""


class Halt(Exception):
    """Unwinds a decoder whose run has gone far enough."""


class Setup(Struct):
    """What holds for the whole job."""

    history_length: int
    exact_costs: bool  # Each decision costs 1 unless it is a reference, whatever comes later.
    memoizes: bool
    hides_gold: bool  # Outside training the decoder decides without the gold answer, and is then replayed for its loss.
    reads_scores: bool  # The task has called `score`, so each step of the path keeps its scores for replay.


class Memo(Struct):
    """The actions that roll-outs have chosen, by the signature of the question."""

    signatures: HashMap
    actions: Vector[int]


class Episode(Struct):
    """One visit to an example: what all the runs over it share."""

    batch: Batch
    visit: Visit
    place: int  # The example's, in the batch's input order.
    learning: bool
    scored: bool
    key: int  # Seeds the draws of training. It differs from pass to pass.
    seed: int  # Seeds the draws of prediction. It depends on the example alone.
    runs: int
    memo: Memo
    scratch: Memory
    # How long the batch's vectors were before this example, so that it can be visited afresh.
    earlier_outputs: int
    earlier_scores: int

    def __init__(self) -> None:
        super().__init__(memo=Memo(signatures=HashMap()), scratch=Memory())


class Plan(Struct):
    """What one run is to do. `engine.execute` sets every field, and nothing else sets any."""

    mode: int
    mixture: Mixture
    seed: int
    replayed: int  # So many decisions are taken from the path unasked.
    forced: int  # So many are taken from the path after being posed.
    first_known: int  # The path is filled in only from this time on.
    resume: int  # The checkpoint to start from.
    horizon: int  # Halt once so many losses have been declared.
    wants_references: bool
    saves_checkpoints: bool
    reports: bool  # Its outputs, scores and loss are the visit's.
    keeps_outputs: bool  # To report them, or for a loss computed from them.


class Run(Struct):
    """How far the decoder has come, beside the longer-lived state that its decisions need."""

    setup: Setup
    policy: Policy
    episode: Episode
    trajectory: Trajectory
    checkpoints: Checkpoints
    plan: Plan
    question: Question

    time: int  # The decisions made.
    step: int  # The turn of the `steps` loop.
    checkpoint: int  # The last one saved or restored.
    loss: float
    losses: int
    first_output: int  # In the batch's outputs.
    looping: bool
    halted: bool
    looked_back: int  # If it halted for want of an action before `first_known`, how many decisions ago that was.

    def __init__(self, setup: Setup, policy: Policy) -> None:
        super().__init__(setup=setup, policy=policy, episode=Episode(), trajectory=Trajectory())
        self.set(checkpoints=Checkpoints(state=Memory()), plan=Plan(), question=Question())

    @inline
    def rewind(self) -> None:
        self.time = self.step = self.losses = self.looked_back = 0
        self.loss = 0.0
        self.checkpoint = NO_CHECKPOINT
        self.first_output = len(self.episode.batch.outputs)
        self.looping = self.halted = False
        self.checkpoints.state.used = self.episode.scratch.used = 0
        self.checkpoints.state.pager.begin_run(self.plan.saves_checkpoints or self.plan.resume != NO_CHECKPOINT)
        self.question.clear()

    @inline
    def forget_problems(self) -> None:
        self.trajectory.decisions.size = self.trajectory.problems.size = 0
        self.policy.forget()

    @inline
    def halt(self) -> None:
        self.halted = True
        raise Halt

    @inline
    def earlier_action(self, time: int) -> int:
        if time < self.plan.first_known:
            self.looked_back = self.time - time
            self.halt()
        return self.trajectory.path[time].action

    @inline
    def replay(self, token: int, learner: int) -> int:
        step = self.trajectory.path[self.time]
        if step.token != token or step.learner != learner:
            raise RuntimeError(NOT_REPEATED)
        self.time += 1
        return step.action

    @inline
    def take(self, action: int, first_score: int) -> None:
        """Answer the current question, whose scores are the trajectory's from `first_score` on."""
        path = self.trajectory.path
        if self.time >= len(path):
            if self.time >= MOST_DECISIONS:
                raise RuntimeError("the task has made 50,000,000 decisions on one example, which is the limit")
            path.resize(self.time + 1)
        step = path[self.time]
        step.action, step.token, step.learner = action, self.question.token, self.question.learner
        step.first_score, step.stop_score = first_score, len(self.trajectory.scores)
        self.time += 1
        self.question.clear()
