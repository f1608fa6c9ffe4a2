"""The engine's side of `predict`: one decision, made as the run's mode says."""

from l2s_cli.features.block import MISSING
from l2s_cli.features.hashing import mix, uniform
from l2s_cli.native import entry, inline, kernel
from l2s_cli.reductions.problems import ANY_COST, Problem
from l2s_cli.search.policy import CURRENT, pose
from l2s_cli.search.run import DECODE, DECODE_AND_CACHE, PEEK, ROLL_OUT, Restart, Run

NO_ACTION = -(1 << 62)


@kernel
def _pose(run: Run, member: int) -> Problem:
    """Add the current question to the trajectory's problems, with a member's estimates."""
    question, trajectory, episode = run.question, run.trajectory, run.episode
    if episode.batch.interrupted:
        raise Restart
    problem, decision = trajectory.problems.add(), trajectory.decisions.add()
    decision.time, decision.losses = run.time, run.losses
    decision.token, decision.learner = question.token, question.learner
    decision.knows_best, decision.unlabelled = question.knows_best(), question.unlabelled
    decision.exact = len(question.costs) > 0 or (run.setup.exact_costs and decision.knows_best)
    pose(run.policy, question, member, problem)
    run.policy.problems.favour(problem, episode.batch.offsets)
    episode.visit.decisions += 1
    if run.setup.reads_scores:
        for at in range(problem.first_choice, problem.stop_choice):
            choice, kept = run.policy.problems.choices[at], trajectory.scores.add()
            kept.action, kept.score = choice.action, 0.0 - choice.estimate
    return problem


@inline
def _drop(run: Run, problem: Problem) -> None:
    """Remove the last problem. The features and scores of its token stay cached."""
    run.policy.problems.features.resize(problem.first_common)
    run.policy.problems.choices.size = problem.first_choice
    run.trajectory.problems.size -= 1
    run.trajectory.decisions.size -= 1


@kernel
def _guided(run: Run) -> int:
    """What the searched path did at this time, if that stands in for a reference and can be done here."""
    question, guide = run.question, run.trajectory.guide
    if run.time < len(guide) and question.lacks_reference() and guide[run.time].learner == question.learner:
        action = guide[run.time].action
        if question.offers(action, run.policy.actions(question.learner)):
            return action
    return NO_ACTION


@kernel
def _choose(run: Run, problem: Problem, by_reference: bool) -> int:
    """The action with the best estimate; for the reference, the best among the cheapest actions."""
    problems, plan = run.policy.problems, run.plan
    if not by_reference:
        return problems.best(problem, ANY_COST).action
    if uniform(mix(mix(plan.seed, 2), run.time)) < plan.mixture.perturbation:
        return problems.any_choice(problem, uniform(mix(mix(plan.seed, 3), run.time))).action
    action = _guided(run)
    return problems.best(problem, problems.least_cost(problem)).action if action == NO_ACTION else action


@kernel
def _evaluate(run: Run, member: int, by_reference: bool) -> int:
    problem = _pose(run, member)
    action = _choose(run, problem, by_reference)
    _drop(run, problem)
    return action


@inline
def _decide_in_rollout(run: Run, member: int, by_reference: bool) -> int:
    question, setup, memo = run.question, run.setup, run.episode.memo
    if by_reference and not setup.reads_scores:
        guided = _guided(run) if len(run.trajectory.guide) else NO_ACTION
        if guided != NO_ACTION:
            return guided
        by_reference = question.knows_best()
    if setup.reads_scores or not setup.memoizes:
        return _evaluate(run, member, by_reference)
    signature = question.signature(member * run.policy.learners + question.learner, by_reference)
    number = memo.signatures.find(signature)
    if number:
        run.episode.visit.memo_hits += 1
        return memo.actions[number - 1]
    action = _evaluate(run, member, by_reference)
    memo.signatures.add(signature)
    memo.actions.push(action)
    return action


@inline
def _report(run: Run, problem: Problem, action: int) -> None:
    """Give the batch what it has asked to know of each decision."""
    batch, features = run.episode.batch, run.question.features
    if batch.keeps_scores:
        for at in range(problem.first_choice, problem.stop_choice):
            choice = run.policy.problems.choices[at]
            batch.add_score(run.episode.visit, run.time, choice.action, 0.0 - choice.estimate)
            batch.scores[len(batch.scores) - 1].taken = choice.action == action
    if len(batch.feature_keys) < batch.feature_keys_wanted:
        for at in range(len(features)):
            batch.feature_keys.push(features.index[at])


@kernel
def _pose_and_choose(run: Run, member: int, by_reference: bool) -> int:
    plan = run.plan
    if plan.mode == DECODE:
        run.forget_problems()
    problem = _pose(run, member)
    if plan.mode == PEEK:
        run.halt()
    action = run.trajectory.path[run.time].action if run.time < plan.forced else _choose(run, problem, by_reference)
    if plan.reports:
        _report(run, problem, action)
    if plan.mode == DECODE_AND_CACHE:
        _drop(run, problem)
    return action


@entry
def decide(run: Run, token: int, learner: int, reference: int, history: int) -> int:
    """Answer `run.question`, after adding its lone `reference`, if any, and so many of the latest actions.

    What nearly every question has comes as arguments, which spares an interpreted task most of the work.
    """
    question, plan, first_score = run.question, run.plan, len(run.trajectory.scores)
    question.token, question.learner = token, learner
    by_reference = plan.mixture.picks_reference(plan.seed, run.time)
    needs_no_scores = by_reference and plan.mode == ROLL_OUT and not run.setup.reads_scores
    has_one_reference = reference != NO_ACTION and reference != MISSING and not question.knows_best()
    if needs_no_scores and has_one_reference and question.offers(reference, run.policy.actions(learner)):
        run.take(reference, first_score)
        return reference
    for back in range(1, history + 1):
        question.history.push(run.trajectory.path[run.time - back].action if back <= run.time else 0)
    if plan.wants_references and reference != NO_ACTION:
        if reference != MISSING:
            question.references.push(reference)
        question.unlabelled = not question.knows_best()
    member = plan.mixture.member(mix(plan.seed, 1), run.time) if len(plan.mixture.shares) else CURRENT
    if plan.mode == ROLL_OUT:
        action = _decide_in_rollout(run, member, by_reference)
    else:
        action = _pose_and_choose(run, member, by_reference)
    run.take(action, first_score)
    return action
