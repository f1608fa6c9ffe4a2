"""The engine's side of `predict`: one decision, made as the run's mode says."""

from l2s_cli.features.block import MISSING
from l2s_cli.features.hashing import mix, uniform
from l2s_cli.native import entry, inline, kernel
from l2s_cli.reductions.problems import ANY_COST, Problem
from l2s_cli.search.policy import pose
from l2s_cli.search.run import DECODE, PEEK, REHEARSE, ROLL_IN, ROLL_OUT, Restart, Run

NO_ACTION = -(1 << 62)


@kernel
def _pose(run: Run, member: int) -> Problem:
    if run.batch.interrupted:
        raise Restart
    question, problem, decision = run.question, run.problems.add(), run.decisions.add()
    decision.time, decision.token, decision.learner = run.time, question.token, question.learner
    decision.losses, decision.knows_best, decision.unlabelled = run.losses, question.knows_best(), question.unlabelled
    decision.exact = len(question.costs) > 0 or (run.hamming and decision.knows_best)
    pose(run.policy, question, member, problem)
    run.policy.problems.favour(problem, run.batch.offsets)
    run.visit.decisions += 1
    if run.reads_scores:
        for at in range(problem.first_choice, problem.stop_choice):
            choice, kept = run.policy.problems.choices[at], run.scores.add()
            kept.action, kept.score = choice.action, 0.0 - choice.estimate
    return problem


@kernel
def _guided(run: Run) -> int:
    """What the searched path did at this time, if that stands in for a reference and can be done here."""
    question = run.question
    if run.time < len(run.guide) and question.lacks_reference() and run.guide[run.time].learner == question.learner:
        action = run.guide[run.time].action
        if question.offers(action, run.policy.actions(question.learner)):
            return action
    return NO_ACTION


@kernel
def _choose(run: Run, problem: Problem, by_reference: bool) -> int:
    """The best estimate; for the reference, the best among the cheapest actions."""
    problems = run.policy.problems
    if not by_reference:
        return problems.best(problem, ANY_COST).action
    if run.mode == ROLL_IN and uniform(mix(mix(run.seed, 2), run.time)) < run.perturbation:
        return problems.any_choice(problem, uniform(mix(mix(run.seed, 3), run.time))).action
    action = _guided(run)
    return problems.best(problem, problems.least_cost(problem)).action if action == NO_ACTION else action


@inline
def _drop(run: Run, problem: Problem) -> None:
    """Leave no trace of the last problem but its token's memo."""
    run.policy.problems.features.resize(problem.first_common)
    run.policy.problems.choices.size = problem.first_choice
    run.problems.size = run.decisions.size = len(run.problems) - 1


@kernel
def _evaluate(run: Run, member: int, by_reference: bool) -> int:
    problem = _pose(run, member)
    action = _choose(run, problem, by_reference)
    _drop(run, problem)
    return action


@inline
def _roll_out(run: Run, member: int, by_reference: bool) -> int:
    question = run.question
    if by_reference and not run.reads_scores:
        guided = _guided(run) if len(run.guide) else NO_ACTION
        if guided != NO_ACTION:
            return guided
        by_reference = question.knows_best()
    if run.reads_scores or not run.memoizes:
        return _evaluate(run, member, by_reference)
    signature = question.signature(member * run.policy.learners + question.learner, by_reference)
    number = run.memo.find(signature)
    if number:
        run.visit.memo_hits += 1
        return run.answers[number - 1]
    action = _evaluate(run, member, by_reference)
    run.memo.add(signature)
    run.answers.push(action)
    return action


@kernel
def _pose_and_choose(run: Run, member: int, by_reference: bool) -> int:
    if run.mode == DECODE:
        run.forget()
    problem = _pose(run, member)
    if run.mode == PEEK:
        run.halt()
    action = run.path[run.time].action if run.time < run.forced else _choose(run, problem, by_reference)
    if run.reports and run.batch.keeps_scores:
        for at in range(problem.first_choice, problem.stop_choice):
            choice = run.policy.problems.choices[at]
            run.batch.add_score(run.visit, run.time, choice.action, 0.0 - choice.estimate)
            run.batch.scores[len(run.batch.scores) - 1].taken = choice.action == action
    if run.reports and len(run.batch.feature_keys) < run.batch.feature_keys_wanted:
        for at in range(len(run.question.features)):
            run.batch.feature_keys.push(run.question.features.index[at])
    if run.mode == REHEARSE:
        _drop(run, problem)
    return action


@entry
def decide(run: Run, token: int, learner: int, reference: int, history: int) -> int:
    """Answer `run.question`, after adding its lone `reference`, if any, and so many of the latest actions.

    What nearly every question has comes as arguments, which spares an interpreted task most of the work.
    """
    question, first_score = run.question, len(run.scores)
    question.token, question.learner = token, learner
    by_reference = run.mixture.picks_reference(run.seed, run.time)
    needs_no_scores = by_reference and run.mode == ROLL_OUT and not run.reads_scores
    lone = reference != NO_ACTION and reference != MISSING and not len(question.references) + len(question.costs)
    if needs_no_scores and lone and question.offers(reference, run.policy.actions(learner)):
        run.take(reference, first_score)
        return reference
    for back in range(1, history + 1):
        question.history.push(run.path[run.time - back].action if back <= run.time else 0)
    if run.wants_references and reference != NO_ACTION:
        if reference != MISSING:
            question.references.push(reference)
        question.unlabelled = not question.knows_best()
    member = run.mixture.member(mix(run.seed, 1), run.time) if len(run.mixture.shares) else 0
    if run.mode == ROLL_OUT:
        action = _roll_out(run, member, by_reference)
    else:
        action = _pose_and_choose(run, member, by_reference)
    run.take(action, first_score)
    return action
