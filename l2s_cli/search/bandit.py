"""The structured contextual bandit (Chang et al., 2015): learning from the loss of the one structure shown.

With probability ε, one decision t is drawn, and one of its K actions; the learned policy makes the others. From
the loss L of the result, and a baseline b that does not depend on the draw,

    ĉ(a) = K·(L − b)·[a was drawn]

has the expectation L(a) − b, where L(a) is the loss that taking a at t leads to. The baseline shifts all the costs
alike and lowers their variance. It is the recent loss per decision, times the number of decisions.
"""

import math

from l2s_cli.features.batch import Batch
from l2s_cli.features.hashing import mix, uniform
from l2s_cli.native import Struct, Vector, entry, kernel
from l2s_cli.reductions.expected_cost import descend_expected_cost
from l2s_cli.search.engine import NO_LOSS, Engine, TaskBug, begin_visit, decode, end_visit, execute
from l2s_cli.search.run import DECODE, NOT_REPEATED, ROLL_IN

_MEMORY = 200  # The baseline follows about this many trials.


class Bandit(Struct):
    epsilon: float
    trials: int
    usual_loss: float  # Per decision.
    mean_square: float  # Of L − b, which makes the steps independent of the loss's unit.


class Trial(Struct):
    first: int  # Its range of `actions`: the path up to and including the one drawn. Empty if none was.
    stop: int
    decisions: int  # Of the learned policy's own path.
    loss: float


class Trials(Struct):
    """What was tried on each example of a batch, in the order of the input."""

    trials: Vector[Trial]
    actions: Vector[int]


@kernel
def _roll_in(engine: Engine, forced: int) -> None:
    engine.run.forget_problems()
    execute(engine, ROLL_IN, engine.learned, engine.run.episode.seed, forced=forced)


@kernel
def _draw_time(engine: Engine) -> int:
    """One of the decisions that have a choice to make, each as likely; −1 if there is none."""
    problems, drawn, seen = engine.run.trajectory.problems, -1, 0
    for time in range(len(problems)):
        if problems[time].stop_choice - problems[time].first_choice > 1:
            seen += 1
            if uniform(mix(mix(engine.run.episode.key, 4), time)) * seen < 1:
                drawn = time
    return drawn


@kernel
def _show(engine: Engine, bandit: Bandit, trials: Trials, trial: Trial) -> None:
    run, path, time = engine.run, engine.run.trajectory.path, -1
    if uniform(mix(run.episode.key, 5)) < bandit.epsilon:
        _roll_in(engine, 0)
        time, trial.decisions = _draw_time(engine), run.time
    if time >= 0:
        draw = uniform(mix(run.episode.key, 6))
        path[time].action = run.policy.problems.any_choice(run.trajectory.problems[time], draw).action
    trial.first, trial.stop = len(trials.actions), len(trials.actions) + time + 1
    for earlier in range(time + 1):
        trials.actions.push(path[earlier].action)
    execute(engine, DECODE, engine.learned, run.episode.seed, forced=time + 1, reports=True)


@kernel
def _learn(engine: Engine, bandit: Bandit, trials: Trials, trial: Trial) -> None:
    run, trajectory, length = engine.run, engine.run.trajectory, trial.stop - trial.first
    trajectory.path.resize(max(len(trajectory.path), length))
    for time in range(length):
        trajectory.path[time].action = trials.actions[trial.first + time]
    _roll_in(engine, length)
    if run.time < length:
        raise TaskBug(NOT_REPEATED)
    problems, problem = run.policy.problems, trajectory.problems[length - 1]
    choices = problem.stop_choice - problem.first_choice
    surprise = trial.loss - bandit.usual_loss * trial.decisions
    for at in range(problem.first_choice, problem.stop_choice):
        drawn = problems.choices[at].action == trajectory.path[length - 1].action
        problems.choices[at].cost = choices * surprise if drawn else 0.0
    classifier = run.policy.classifier(trajectory.decisions[length - 1].learner)
    classifier.estimate(problems, problem)
    bandit.trials += 1
    bandit.mean_square += (surprise**2 - bandit.mean_square) / min(bandit.trials, _MEMORY)
    if bandit.mean_square > 0:
        descend_expected_cost(classifier, problems, problem, 1 / (choices * math.sqrt(bandit.mean_square)))
    bandit.usual_loss += surprise / trial.decisions / min(bandit.trials, _MEMORY)
    run.episode.visit.problems = 1
    run.policy.end_example(1)


@entry
def play(engine: Engine, bandit: Bandit, batch: Batch, trials: Trials, shows: bool, learns: bool) -> None:
    """Show a structure for each example, or learn from the losses of those shown; or, to simulate, do both."""
    for visit in batch:
        begin_visit(engine, batch, visit)
        trial = trials.trials[engine.run.episode.place]
        if shows and learns and not (visit.learn and visit.labelled):
            decode(engine)
        elif shows:
            _show(engine, bandit, trials, trial)
            trial.loss = visit.loss
            if learns and engine.run.losses == 0:
                raise TaskBug(NO_LOSS)
        if learns and trial.stop > trial.first:
            _learn(engine, bandit, trials, trial)
        end_visit(engine, visit)
