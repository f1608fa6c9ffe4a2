"""A partial parse: a stack, a buffer and the arcs so far, in one table that the engine can copy.

Words are numbered from 1, and each has a row. Row 0 is the root, at the bottom of the stack; a link that leads
nowhere also holds 0. Row n + 1 is the front of an empty buffer. The last row holds `TOP` and `FRONT`.
"""

from typing import Any

from numpy.typing import NDArray

from l2s_cli.native import inline, kernel

Table = NDArray[Any]

ROOT = 0
NO_ARC = (ROOT, ROOT)
MOVES = SHIFT, LEFT, RIGHT, REDUCE = 1, 2, 3, 4

STACKED = 0
BELOW = 1  # The word beneath it on the stack.
HEAD = 2
RELATION = 3  # 0 until the word has a head.
LEFTMOST, RIGHTMOST = 4, 5  # Its outermost dependents.
INNER = 6  # Its next sibling on the way to their head.
LEFT_RELATIONS, RIGHT_RELATIONS = 7, 8  # The relations of its dependents on each side, as a set of bits.
REACH = 9  # The first word of its subtree, if it has a dependent on the left.
COLUMNS = 10

TOP, FRONT = (-1, 0), (-1, 1)
EXTRA_ROWS = 3


@inline
def start(state: Table) -> None:
    """Make a table of zeros the first state."""
    state[ROOT, STACKED], state[FRONT] = 1, 1


@inline
def has_buffer(state: Table) -> bool:
    return bool(state[FRONT] <= len(state) - EXTRA_ROWS)


@inline
def push(state: Table) -> None:
    front = state[FRONT]
    state[front, STACKED], state[front, BELOW] = 1, state[TOP]
    state[TOP], state[FRONT] = front, front + 1


@inline
def pop(state: Table) -> None:
    state[state[TOP], STACKED] = 0
    state[TOP] = state[state[TOP], BELOW]


@kernel
def attach(state: Table, head: int, word: int, relation: int) -> None:
    """Add an arc. Each side of a head gains its dependents from the nearest outwards."""
    state[word, HEAD], state[word, RELATION] = head, relation
    if head != ROOT:
        side = int(word > head)
        state[word, INNER], state[head, LEFTMOST + side] = state[head, LEFTMOST + side], word
        state[head, LEFT_RELATIONS + side] |= 1 << relation % 31
        if word < head:
            state[head, REACH] = state[word, REACH] if state[word, REACH] else word
