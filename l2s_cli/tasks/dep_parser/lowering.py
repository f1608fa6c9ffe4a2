"""Crossing arcs. The moves build a projective tree; afterwards a word may move down to a descendant of its head."""

from l2s_cli.sdk import inline
from l2s_cli.tasks.dep_parser.state import ROOT, Parse

_DEEPEST = 4
_FARTHEST = 50


@inline
def nearby(parse: Parse, word: int) -> range:
    return range(max(word - _FARTHEST, 1), min(word + _FARTHEST, parse.size) + 1)


@inline
def can_lower(parse: Parse, word: int, to: int) -> bool:
    """Whether `to` lies a little below the word's head, and not below the word: then a tree stays a tree."""
    if to <= ROOT or abs(to - word) > _FARTHEST:
        return False
    for _ in range(_DEEPEST):
        if to in (word, ROOT):
            return False
        to = parse.nodes[to].head
        if to == parse.nodes[word].head:
            return True
    return False
