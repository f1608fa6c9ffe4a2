"""Which labels are types of entities, which are relations, and what types each relation can join."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.block import MISSING, Block
from l2s_cli.features.hashing import key
from l2s_cli.features.numbering import Numbering
from l2s_cli.formats.labels import Labels
from l2s_cli.native import Struct, Vector, inline
from l2s_cli.tasks.entity_relation.layout import ENTITY, FIRST, KIND, PAIR, SECOND
from l2s_cli.tasks.entity_relation.passages import NO_RELATION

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
    known: Numbering

    def __init__(self, types: list[int], none: int, signatures: list[tuple[int, int, int]]) -> None:
        """A signature is a relation, a type of its head and a type of its tail."""
        relations = [none, *sorted({relation for relation, _, _ in signatures})]
        super().__init__(types=types, none=none, relations=relations, known=Numbering())
        for signature in signatures:
            self.known.add(key(*signature))

    @inline
    def actions(self, kind: int) -> Vector[int]:
        return self.types if kind == ENTITY else self.relations

    @inline
    def fits(self, relation: int, head: int, tail: int) -> bool:
        return relation == self.none or self.known.find(key(relation, head, tail)) > 0


def observed_schema(blocks: Iterable[Block], labels: Labels) -> dict[str, Any]:
    """The types and signatures that a corpus shows."""
    types, signatures = set[int](), set[tuple[int, ...]]()
    for block in blocks:
        actions, table = block.lines.array()["action"], block.costs.array()["action"].reshape(-1, 3)
        examples, pairs = block.examples.array(), table[:, KIND] == PAIR
        origin = np.repeat(examples["first"], examples["stop"] - examples["first"])[pairs]
        triples = np.stack([actions[pairs], *(actions[origin + table[pairs, side]] for side in (FIRST, SECOND))], 1)
        types.update(actions[table[:, KIND] == ENTITY].tolist())
        signatures.update(map(tuple, np.unique(triples, axis=0).tolist()))
    types.discard(MISSING)
    none = labels.add(NO_RELATION) if types else 0
    if both := types & {none, *(signature[0] for signature in signatures)}:
        raise DataError(f"'{labels.names()[min(both) - 1]}' names both a type of entity and a relation; rename one")
    kept = sorted(signature for signature in signatures if signature[0] != none and MISSING not in signature)
    return {"types": sorted(types), "none": none, "signatures": kept}
