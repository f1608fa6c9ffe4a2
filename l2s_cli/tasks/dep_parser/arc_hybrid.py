"""The arc-hybrid system, with the dynamic oracle of Goldberg and Nivre (2013).

With s the top of the stack, s′ the word beneath and b the front of the buffer:

    shift   push b
    left    b heads s; pop s
    right   s′ heads s; pop s

The root takes a dependent only once the buffer is empty, so it gets exactly one.
"""

from l2s_cli.sdk import inline, kernel
from l2s_cli.tasks.dep_parser.gold import Gold, children_in_buffer, head_is_stacked, headless_children_in_stack
from l2s_cli.tasks.dep_parser.state import LEFT, NO_ARC, RIGHT, ROOT, SHIFT, Parse, has_buffer


@inline
def is_legal(parse: Parse, move: int) -> bool:
    if move == SHIFT:
        return has_buffer(parse)
    if move == LEFT:
        return has_buffer(parse) and parse.at.top != ROOT
    return move == RIGHT and (parse.nodes[parse.at.top].below != ROOT or not has_buffer(parse))


@inline
def effect(parse: Parse, move: int) -> tuple[tuple[int, int], bool]:
    """The head and dependent that the move joins, and whether it then pushes rather than pops."""
    if move == SHIFT:
        return NO_ARC, True
    return (parse.at.front if move == LEFT else parse.nodes[parse.at.top].below, parse.at.top), False


@kernel
def cost(parse: Parse, gold: Gold, move: int) -> int:
    """How many gold arcs the move puts out of reach."""
    top, front = parse.at.top, parse.at.front
    if move == SHIFT:
        buried = head_is_stacked(parse, gold, front) and gold[front].head != top
        return headless_children_in_stack(parse, gold, front) + int(buried)
    head = gold[top].head
    elsewhere = head > front or head == parse.nodes[top].below if move == LEFT else head >= front
    return children_in_buffer(parse, gold, top) + int(elsewhere)
