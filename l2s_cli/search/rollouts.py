"""Training by roll-in and roll-out: the loop that SEARN, DAgger, AggreVaTe and LOLS share.

Roll in once, keeping each decision as a problem. For each, try every action and finish the structure with the
roll-out policy: an action costs its final loss less the best action's. Then learn from all the problems.
"""

from l2s_cli.features.hashing import mix
from l2s_cli.native import inline, kernel
from l2s_cli.reductions.cost_sensitive import learn
from l2s_cli.reductions.margin import contest
from l2s_cli.search.checkpoints import NO_CHECKPOINT
from l2s_cli.search.engine import LONG_ROLLOUTS, MOST_WORK, Engine, TaskBug, TooLong, execute, is_sampled
from l2s_cli.search.run import DECODE, NEVER, NOT_REPEATED, NOT_RESUMED, PEEK, REHEARSE, ROLL_IN, ROLL_OUT, Decision
from l2s_cli.search.searched_reference import search_for_reference

NO_LOSS = "the task declares no loss and no costs, so nothing can be learned; call search.loss"
NO_REFERENCE = "the task gives no reference, and nothing is rolled out; leave out --search_completions 0"


@kernel
def decode(engine: Engine, seed: int, mode: int = DECODE) -> None:
    """Predict with the learned policy, for the visit's outputs and loss."""
    engine.run.plan(mode, engine.learned, seed)
    engine.run.reports = True
    execute(engine)


@kernel
def _replay(engine: Engine, decisions: int, loss: float, checkpoint: int) -> bool:
    """Whether the roll-in comes out the same when replayed. Replaying it whole saves the checkpoints."""
    run = engine.run
    run.plan(PEEK, engine.learned, 0)
    run.replayed, run.resume, run.saves_checkpoints = decisions, checkpoint, checkpoint == NO_CHECKPOINT
    run.saves_checkpoints &= engine.judge == 0  # A loss computed from the outputs needs all of them.
    execute(engine)
    return not run.halted and (engine.judge != 0 or abs(run.loss - loss) <= 1e-9 * abs(loss))


