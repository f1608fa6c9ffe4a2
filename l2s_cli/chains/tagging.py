"""A tagging task as a chain: its actions are the states, and it says which may follow which."""

import numpy as np

from l2s_cli.errors import OptionError
from l2s_cli.inference.lattice import FORBIDDEN, Lattice
from l2s_cli.sdk.tagger import Tagger
from l2s_cli.search.task import Task

MOST_STATES = 2000


def chain_task(task: Task) -> Tagger:
    if not isinstance(task, Tagger):
        raise OptionError("--structured needs --search_task sequence, sequencespan or another Tagger")
    return task


def blank_lattice(task: Tagger) -> Lattice:
    """With the edges that the task allows at 0, and all others forbidden."""
    (states,) = task.actions()
    if states > MOST_STATES:
        raise OptionError(f"--structured takes up to {MOST_STATES:,} states, not {states:,}; leave it out, to search")
    follows = np.ones((states + 1,) * 2, np.bool_) if task.follows is None else task.follows
    lattice = Lattice(states)
    allowed = np.vstack([follows[1:, 1:], follows[0, 1:], follows[1:, 0]])
    return lattice.set(edges=np.where(np.pad(allowed, ((0, 0), (0, lattice.width - states))), 0, FORBIDDEN))
