"""A partial parse: a stack, a buffer and the arcs so far. The engine checkpoints it.

Words are numbered from 1, and each has a node. Node 0 is the root, at the bottom of the stack; a link that leads
nowhere also holds 0. Node n + 1 is the front of an empty buffer.
"""

from typing import NamedTuple

from l2s_cli.sdk import Int32, Records, Search, Struct, inline, kernel

ROOT = 0
NO_ARC = (ROOT, ROOT)
MOVES = SHIFT, LEFT, RIGHT, REDUCE = 1, 2, 3, 4


class Node(Struct):
    """A word's place in the parse. Templates read these fields by name."""

    stacked: bool
    below: Int32  # The word beneath it on the stack.
    head: Int32
    rel: Int32  # Its relation; 0 until it has a head.
    left: Int32  # Its outermost dependent on each side.
    right: Int32
    inner: Int32  # Its next sibling on the way to their head.
    left_rels: Int32  # The relations of its dependents on each side, as a set of bits.
    right_rels: Int32
    reach: Int32  # The first word of its subtree, if it has a dependent on the left.


class Position(Struct):
    top: Int32  # Of the stack.
    front: Int32  # Of the buffer.


class Parse(NamedTuple):
    size: int  # In words.
    at: Position
    nodes: Records[Node]


@inline
def start(search: Search, size: int) -> Parse:
    parse = Parse(size, search.state(Position), search.records(Node, size + 2))
    parse.nodes[ROOT].stacked, parse.at.front = True, 1
    return parse


@inline
def has_buffer(parse: Parse) -> bool:
    return parse.at.front <= parse.size


@inline
def push(parse: Parse) -> None:
    at, node = parse.at, parse.nodes[parse.at.front]
    node.stacked, node.below = True, at.top
    at.top, at.front = at.front, at.front + 1


@inline
def pop(parse: Parse) -> None:
    node = parse.nodes[parse.at.top]
    node.stacked, parse.at.top = False, node.below


@kernel
def attach(parse: Parse, head: int, word: int, relation: int) -> None:
    """Add an arc. Each side of a head gains its dependents from the nearest outwards."""
    child, parent, bit = parse.nodes[word], parse.nodes[head], 1 << relation % 31
    child.head, child.rel = head, relation
    if word < head:
        child.inner, parent.left = parent.left, word
        parent.left_rels |= bit
        parent.reach = child.reach if child.reach else word
    elif head != ROOT:
        child.inner, parent.right = parent.right, word
        parent.right_rels |= bit
