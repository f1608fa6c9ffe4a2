"""Crossing arcs. The moves build a projective tree; afterwards a word may move down to a descendant of its head."""

from l2s_cli.native import inline
from l2s_cli.tasks.dep_parser.state import EXTRA_ROWS, HEAD, ROOT, Table

_DEEPEST = 4
_FARTHEST = 50


@inline
def nearby(state: Table, word: int) -> range:
    return range(max(word - _FARTHEST, 1), min(word + _FARTHEST, len(state) - EXTRA_ROWS) + 1)


@inline
def can_lower(state: Table, word: int, to: int) -> bool:
    """Whether `to` lies a little below the word's head, and not below the word: then a tree stays a tree."""
    if to <= ROOT or abs(to - word) > _FARTHEST:
        return False
    for _ in range(_DEEPEST):
        if to in (word, ROOT):
            return False
        to = state[to, HEAD]
        if to == state[word, HEAD]:
            return True
    return False
