"""Roll-outs: to find what an action costs, take it, finish the structure, and read the loss.

An action's cost is its final loss less the best action's. The cost of one that is pruned stays unknown.
"""

from l2s_cli.features.block import UNKNOWN_COST
from l2s_cli.features.hashing import mix, uniform
from l2s_cli.native import Struct, Vector, entry, indirect, inline, kernel
from l2s_cli.search.checkpoints import NO_CHECKPOINT
from l2s_cli.search.engine import MOST_WORK, Engine, TaskBug, TooLong, execute
from l2s_cli.search.mixture import Mixture
from l2s_cli.search.on_demand import OnDemand
from l2s_cli.search.pruning import Pruning
from l2s_cli.search.run import NEVER, NOT_REPEATED, NOT_RESUMED, PEEK, ROLL_OUT

_TOO_LONG = (
    f"this example's roll-outs could make more than {MOST_WORK:,} decisions, which is the limit; "
    "split it, or give --search_subsample_time or --search_rollout_num_steps"
)


class Rollouts(Struct):
    mixture: Mixture  # Who finishes the structure.
    reference: Mixture  # Its two sides, for when one of them makes a whole roll-out.
    learned: Mixture
    most_losses: int  # Unless 0, a roll-out ends after so many calls of `loss`.
    pruning: Pruning
    losses: Vector[float]  # Scratch: the outcome of each action chosen at one decision.
    examples: int  # Those rolled out in this pass.
    reference_beaten: int  # Those of them on which the policy's prediction had less loss than the reference's.
    finder: OnDemand

    def __init__(self, **values: object) -> None:
        super().__init__(finder=OnDemand(_find_costs), **values)

    @inline
    def find_costs(self, engine: Engine) -> None:
        """After a roll-in, set the costs of the decisions that are marked `rolls_out`."""
        _find_costs_at(self.finder.code(), engine, self)


@inline
def rollout_seed(engine: Engine, time: int) -> int:
    """The roll-outs from one decision share their random draws, which lowers the variance."""
    return mix(mix(engine.run.episode.key, 7), time)


@kernel
def _replays_alike(engine: Engine, decisions: int, loss: float, checkpoint: int) -> bool:
    """Whether the roll-in comes out the same when replayed. Replaying it from the start saves the checkpoints."""
    has_final_loss = engine.final_loss != 0  # That needs all the outputs, so its runs cannot resume.
    saves = checkpoint == NO_CHECKPOINT and not has_final_loss
    execute(engine, PEEK, engine.learned, 0, replayed=decisions, resume=checkpoint, saves_checkpoints=saves)
    return not engine.run.halted and (has_final_loss or abs(engine.run.loss - loss) <= 1e-9 * abs(loss))


@kernel
def _prepare(engine: Engine, rollouts: Rollouts) -> None:
    """Save the checkpoints, and check that the decoder repeats itself and that the work is within the limit."""
    run, trajectory = engine.run, engine.run.trajectory
    decisions, loss, losses = run.time, run.loss, max(run.losses, 1)
    if not _replays_alike(engine, decisions, loss, NO_CHECKPOINT):
        raise TaskBug(NOT_REPEATED)
    saved = len(run.checkpoints.saved)
    if saved > 1 and not _replays_alike(engine, decisions, loss, saved // 2):
        raise TaskBug(NOT_RESUMED)
    count = 0
    for number in range(len(trajectory.decisions)):
        if trajectory.decisions[number].rolls_out:
            count += trajectory.problems[number].stop_choice - trajectory.problems[number].first_choice
    replayed, rolled_out = 0.0 if saved else decisions / 2, decisions / 2
    if rollouts.most_losses:
        rolled_out = min(rolled_out, decisions * rollouts.most_losses / losses)
    if count * (replayed + rolled_out) > MOST_WORK:
        raise TooLong(_TOO_LONG)


@kernel
def _roll_out(engine: Engine, rollouts: Rollouts, number: int, checkpoint: int) -> None:
    """Set the costs of one decision's choices."""
    run, choices, pruning, losses = engine.run, engine.run.policy.problems.choices, rollouts.pruning, rollouts.losses
    time, earlier_losses = run.trajectory.decisions[number].time, run.trajectory.decisions[number].losses
    seed, mixture = rollout_seed(engine, time), rollouts.mixture
    if not mixture.per_state:  # Draw here, rather than at every decision.
        mixture = rollouts.reference if mixture.is_reference(seed) else rollouts.learned
    pruning.choose(run, number, uniform(mix(seed, -2)))
    losses.size = cheapest = 0
    for at in pruning.chosen:
        run.trajectory.path[time].action = choices[at].action
        execute(
            engine,
            ROLL_OUT,
            mixture,
            seed,
            replayed=time + 1,
            resume=checkpoint,
            horizon=earlier_losses + rollouts.most_losses if rollouts.most_losses else NEVER,
            wants_references=mixture.reference > 0,
        )
        losses.push(run.loss)
        if run.loss < losses[cheapest]:
            cheapest = len(losses) - 1
    problem = run.trajectory.problems[number]
    for at in range(problem.first_choice, problem.stop_choice):
        choices[at].cost = UNKNOWN_COST
    for place in range(len(losses)):
        choices[pruning.chosen[place]].cost = losses[place] - losses[cheapest]
    # The learned policy often lets an odd action win by luck, so it is heeded only if the reference never rolls out.
    if mixture.reference > 0 or rollouts.mixture.reference == 0:
        pruning.observe(cheapest)


@kernel
def _compare_with_reference(engine: Engine, rollouts: Rollouts) -> None:
    episode = engine.run.episode
    execute(engine, ROLL_OUT, rollouts.reference, episode.key, wants_references=True)
    rollouts.examples += 1
    rollouts.reference_beaten += episode.visit.loss < engine.run.loss - 1e-9 * abs(engine.run.loss)


@entry
def _find_costs(engine: Engine, rollouts: Rollouts) -> None:
    _prepare(engine, rollouts)
    checkpoints, decisions = engine.run.checkpoints, engine.run.trajectory.decisions
    checkpoint = len(checkpoints.saved) - 1
    for number in range(len(decisions) - 1, -1, -1):  # Backwards, since a roll-out overwrites the path after it.
        if decisions[number].rolls_out:
            checkpoint = checkpoints.latest(decisions[number].time, checkpoint)
            _roll_out(engine, rollouts, number, checkpoint)
    _compare_with_reference(engine, rollouts)


@indirect
def _find_costs_at(address: int, engine: Engine, rollouts: Rollouts) -> None:
    raise NotImplementedError
