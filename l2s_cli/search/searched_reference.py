"""A reference for decisions that have none: the path of least true loss that a beam search finds.

A prefix is ranked by the loss of a cheap completion, which does what the completion of its parent did wherever
that is possible, and otherwise asks the learned policy. Decisions that do have a reference follow it. The winner
becomes `run.guide`, and the reference policy then does at each time what the guide did.
"""

from l2s_cli.native import kernel
from l2s_cli.search.completions import Completions
from l2s_cli.search.engine import MOST_WORK, Engine, TooLong, execute, is_sampled
from l2s_cli.search.run import ROLL_IN, ROLL_OUT


@kernel
def _complete(engine: Engine, replayed: int, found: Completions) -> None:
    run = engine.run
    run.plan(ROLL_OUT, engine.reference, run.example_key)
    run.replayed, run.wants_references = replayed, True
    execute(engine)
    found.offer(run.path, run.time, run.loss)


@kernel
def _branch(engine: Engine, time: int, found: Completions) -> None:
    """Offer each path that parts from the guide at this time."""
    run = engine.run
    run.forget()
    run.plan(ROLL_IN, engine.learned, run.example_key)
    run.forced, run.wants_references, run.scores.size = len(run.guide), True, 0
    execute(engine)
    if time < len(run.decisions) and not (run.decisions[time].knows_best or run.decisions[time].unlabelled):
        for at in range(run.problems[time].first_choice, run.problems[time].stop_choice):
            run.path[time].action = run.policy.problems.choices[at].action
            if run.path[time].action != run.guide[time].action:
                _complete(engine, time + 1, found)


@kernel
def search_for_reference(engine: Engine) -> None:
    """After a roll-in, which it leaves no trace of, fill `run.guide`."""
    run, kept, found, decisions = engine.run, engine.completions, engine.next_completions, engine.run.time
    runs = 0.0
    for time in range(decisions):
        runs += is_sampled(engine, time, decisions) * (run.problems[time].stop_choice - run.problems[time].first_choice)
    if runs * decisions * kept.width > MOST_WORK:
        raise TooLong
    kept.clear()
    _complete(engine, 0, kept)
    time, going = 0, True
    while going:
        found.clear()
        going = False
        for rank in range(len(kept.ranked)):
            going |= time < kept.ranked[rank].stop - kept.ranked[rank].first
        if is_sampled(engine, time, decisions):
            for rank in range(len(kept.ranked)):
                kept.copy(rank, run.guide)
                kept.copy(rank, run.path)
                found.offer(run.guide, len(run.guide), kept.ranked[rank].loss)
                if time < len(run.guide):
                    _branch(engine, time, found)
            kept, found = found, kept
        time += 1
    kept.copy(0, run.guide)
    run.forget()
