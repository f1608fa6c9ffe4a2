"""The arc-hybrid system, with the dynamic oracle of Goldberg and Nivre (2013).

With s the top of the stack, s′ the word beneath and b the front of the buffer:

    shift   push b
    left    b heads s; pop s
    right   s′ heads s; pop s

The root takes a dependent only once the buffer is empty, so it gets exactly one.
"""

from l2s_cli.native import inline, kernel
from l2s_cli.tasks.dep_parser.gold import GOLD_HEAD, children_in_buffer, head_is_stacked, headless_children_in_stack
from l2s_cli.tasks.dep_parser.state import BELOW, FRONT, LEFT, NO_ARC, RIGHT, ROOT, SHIFT, TOP, Table, has_buffer


@inline
def is_legal(state: Table, move: int) -> bool:
    if move == SHIFT:
        return has_buffer(state)
    if move == LEFT:
        return has_buffer(state) and state[TOP] != ROOT
    return move == RIGHT and (state[state[TOP], BELOW] != ROOT or not has_buffer(state))


@inline
def effect(state: Table, move: int) -> tuple[tuple[int, int], bool]:
    """The head and dependent that the move joins, and whether it then pushes rather than pops."""
    if move == SHIFT:
        return NO_ARC, True
    return (state[FRONT] if move == LEFT else state[state[TOP], BELOW], state[TOP]), False


@kernel
def cost(state: Table, gold: Table, move: int) -> int:
    """How many gold arcs the move puts out of reach."""
    top, front = state[TOP], state[FRONT]
    if move == SHIFT:
        buried = head_is_stacked(state, gold, front) and gold[front, GOLD_HEAD] != top
        return headless_children_in_stack(state, gold, front) + int(buried)
    head = gold[top, GOLD_HEAD]
    elsewhere = head > front or head == state[top, BELOW] if move == LEFT else head >= front
    return children_in_buffer(state, gold, top) + int(elsewhere)
