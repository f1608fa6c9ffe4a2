"""The record that the search algorithms work on, and the one place where a decoder is run."""

from l2s_cli.native import Struct, Vector, kernel
from l2s_cli.native.primitives import attempt
from l2s_cli.search.interface import Search
from l2s_cli.search.run import NOT_REPEATED, Mixture, Run


class DecoderFailed(Exception):
    """The decoder raised. Running it again in the interpreter says what, and where."""


class TaskBug(Exception):
    """The decoder returned, but broke a rule."""


class Engine(Struct):
    search: Search
    run: Run
    decoder: int  # The address of its code.
    task_data: int  # The address of its third argument.
    seed: int
    learned: Mixture  # The policy as it predicts.
    rolling_in: Mixture
    rolling_out: Mixture
    alpha: float  # Unless 0, the chance of the reference in a mixture is (1 − alpha) to the `lessons`.
    anneals_in: bool
    anneals_out: bool
    lessons: int
    rolls_out: bool
    trusts_exact: bool  # Exact costs stand in for roll-outs.
    rollout_losses: int
    subsample: float
    outcomes: Vector[float]


@kernel
def execute(engine: Engine) -> None:
    """Run the decoder as `engine.run` is planned."""
    run = engine.run
    run.rewind()
    if run.reports:
        run.visit.first_output = len(run.batch.outputs)
    if not attempt(engine.decoder, engine.search, run.policy.sentence, engine.task_data) and not run.halted:
        raise DecoderFailed
    if run.time < run.replayed and not run.halted:
        raise TaskBug(NOT_REPEATED)
    if not abs(run.loss) < 1e30:
        raise TaskBug("the task's loss is not a finite number")
    run.runs += 1
    if run.reports:
        run.visit.stop_output, run.visit.loss = len(run.batch.outputs), run.loss