@kernel
def _prepare_rollouts(engine: Engine, rollouts: int) -> None:
    """Save the checkpoints, and see that roll-outs will mean something and will end."""
    run = engine.run
    decisions, loss, losses = run.time, run.loss, max(run.losses, 1)
    if not _replay(engine, decisions, loss, NO_CHECKPOINT):
        raise TaskBug(NOT_REPEATED)
    saved = len(run.checkpoints.saved)
    if saved > 1 and not _replay(engine, decisions, loss, saved // 2):
        raise TaskBug(NOT_RESUMED)
    reach = decisions * engine.rollout_losses / losses if engine.rollout_losses else decisions
    if rollouts * ((0 if saved else decisions / 2) + min(reach, decisions / 2)) > MOST_WORK:
        raise TooLong(LONG_ROLLOUTS)


@inline
def _rollout_seed(engine: Engine, time: int) -> int:
    return mix(mix(engine.run.example_key, 7), time)


@kernel
def _roll_out(engine: Engine, number: int, checkpoint: int) -> None:
    """Set the costs of one decision's choices. They share their random draws, which lowers the variance."""
    run, choices = engine.run, engine.run.policy.problems.choices
    time, losses = run.decisions[number].time, run.decisions[number].losses
    first, stop = run.problems[number].first_choice, run.problems[number].stop_choice
    seed = _rollout_seed(engine, time)
    mixture, engine.outcomes.size = engine.rolling_out, 0
    if not mixture.per_state:  # Settle it here, rather than at every decision.
        mixture = engine.reference if mixture.is_reference(seed) else engine.unaided
    for at in range(first, stop):
        run.plan(ROLL_OUT, mixture, seed)
        run.replayed, run.resume, run.path[time].action = time + 1, checkpoint, choices[at].action
        run.horizon = losses + engine.rollout_losses if engine.rollout_losses else NEVER
        run.wants_references = mixture.reference > 0
        execute(engine)
        engine.outcomes.push(run.loss)
    least = engine.outcomes[0]
    for outcome in engine.outcomes:
        least = min(least, outcome)
    for at in range(first, stop):
        choices[at].cost = engine.outcomes[at - first] - least


@kernel
def _needs_rollouts(engine: Engine, decision: Decision, declared_loss: bool) -> bool:
    """Exact costs are what following the reference would find."""
    if not (declared_loss or decision.exact):
        raise TaskBug(NO_LOSS)
    if not engine.rolls_out:
        if not decision.knows_best and engine.completions.width == 0:
            raise TaskBug(NO_REFERENCE)
        return not decision.knows_best
    follows_reference = engine.rolling_out.is_reference(_rollout_seed(engine, decision.time))
    return not (decision.exact and (engine.trusts_exact or follows_reference or not declared_loss))


@kernel
def _select(engine: Engine) -> tuple[int, bool]:
    """Give an importance of 0 to the problems not to learn from, and mark those to roll out.

    Returns the number of roll-outs, and whether any is from a decision that has no reference.
    """
    run, rollouts, lacks_reference = engine.run, 0, False
    for time in range(len(run.decisions)):
        decision, problem = run.decisions[time], run.problems[time]
        choices = problem.stop_choice - problem.first_choice
        if decision.unlabelled or choices < 2 or not is_sampled(engine, time, len(run.decisions)):
            problem.importance = 0.0
        elif _needs_rollouts(engine, decision, run.losses > 0):
            decision.rolls_out, rollouts = True, rollouts + choices
            lacks_reference |= not decision.knows_best
    return rollouts, lacks_reference


@kernel
def _find_costs(engine: Engine, rollouts: int) -> None:
    run = engine.run
    _prepare_rollouts(engine, rollouts)
    checkpoint = len(run.checkpoints.saved) - 1
    for number in range(len(run.decisions) - 1, -1, -1):  # Backwards, since a roll-out overwrites the path after it.
        if run.decisions[number].rolls_out:
            checkpoint = run.checkpoints.latest(run.decisions[number].time, checkpoint)
            _roll_out(engine, number, checkpoint)


@kernel
def _learn_all(engine: Engine) -> None:
    run, problems = engine.run, engine.run.policy.problems
    for number in range(len(run.problems)):
        problem, learner = run.problems[number], run.policy.learner(run.decisions[number].learner)
        if problem.importance > 0 and not run.batch.interrupted:
            run.visit.problems += 1
            # Estimates made by an earlier member say nothing about what the current one has to learn.
            unknown = len(engine.rolling_in.shares) > 0 or not learner.averages()
            shortfall = 0.0 if unknown else contest(problems, problem, learner.margin())[2]
            if learner.has_lesson(shortfall):
                # Only a violated margin gives new features weights, which keeps softmax models small.
                problems.estimate(learner.weights, problem, shortfall >= 0)
                learn(learner, problems, problem)
    engine.lessons += run.visit.problems


@kernel
def _roll_in(engine: Engine, reports: bool) -> tuple[int, bool]:
    run = engine.run
    run.plan(ROLL_IN, engine.rolling_in, run.example_key)
    run.wants_references, run.reports = True, reports
    execute(engine)
    return _select(engine)


@kernel
def train_by_rollouts(engine: Engine, seed: int) -> None:
    rolling_in, rolling_out = engine.rolling_in, engine.rolling_out
    rolling_in.fade(engine.lessons)
    rolling_out.fade(engine.lessons)
    predicts_too = rolling_in.reference == 0 and not len(rolling_in.shares) + len(engine.learned.shares)
    if not predicts_too:
        decode(engine, seed, REHEARSE)
    rollouts, lacks_reference = _roll_in(engine, predicts_too)
    if lacks_reference and engine.completions.width > 0 and rolling_in.reference + rolling_out.reference > 0:
        search_for_reference(engine)
        rollouts, _ = _roll_in(engine, False)
    if rollouts:
        _find_costs(engine, rollouts)
    _learn_all(engine)
