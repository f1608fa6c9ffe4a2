"""Cues to a phrase's form, from everything about it but that form."""

from typing import Any

from numpy.typing import NDArray

from l2s_cli.sdk import inline, kernel, key
from l2s_cli.tasks.grammar.phrases import ABSENT, Word, Words, word_at

CUES = 38
_MEMORY = 40  # Words, in which to look for an earlier use of the noun.


@inline
def _key_at(words: Words, place: int) -> int:
    return word_at(words, place).key


@kernel
def _neighbour(words: Words, at: int, direction: int) -> int:
    """The next word that is not an article, since articles may be what is wrong."""
    at += direction
    return at + direction if word_at(words, at).article else at


@kernel
def _shape(noun: Word) -> int:
    shape = noun.tag
    for dependent in (noun.adjective, noun.numeral, noun.compound, noun.determiner):
        shape = key(shape, dependent == ABSENT)
    return shape


@kernel
def _inside(words: Words, at: int) -> tuple[int, ...]:
    noun, is_repeated = words[at], False
    for earlier in range(max(noun.start - _MEMORY, 0), noun.start):
        is_repeated |= words[earlier].key == noun.key
    return (
        _shape(noun),
        noun.key,
        key(noun.key, _shape(noun)),
        key(noun.ending, noun.tag),
        _key_at(words, noun.determiner),
        _key_at(words, noun.numeral),
        _key_at(words, noun.adjective),
        word_at(words, noun.adjective).ending,
        key(_key_at(words, noun.compound), noun.tag),
        key(words[noun.start].key, noun.start == at),
        key(words[noun.start].key, noun.key),
        key(is_repeated, noun.tag),
    )


@kernel
def _around(words: Words, at: int) -> tuple[int, ...]:
    noun = words[at]
    left, right = _neighbour(words, noun.start, -1), _neighbour(words, at, 1)
    first, before, after = words[noun.start], word_at(words, left), word_at(words, right)
    return (
        key(before.key, noun.tag),
        key(before.key, first.key),
        key(before.key, noun.key),
        key(before.key, _key_at(words, _neighbour(words, left, -1))),
        key(before.tag, first.tag),
        key(before.tag, after.tag, _shape(noun)),
        key(after.key, noun.tag),
        key(after.key, noun.key),
        key(after.key, _key_at(words, _neighbour(words, right, 1))),
        key(before.key, after.key),
        key(before.key, noun.key, after.key),
        key(left < 0, right >= len(words) - 1, noun.head == ABSENT, noun.tag),
    )


@kernel
def _agreement(words: Words, head: int) -> int:
    """What a clause's verb shows of its subject's number."""
    if head == ABSENT:
        return 0
    return _key_at(words, words[head].verb) or key(words[head].tag, words[head].verb_ending)


@kernel
def _in_tree(words: Words, at: int, decided: NDArray[Any]) -> tuple[int, ...]:
    noun = words[at]
    governor, case, verb = _key_at(words, noun.head), _key_at(words, noun.case), _key_at(words, noun.verb)
    tail = word_at(words, noun.after)
    tail_kind = 0 if noun.after == ABSENT else key(tail.relation, _key_at(words, tail.case))
    return (
        key(noun.relation, noun.tag),
        key(noun.relation, _shape(noun)),
        key(noun.relation, governor),
        key(noun.relation, _agreement(words, noun.head)),
        key(noun.relation, word_at(words, _neighbour(words, at, 1)).tag),
        key(noun.relation, noun.tag, decided[noun.head] if 0 <= noun.head < at else ABSENT),
        key(governor, case),
        key(governor, noun.key),
        key(case, noun.tag),
        key(case, noun.key),
        key(tail_kind, noun.tag),
        key(tail_kind, tail.tag, noun.adjective == ABSENT),
        key(verb, noun.tag),
        key(verb, _key_at(words, noun.subject)),
    )


@kernel
def describe(words: Words, at: int, decided: NDArray[Any], cues: NDArray[Any]) -> None:
    """Fill `cues` for the phrase headed at a word. `decided` has the forms chosen so far, by head."""
    for kind, cue in enumerate(_inside(words, at) + _around(words, at) + _in_tree(words, at, decided)):
        cues[kind] = key(kind, cue)
