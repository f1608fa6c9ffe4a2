"""A tagging task as a chain: its actions are the states, and its rules say which may follow which."""

import numpy as np

from l2s_cli.errors import OptionError
from l2s_cli.inference.lattice import FORBIDDEN, Lattice
from l2s_cli.search.task import Task
from l2s_cli.tasks.sequence import Sequence
from l2s_cli.tasks.sequencespan import SequenceSpan
from l2s_cli.tasks.sequencespan.costs import ENDS, code_of
from l2s_cli.tasks.sequencespan.decoder import Rules

MOST_STATES = 2000


def chain_task(task: Task) -> Sequence | SequenceSpan:
    if type(task) is Sequence or type(task) is SequenceSpan:
        return task
    raise OptionError("--structured needs --search_task sequence or sequencespan")


def rules_of(task: Sequence | SequenceSpan) -> Rules:
    """Of a task that has started. A plain label is coded as a span of one token."""
    if isinstance(task.data, Rules):
        return task.data
    codes = [code_of(0, label, False) for label in range(task.labels.count + 1)]
    moves = [(code, ENDS, label, label) for label, code in enumerate(codes)]
    return Rules(moves=moves, gold_tags=[(code, True) for code in codes])


def blank_lattice(task: Sequence | SequenceSpan) -> Lattice:
    """With the edges that the task allows at 0, and all others forbidden."""
    (states,) = task.actions()
    if states > MOST_STATES:
        raise OptionError(f"--structured takes up to {MOST_STATES:,} states, not {states:,}; leave it out, to search")
    follows = np.ones((states + 1,) * 2, np.bool_) if task.follows is None else task.follows
    lattice = Lattice(states)
    allowed = np.vstack([follows[1:, 1:], follows[0, 1:], follows[1:, 0]])
    return lattice.set(edges=np.where(np.pad(allowed, ((0, 0), (0, lattice.width - states))), 0, FORBIDDEN))
