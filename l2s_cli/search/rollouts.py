"""Training by roll-in and roll-out: the loop that SEARN, DAgger, AggreVaTe and LOLS share.

Roll in once, keeping each decision as a problem. For each, try every action and finish the structure with the
roll-out policy: an action costs its final loss less the best action's. Then learn from all the problems.
"""

from l2s_cli.features.hashing import mix, uniform
from l2s_cli.native import kernel
from l2s_cli.reductions.cost_sensitive import learn
from l2s_cli.search.arrays import NO_CHECKPOINT
from l2s_cli.search.engine import Engine, TaskBug, check_work, execute
from l2s_cli.search.run import DECODE, NEVER, NOT_REPEATED, PEEK, ROLL_IN, ROLL_OUT

NO_LOSS = "the task declares no loss and no costs, so nothing can be learned; call search.loss"
NOT_RESUMED = "the task's loss changed when it was resumed; keep all that its steps loop carries in search.array"
NO_REFERENCE = "the task gives no reference, so it can only learn from roll-outs; leave out --search_rollout none"


@kernel
def decode(engine: Engine, seed: int) -> None:
    """Predict with the learned policy, for the visit's outputs and loss."""
    engine.run.plan(DECODE, engine.learned, seed)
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
def _prepare_rollouts(engine: Engine) -> None:
    """Save the checkpoints, and see that roll-outs will mean something and will end."""
    run = engine.run
    decisions, loss, losses = run.time, run.loss, max(run.losses, 1)
    if not _replay(engine, decisions, loss, NO_CHECKPOINT):
        raise TaskBug(NOT_REPEATED)
    saved = len(run.checkpoints.saved)
    if saved > 1 and not _replay(engine, decisions, loss, saved // 2):
        raise TaskBug(NOT_RESUMED)
    reach = decisions * engine.rollout_losses / losses if engine.rollout_losses else decisions
    check_work(engine, (0 if saved else decisions / 2) + min(reach, decisions / 2))


@kernel
def _roll_out(engine: Engine, number: int, checkpoint: int) -> None:
    """Set the costs of one decision's choices. They share their random draws, which lowers the variance."""
    run, choices = engine.run, engine.run.policy.problems.choices
    time, losses = run.decisions[number].time, run.decisions[number].losses
    first, stop = run.problems[number].first_choice, run.problems[number].stop_choice
    seed = mix(run.example_key, time + 1)
    engine.outcomes.size = 0
    for at in range(first, stop):
        run.plan(ROLL_OUT, engine.rolling_out, seed)
        run.replayed, run.resume, run.path[time].action = time + 1, checkpoint, choices[at].action
        run.horizon = losses + engine.rollout_losses if engine.rollout_losses else NEVER
        mixture = engine.rolling_out
        run.wants_references = mixture.reference > 0 and (mixture.per_state or mixture.picks_reference(seed, 0))
        execute(engine)
        engine.outcomes.push(run.loss)
    least = engine.outcomes[0]
    for outcome in engine.outcomes:
        least = min(least, outcome)
    for at in range(first, stop):
        choices[at].cost = engine.outcomes[at - first] - least


@kernel
def _is_sampled(engine: Engine, number: int, count: int) -> bool:
    chance = engine.subsample if engine.subsample < 1 else engine.subsample / count
    return engine.subsample == 0 or uniform(mix(~engine.run.example_key, number)) < chance


@kernel
def _select(engine: Engine) -> bool:
    """Give an importance of 0 to the problems not learned from, and mark those to roll out. True if there are any."""
    run = engine.run
    count, declared_loss, any_rolls = len(run.decisions), run.losses > 0, False
    for number in range(count):
        decision, problem = run.decisions[number], run.problems[number]
        if (
            decision.unlabelled
            or problem.stop_choice - problem.first_choice < 2
            or not _is_sampled(engine, number, count)
        ):
            problem.importance = 0.0
        elif not (declared_loss or decision.exact):
            raise TaskBug(NO_LOSS)
        elif not engine.rolls_out:
            if not decision.knows_best:
                raise TaskBug(NO_REFERENCE)
        else:
            decision.rolls_out = not (decision.exact and (engine.trusts_exact or not declared_loss))
            any_rolls |= decision.rolls_out
    return any_rolls


@kernel
def _find_costs(engine: Engine) -> None:
    run = engine.run
    _prepare_rollouts(engine)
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
            if len(engine.rolling_in.shares) or learner.has_lesson(problems, problem):
                problems.estimate(learner.weights, problem, True)
                learn(learner, problems, problem)
    engine.lessons += run.visit.problems


@kernel
def train_by_rollouts(engine: Engine, seed: int) -> None:
    run = engine.run
    if engine.anneals_in:
        engine.rolling_in.reference = (1 - engine.alpha) ** float(engine.lessons)
    if engine.anneals_out:
        engine.rolling_out.reference = (1 - engine.alpha) ** float(engine.lessons)
    predicts_too = engine.rolling_in.reference == 0 and not len(engine.rolling_in.shares) + len(engine.learned.shares)
    if not predicts_too:
        decode(engine, seed)
        run.forget()
    run.plan(ROLL_IN, engine.rolling_in, run.example_key)
    run.wants_references, run.reports = True, predicts_too
    execute(engine)
    if _select(engine):
        _find_costs(engine)
    _learn_all(engine)
