"""Cues to a phrase's form, from everything about it but that form."""

from typing import Any

from numpy.typing import NDArray

from l2s_cli.features.hashing import key
from l2s_cli.formats.conllu import DEPREL
from l2s_cli.native import inline, kernel
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks.grammar import phrases
from l2s_cli.tasks.grammar.phrases import ABSENT, ARTICLE, CASE, ENDING, HEAD, KEY, START, TAG, VERB

CUES = 38
_MEMORY = 40  # Words, in which to look for an earlier use of the noun.


@inline
def _trait(traits: NDArray[Any], at: int, trait: int) -> int:
    return int(traits[at, trait]) if 0 <= at < len(traits) else 0


@inline
def _dependent(traits: NDArray[Any], at: int, kind: int) -> int:
    return _trait(traits, traits[at, kind], KEY)


@kernel
def _neighbour(traits: NDArray[Any], at: int, direction: int) -> int:
    """The next word that is not an article, since articles may be what is wrong."""
    at += direction
    return at + direction if _trait(traits, at, ARTICLE) else at


@kernel
def _shape(traits: NDArray[Any], at: int) -> int:
    shape = int(traits[at, TAG])
    for kind in (phrases.ADJECTIVE, phrases.NUMERAL, phrases.COMPOUND, phrases.DETERMINER):
        shape = key(shape, traits[at, kind] == ABSENT)
    return shape


@kernel
def _inside(traits: NDArray[Any], at: int) -> tuple[int, ...]:
    noun, tag, start = traits[at, KEY], traits[at, TAG], traits[at, START]
    is_repeated = False
    for earlier in range(max(start - _MEMORY, 0), start):
        is_repeated |= traits[earlier, KEY] == noun
    return (
        _shape(traits, at),
        noun,
        key(noun, _shape(traits, at)),
        key(traits[at, ENDING], tag),
        _dependent(traits, at, phrases.DETERMINER),
        _dependent(traits, at, phrases.NUMERAL),
        _dependent(traits, at, phrases.ADJECTIVE),
        _trait(traits, traits[at, phrases.ADJECTIVE], ENDING),
        key(_dependent(traits, at, phrases.COMPOUND), tag),
        key(traits[start, KEY], start == at),
        key(traits[start, KEY], noun),
        key(is_repeated, tag),
    )


@kernel
def _around(traits: NDArray[Any], at: int) -> tuple[int, ...]:
    noun, tag, start = traits[at, KEY], traits[at, TAG], traits[at, START]
    left, right = _neighbour(traits, start, -1), _neighbour(traits, at, 1)
    before, after = _trait(traits, left, KEY), _trait(traits, right, KEY)
    return (
        key(before, tag),
        key(before, traits[start, KEY]),
        key(before, noun),
        key(before, _trait(traits, _neighbour(traits, left, -1), KEY)),
        key(_trait(traits, left, TAG), traits[start, TAG]),
        key(_trait(traits, left, TAG), _trait(traits, right, TAG), _shape(traits, at)),
        key(after, tag),
        key(after, noun),
        key(after, _trait(traits, _neighbour(traits, right, 1), KEY)),
        key(before, after),
        key(before, noun, after),
        key(left < 0, right >= len(traits), traits[at, HEAD] == ABSENT, tag),
    )


@kernel
def _agreement(traits: NDArray[Any], head: int) -> int:
    """What a clause's verb shows of its subject's number."""
    if head == ABSENT:
        return 0
    return _dependent(traits, head, VERB) or key(traits[head, TAG], traits[head, phrases.VERB_ENDING])


@kernel
def _in_tree(sentence: Sentence, traits: NDArray[Any], at: int, decided: NDArray[Any]) -> tuple[int, ...]:
    noun, tag, head, tail = traits[at, KEY], traits[at, TAG], traits[at, HEAD], traits[at, phrases.AFTER]
    relation, governor, case = sentence[at].column_key(DEPREL), _trait(traits, head, KEY), _dependent(traits, at, CASE)
    tail_kind = 0 if tail == ABSENT else key(sentence[tail].column_key(DEPREL), _dependent(traits, tail, CASE))
    return (
        key(relation, tag),
        key(relation, _shape(traits, at)),
        key(relation, governor),
        key(relation, _agreement(traits, head)),
        key(relation, _trait(traits, _neighbour(traits, at, 1), TAG)),
        key(relation, tag, decided[head] if 0 <= head < at else ABSENT),
        key(governor, case),
        key(governor, noun),
        key(case, tag),
        key(case, noun),
        key(tail_kind, tag),
        key(tail_kind, _trait(traits, tail, TAG), traits[at, phrases.ADJECTIVE] == ABSENT),
        key(_dependent(traits, at, VERB), tag),
        key(_dependent(traits, at, VERB), _dependent(traits, at, phrases.SUBJECT)),
    )


@kernel
def describe(sentence: Sentence, traits: NDArray[Any], at: int, decided: NDArray[Any], cues: NDArray[Any]) -> None:
    """Fill `cues` for the phrase headed at a word. `decided` has the forms chosen so far, by head."""
    for kind, cue in enumerate(_inside(traits, at) + _around(traits, at) + _in_tree(sentence, traits, at, decided)):
        cues[kind] = key(kind, cue)
