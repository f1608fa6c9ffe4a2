"""What there is to decide in an example, and what a mistake costs.

An example has a token for each entity, and then one for each pair to be judged. A corpus describes each by
annotations, and VW text by a tag: E_0, E_1… for the entities, and such as R_0_1 for the pairs.
"""

from l2s_cli.sdk import MISSING, Records, Search, Sentence, Struct, Token, code_point, kernel
from l2s_cli.tasks.entity_relation.schema import ENTITY, NOTHING, PAIR, Schema

_MISTAGGED = -1
_E, _R, _UNDERSCORE, _ZERO = b"ER_0"
_MOST_DIGITS = 8


class Item(Struct):
    kind: int
    label: int
    head: int  # A pair's two entities, counted from 0.
    tail: int


class Rules(Struct):
    """The task's options, for both ways of decoding."""

    schema: Schema
    skip: int  # The action that puts a decision off.
    order: int
    constrained: bool
    entity_cost: float
    relation_cost: float
    none_cost: float
    skip_cost: float

    @kernel
    def cost(self, item: Item, action: int) -> float:
        if action == item.label or item.label == MISSING:
            return 0.0
        if item.kind == ENTITY:
            return self.entity_cost
        return self.none_cost if item.label == self.schema.none else self.relation_cost


@kernel
def _number_after_underscore(tag: str, at: int) -> tuple[int, int]:
    """The number, or -1, and where it ends."""
    number, end = 0, at + 1
    while end < min(len(tag), at + 1 + _MOST_DIGITS) and 0 <= code_point(tag, end) - _ZERO <= 9:
        number, end = 10 * number + code_point(tag, end) - _ZERO, end + 1
    return (number if end > at + 1 and code_point(tag, at) == _UNDERSCORE else -1), end


@kernel
def identify(token: Token, entities: int) -> tuple[int, int, int]:
    """A token's kind, and a pair's head and tail. `entities` is how many have come before it."""
    if token.annotation_count("kind"):
        return token.annotation("kind"), token.annotation("first"), token.annotation("second")
    tag = token.tag
    head, end = _number_after_underscore(tag, 1)
    if end == len(tag) and code_point(tag, 0) == _E and head == token.index == entities:
        return ENTITY, head, head + 1
    tail, end = _number_after_underscore(tag, end)
    if end == len(tag) and code_point(tag, 0) == _R and 0 <= min(head, tail) < max(head, tail) < entities:
        return PAIR, head, tail
    return _MISTAGGED, 0, 0


@kernel
def read_items(search: Search, tokens: Sentence, rules: Rules) -> Records[Item]:
    items, entities = search.scratch_records(Item, len(tokens)), 0
    if not search.first_run:
        return items
    for token in tokens:
        item, is_type = items[token.index], False
        item.kind, item.head, item.tail = identify(token, entities)
        item.label = token.label
        entities += item.kind == ENTITY
        if item.kind == _MISTAGGED:
            token.reject("tag the entities E_0, E_1… in order, and then each pair by two of those numbers, as R_0_1")
        for action in rules.schema.types:
            is_type |= action == token.label
        if item.kind != NOTHING and 0 < token.label < rules.skip and is_type != (item.kind == ENTITY):
            token.reject("an entity has the label of a relation, or a pair that of an entity")
    return items
