"""Training by roll-in and roll-out: the loop that SEARN, DAgger, AggreVaTe and LOLS share.

Roll in once, keeping each decision as a cost-sensitive problem. Where the task has not given a problem's costs, find
them by roll-outs. Then learn from all the problems.
"""

from l2s_cli.features.batch import Batch
from l2s_cli.native import Struct, entry, kernel
from l2s_cli.search.engine import NO_LOSS, Engine, TaskBug, begin_visit, decode, end_visit, execute, is_sampled
from l2s_cli.search.mixture import Mixture
from l2s_cli.search.rollouts import Rollouts, rollout_seed
from l2s_cli.search.run import DECODE_AND_CACHE, ROLL_IN
from l2s_cli.search.searched_reference import ReferenceSearch
from l2s_cli.search.trajectory import Decision

_NO_REFERENCE = "the task gives no reference, and nothing is rolled out; leave out --search_completions 0"


class Trainer(Struct):
    rolling_in: Mixture
    rollouts: Rollouts
    reference_search: ReferenceSearch
    rolls_out: bool  # If not, the references are imitated.
    trusts_exact: bool  # Exact costs stand in for roll-outs, even those of the learned policy.
    subsample: float
    decisions_learned: int


@kernel
def _needs_rollouts(engine: Engine, trainer: Trainer, decision: Decision) -> bool:
    declared_loss = engine.run.losses > 0
    if not (declared_loss or decision.exact):
        raise TaskBug(NO_LOSS)
    if not trainer.rolls_out:
        if not decision.knows_best and trainer.reference_search.width == 0:
            raise TaskBug(_NO_REFERENCE)
        return not decision.knows_best
    # Exact costs are what a roll-out by the reference would find.
    follows_reference = trainer.rollouts.mixture.is_reference(rollout_seed(engine, decision.time))
    return not (decision.exact and (trainer.trusts_exact or follows_reference or not declared_loss))


@kernel
def _roll_in(engine: Engine, trainer: Trainer, reports: bool) -> tuple[bool, bool]:
    """Roll in, give an importance of 0 to the problems not to learn from, and mark those to roll out.

    Returns whether any is to be rolled out, and whether any of those has no reference.
    """
    execute(engine, ROLL_IN, trainer.rolling_in, engine.run.episode.key, wants_references=True, reports=reports)
    trajectory, rolls_out, lacks_reference = engine.run.trajectory, False, False
    for time in range(len(trajectory.decisions)):
        decision, problem = trajectory.decisions[time], trajectory.problems[time]
        has_choice = problem.stop_choice - problem.first_choice > 1
        sampled = is_sampled(engine, trainer.subsample, time, len(trajectory.decisions))
        if decision.unlabelled or not has_choice or not sampled:
            problem.importance = 0.0
        elif _needs_rollouts(engine, trainer, decision):
            decision.rolls_out = rolls_out = True
            lacks_reference |= not decision.knows_best
    return rolls_out, lacks_reference


@kernel
def _learn(engine: Engine, trainer: Trainer) -> None:
    policy, trajectory, episode = engine.run.policy, engine.run.trajectory, engine.run.episode
    estimates_are_own = not len(trainer.rolling_in.shares)  # Otherwise earlier members of a SEARN mixture made them.
    for number in range(len(trajectory.problems)):
        problem = trajectory.problems[number]
        if problem.importance > 0 and not episode.batch.interrupted:
            episode.visit.problems += 1
            policy.classifier(trajectory.decisions[number].learner).train(policy.problems, problem, estimates_are_own)
    trainer.decisions_learned += episode.visit.problems
    policy.end_example(episode.visit.problems)


@entry
def train_on_example(engine: Engine, trainer: Trainer) -> None:
    """Report the policy's prediction, and then learn."""
    rolling_in, rolling_out = trainer.rolling_in, trainer.rollouts.mixture
    rolling_in.set_age(trainer.decisions_learned)
    rolling_out.set_age(trainer.decisions_learned)
    rollin_predicts = rolling_in.reference == 0 and not len(rolling_in.shares) and not len(engine.learned.shares)
    if not rollin_predicts:
        decode(engine, DECODE_AND_CACHE)
    rolls_out, lacks_reference = _roll_in(engine, trainer, rollin_predicts)
    uses_reference = rolling_in.reference > 0 or rolling_out.reference > 0
    if lacks_reference and uses_reference and trainer.reference_search.width > 0:
        trainer.reference_search.find_guide(engine)
        rolls_out, _ = _roll_in(engine, trainer, False)
    if rolls_out:
        trainer.rollouts.find_costs(engine)
    _learn(engine, trainer)


@entry
def train_greedily(engine: Engine, trainer: Trainer, batch: Batch) -> None:
    for visit in batch:
        begin_visit(engine, batch, visit)
        if visit.learn and visit.labelled:
            train_on_example(engine, trainer)
        else:
            decode(engine)
        end_visit(engine, visit)
