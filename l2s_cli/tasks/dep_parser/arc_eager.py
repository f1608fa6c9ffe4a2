"""The arc-eager system, with the dynamic oracle of Goldberg and Nivre (2012).

With s the top of the stack, s′ the word beneath and b the front of the buffer:

    shift   push b
    left    b heads s; pop s
    right   s heads b; push b
    reduce  pop s

Once the buffer is empty, reducing a word that has no head attaches it to s′. That is the root's one arc, and it
makes a tree of any leftovers. The oracle counts a leftover's arc as lost.
"""

from l2s_cli.native import inline, kernel
from l2s_cli.tasks.dep_parser.gold import GOLD_HEAD, children_in_buffer, head_is_stacked, headless_children_in_stack
from l2s_cli.tasks.dep_parser.state import (
    BELOW,
    FRONT,
    LEFT,
    NO_ARC,
    REDUCE,
    RELATION,
    RIGHT,
    ROOT,
    SHIFT,
    TOP,
    Table,
    has_buffer,
)


@inline
def is_legal(state: Table, move: int) -> bool:
    if not has_buffer(state):
        return move == REDUCE
    if move == SHIFT or state[TOP] == ROOT:
        return move == SHIFT
    return move == RIGHT or move == (REDUCE if state[state[TOP], RELATION] else LEFT)


@inline
def effect(state: Table, move: int) -> tuple[tuple[int, int], bool]:
    """The head and dependent that the move joins, and whether it then pushes rather than pops."""
    top, front = state[TOP], state[FRONT]
    if move == LEFT:
        return (front, top), False
    if move == RIGHT:
        return (top, front), True
    if move == REDUCE and not state[top, RELATION]:
        return (state[top, BELOW], top), False
    return NO_ARC, move == SHIFT


@kernel
def cost(state: Table, gold: Table, move: int) -> int:
    """How many gold arcs the move puts out of reach."""
    top, front = state[TOP], state[FRONT]
    if move == REDUCE:
        return children_in_buffer(state, gold, top)
    if move == LEFT:
        head = gold[top, GOLD_HEAD]
        return children_in_buffer(state, gold, top) + int(head > front or head == state[top, BELOW] == ROOT)
    head, stacked = gold[front, GOLD_HEAD], head_is_stacked(state, gold, front)
    elsewhere = stacked and top != ROOT if move == SHIFT else head > front or (stacked and head != top)
    return headless_children_in_stack(state, gold, front) + int(elsewhere)
