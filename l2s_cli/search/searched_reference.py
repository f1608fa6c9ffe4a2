"""A reference for decisions that have none: the path of least true loss that a beam search finds.

A prefix is ranked by the loss of a cheap completion, which does what the completion of its parent did wherever
that is possible, and otherwise asks the learned policy. Decisions that do have a reference follow it. The winner
becomes the trajectory's `guide`, and the reference's action at each time is then the guide's.
"""

from l2s_cli.native import Struct, entry, indirect, inline, kernel
from l2s_cli.search.completions import Completions
from l2s_cli.search.engine import MOST_WORK, Engine, TooLong, execute, is_sampled
from l2s_cli.search.mixture import Mixture
from l2s_cli.search.on_demand import OnDemand
from l2s_cli.search.run import ROLL_IN, ROLL_OUT

_TOO_LONG = (
    f"searching for this example's reference would make more than {MOST_WORK:,} decisions, which is the limit; "
    "split it, give the task a reference, or give --search_subsample_time or fewer --search_completions"
)


class ReferenceSearch(Struct):
    width: int  # 0 for no search.
    subsample: float
    reference: Mixture
    kept: Completions  # Scratch: those of one round, and of the next.
    found: Completions
    finder: OnDemand

    def __init__(self, width: int, subsample: float, reference: Mixture) -> None:
        super().__init__(width=width, subsample=subsample, reference=reference, finder=OnDemand(_find_guide))
        self.set(kept=Completions(width=width), found=Completions(width=width))

    @inline
    def find_guide(self, engine: Engine) -> None:
        """After a roll-in, whose problems it discards, fill the trajectory's `guide`."""
        _find_guide_at(self.finder.code(), engine, self)


@kernel
def _complete(engine: Engine, search: ReferenceSearch, replayed: int, found: Completions) -> None:
    run = engine.run
    execute(engine, ROLL_OUT, search.reference, run.episode.key, replayed=replayed, wants_references=True)
    found.offer(run.trajectory.path, run.time, run.loss)


@kernel
def _branch(engine: Engine, search: ReferenceSearch, time: int, found: Completions) -> None:
    """Offer each path that parts from the guide at this time."""
    run, trajectory = engine.run, engine.run.trajectory
    run.forget_problems()
    trajectory.scores.size = 0
    execute(engine, ROLL_IN, engine.learned, run.episode.key, forced=len(trajectory.guide), wants_references=True)
    if time >= len(trajectory.decisions) or trajectory.decisions[time].knows_best:
        return
    if not trajectory.decisions[time].unlabelled:
        for at in range(trajectory.problems[time].first_choice, trajectory.problems[time].stop_choice):
            trajectory.path[time].action = run.policy.problems.choices[at].action
            if trajectory.path[time].action != trajectory.guide[time].action:
                _complete(engine, search, time + 1, found)


@entry
def _find_guide(engine: Engine, search: ReferenceSearch) -> None:
    trajectory, decisions = engine.run.trajectory, engine.run.time
    runs = 0.0
    for time in range(decisions):
        if is_sampled(engine, search.subsample, time, decisions):
            runs += trajectory.problems[time].stop_choice - trajectory.problems[time].first_choice
    if runs * decisions * search.width > MOST_WORK:
        raise TooLong(_TOO_LONG)
    kept, found = search.kept, search.found
    kept.clear()
    _complete(engine, search, 0, kept)
    time = 0
    while time < kept.longest():
        if is_sampled(engine, search.subsample, time, decisions):
            found.clear()
            for rank in range(len(kept.ranked)):
                kept.copy(rank, trajectory.guide)
                kept.copy(rank, trajectory.path)
                found.offer(trajectory.guide, len(trajectory.guide), kept.ranked[rank].loss)
                if time < len(trajectory.guide):
                    _branch(engine, search, time, found)
            kept, found = found, kept
        time += 1
    kept.copy(0, trajectory.guide)
    engine.run.forget_problems()


@indirect
def _find_guide_at(address: int, engine: Engine, search: ReferenceSearch) -> None:
    raise NotImplementedError
