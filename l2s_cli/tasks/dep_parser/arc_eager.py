"""The arc-eager system, with the dynamic oracle of Goldberg and Nivre (2012).

With s the top of the stack, s′ the word beneath and b the front of the buffer:

    shift   push b
    left    b heads s; pop s
    right   s heads b; push b
    reduce  pop s

Once the buffer is empty, reducing a word that has no head attaches it to s′. That is the root's one arc, and it
makes a tree of any leftovers. The oracle counts a leftover's arc as lost.
"""

from l2s_cli.sdk import inline, kernel
from l2s_cli.tasks.dep_parser.gold import Gold, children_in_buffer, head_is_stacked, headless_children_in_stack
from l2s_cli.tasks.dep_parser.state import LEFT, NO_ARC, REDUCE, RIGHT, ROOT, SHIFT, Parse, has_buffer


@inline
def is_legal(parse: Parse, move: int) -> bool:
    if not has_buffer(parse):
        return move == REDUCE
    if move == SHIFT or parse.at.top == ROOT:
        return move == SHIFT
    return move == RIGHT or move == (REDUCE if parse.nodes[parse.at.top].rel else LEFT)


@inline
def effect(parse: Parse, move: int) -> tuple[tuple[int, int], bool]:
    """The head and dependent that the move joins, and whether it then pushes rather than pops."""
    top, front = parse.at.top, parse.at.front
    if move == LEFT:
        return (front, top), False
    if move == RIGHT:
        return (top, front), True
    if move == REDUCE and not parse.nodes[top].rel:
        return (parse.nodes[top].below, top), False
    return NO_ARC, move == SHIFT


@kernel
def cost(parse: Parse, gold: Gold, move: int) -> int:
    """How many gold arcs the move puts out of reach."""
    top, front = parse.at.top, parse.at.front
    if move == REDUCE:
        return children_in_buffer(parse, gold, top)
    if move == LEFT:
        head = gold[top].head
        return children_in_buffer(parse, gold, top) + int(head > front or head == parse.nodes[top].below == ROOT)
    head, stacked = gold[front].head, head_is_stacked(parse, gold, front)
    elsewhere = stacked and top != ROOT if move == SHIFT else head > front or (stacked and head != top)
    return headless_children_in_stack(parse, gold, front) + int(elsewhere)
