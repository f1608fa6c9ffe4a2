"""The record that the search algorithms work on, and the one place where a decoder is run."""

from l2s_cli.features.hashing import mix, uniform
from l2s_cli.native import Struct, Vector, kernel
from l2s_cli.native.primitives import attempt
from l2s_cli.search.completions import Completions
from l2s_cli.search.interface import Search
from l2s_cli.search.run import NOT_REPEATED, PEEK, ROLL_OUT, Mixture, Run

MOST_WORK = 20_000_000_000  # Decisions in the roll-outs or the beam of one example: some minutes.
LONG_ROLLOUTS = (
    f"this example's roll-outs would make more than {MOST_WORK:,} decisions, which is the limit; "
    "split it, or give --search_subsample_time or --search_rollout_num_steps"
)
LONG_REPLAYS = (
    f"a beam would replay more than {MOST_WORK:,} decisions on this example, which is the limit; "
    "split it, or mark the task's loop with search.steps"
)


class DecoderFailed(Exception):
    """The decoder raised, or was stopped. Running it again in the interpreter says what, and where."""


class TaskBug(Exception):
    """The decoder returned, but broke a rule."""


class TooLong(Exception):
    """Searching the example would take too long."""


class Engine(Struct):
    search: Search
    run: Run
    decoder: int  # The address of its code, for this example.
    usual_decoder: int  # And for the next.
    judge: int  # The address of code that adds a loss computed from the outputs, or 0.
    task_data: int  # The address of its third argument.
    seed: int
    learned: Mixture  # The policy as it predicts.
    rolling_in: Mixture
    rolling_out: Mixture
    lessons: int  # The decisions learned from so far.
    rolls_out: bool
    reference: Mixture
    unaided: Mixture  # The policy as it rolls in and out, without the reference.
    completions: Completions  # For finding a reference by search, unless their width is 0.
    next_completions: Completions
    trusts_exact: bool  # Exact costs stand in for roll-outs.
    rollout_losses: int
    subsample: float
    outcomes: Vector[float]
    place: int  # The example's, in the batch's input order.
    # How long the batch's vectors were before this example, so that it can be visited afresh.
    earlier_outputs: int
    earlier_scores: int


@kernel
def is_sampled(engine: Engine, time: int, count: int) -> bool:
    """Whether --search_subsample_time keeps this one of so many decisions."""
    chance = engine.subsample if engine.subsample < 1 else engine.subsample / count
    return engine.subsample == 0 or uniform(mix(~engine.run.example_key, time)) < chance


@kernel
def _call(engine: Engine, function: int) -> None:
    run = engine.run
    if run.batch.interrupted:
        raise DecoderFailed
    if not attempt(function, engine.search, run.policy.sentence, engine.task_data) and not run.halted:
        raise DecoderFailed


@kernel
def execute(engine: Engine) -> None:
    """Run the decoder as `engine.run` is planned."""
    run, scores = engine.run, len(engine.run.scores)
    run.rewind()
    judged = engine.judge != 0 and run.visit.labelled and run.mode != PEEK
    run.outputs, run.first_output = run.reports or judged, len(run.batch.outputs)
    _call(engine, engine.decoder)
    if run.time < run.replayed and not run.halted:
        raise TaskBug(NOT_REPEATED)
    if judged and not run.halted:
        _call(engine, engine.judge)
    if not abs(run.loss) < 1e30:
        raise TaskBug("the task's loss is not a finite number")
    run.runs += 1
    if run.mode == ROLL_OUT:
        run.scores.size = scores
    if run.reports:
        run.visit.first_output, run.visit.stop_output = run.first_output, len(run.batch.outputs)
        run.visit.loss = run.loss
    else:
        run.batch.outputs.size = run.first_output
