"""The engine's side of `predict`: one decision, made as the run's mode says."""

from l2s_cli.features.hashing import mix
from l2s_cli.native import entry, inline, kernel
from l2s_cli.reductions.problems import ANY_COST, Problem
from l2s_cli.search.policy import pose
from l2s_cli.search.run import DECODE, PEEK, ROLL_OUT, Run


@kernel
def _pose(run: Run, member: int) -> Problem:
    question, problem, decision = run.question, run.problems.add(), run.decisions.add()
    decision.time, decision.token, decision.learner = run.time, question.token, question.learner
    decision.checkpoint, decision.losses = run.checkpoint, run.losses
    decision.knows_best, decision.unlabelled = question.knows_best(), question.unlabelled
    decision.exact = len(question.costs) > 0 or (run.hamming and decision.knows_best)
    pose(run.policy, question, member, problem)
    run.visit.decisions += 1
    return problem


@kernel
def _choose(run: Run, problem: Problem, by_reference: bool) -> int:
    """The best estimate; for the reference, the best among the cheapest actions."""
    problems = run.policy.problems
    return problems.best(problem, problems.least_cost(problem) if by_reference else ANY_COST).action


@kernel
def _evaluate(run: Run, member: int, by_reference: bool) -> int:
    """Choose, and leave no trace but the token's memo."""
    problem, problems = _pose(run, member), run.policy.problems
    action = _choose(run, problem, by_reference)
    problems.features.resize(problem.first_common)
    problems.choices.size = problem.first_choice
    run.problems.size = run.decisions.size = len(run.problems) - 1
    return action


@inline
def _roll_out(run: Run, member: int, by_reference: bool) -> int:
    question = run.question
    if by_reference and len(question.references) == 1 and not len(question.costs):
        return question.references[0]
    if not run.memoizes:
        return _evaluate(run, member, by_reference)
    signature = question.signature(member, by_reference)
    number = run.memo.find(signature)
    if number:
        run.visit.memo_hits += 1
        return run.answers[number - 1]
    action = _evaluate(run, member, by_reference)
    run.memo.add(signature)
    run.answers.push(action)
    return action


@entry
def decide(run: Run) -> int:
    """Answer `run.question`."""
    by_reference = run.question.knows_best() and run.mixture.picks_reference(run.seed, run.time)
    member = run.mixture.member(mix(run.seed, 1), run.time) if len(run.mixture.shares) else 0
    if run.mode == ROLL_OUT:
        action = _roll_out(run, member, by_reference)
    else:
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
    run.take(action)
    return action
