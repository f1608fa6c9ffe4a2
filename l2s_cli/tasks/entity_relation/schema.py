"""Which labels are types of entities, which are relations, and what types each relation can join."""

import math
from collections.abc import Iterable
from typing import Any

from l2s_cli.sdk import MISSING, DataError, HashMap, Labels, Sentence, Struct, Vector, inline, key
from l2s_cli.tasks.entity_relation.passages import NO_RELATION, ordered_pairs

ENTITY, PAIR = range(2)  # The kinds of token, each of which has a learner.
NOTHING = 2  # The only token of a sentence without entities.

_OTHER, _PERSON, _ORGANISATION, _PLACE, _LIVE_IN, _BASED_IN, _LOCATED_IN, _WORK_FOR, _KILL, _NONE = range(1, 11)
VW_LABELS = _NONE
VW_SCHEMA: dict[str, Any] = {
    "types": [_OTHER, _PERSON, _ORGANISATION, _PLACE],
    "none": _NONE,
    "signatures": [
        (_LIVE_IN, _PERSON, _PLACE),
        (_BASED_IN, _ORGANISATION, _PLACE),
        (_LOCATED_IN, _PLACE, _PLACE),
        (_WORK_FOR, _PERSON, _ORGANISATION),
        (_KILL, _PERSON, _PERSON),
    ],
}


class Schema(Struct):
    types: Vector[int]
    relations: Vector[int]  # `none` comes first, so that it wins a tie.
    none: int
    known: HashMap

    def __init__(self, types: list[int], none: int, signatures: list[tuple[int, int, int]]) -> None:
        """A signature is a relation, a type of its head and a type of its tail."""
        relations = [none, *sorted({relation for relation, _, _ in signatures})]
        super().__init__(types=types, none=none, relations=relations, known=HashMap())
        for signature in signatures:
            self.known.add(key(*signature))

    @inline
    def actions(self, kind: int) -> Vector[int]:
        return self.types if kind == ENTITY else self.relations

    @inline
    def fits(self, relation: int, head: int, tail: int) -> bool:
        return relation == self.none or self.known.find(key(relation, head, tail)) > 0


def observed_schema(sentences: Iterable[Sentence], labels: Labels) -> dict[str, Any]:
    """The types and signatures that a corpus shows."""
    types, signatures = set[int](), set[tuple[int, int, int]]()
    for sentence in sentences:
        gold = [token.label for token in sentence]
        entities = math.isqrt(len(gold))  # Each makes a pair with every other.
        types.update(gold[:entities])
        for (head, tail), relation in zip(ordered_pairs(entities), gold[entities:]):
            signatures.add((relation, gold[head], gold[tail]))
    types.discard(MISSING)
    none = labels.add(NO_RELATION) if types else 0
    if both := types & {none, *(signature[0] for signature in signatures)}:
        raise DataError(f"'{labels.names()[min(both) - 1]}' names both a type of entity and a relation; rename one")
    kept = sorted(signature for signature in signatures if signature[0] != none and MISSING not in signature)
    return {"types": sorted(types), "none": none, "signatures": kept}
