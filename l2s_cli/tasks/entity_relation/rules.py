"""What both ways of decoding share: the options, the loss, and the check of an example."""

from l2s_cli.native import Struct, kernel
from l2s_cli.search.sentence import Sentence, Token
from l2s_cli.tasks.entity_relation.layout import ENTITY, KIND, MISTAGGED
from l2s_cli.tasks.entity_relation.schema import Schema


class Rules(Struct):
    schema: Schema
    skip: int  # The action that puts a decision off.
    order: int
    constrained: bool
    entity_cost: float
    relation_cost: float
    none_cost: float
    skip_cost: float

    @kernel
    def cost(self, line: Token, action: int) -> float:
        if action == line.label or not line.labelled:
            return 0.0
        if line.label_at(KIND) == ENTITY:
            return self.entity_cost
        return self.none_cost if line.label == self.schema.none else self.relation_cost


@kernel
def check(lines: Sentence, rules: Rules) -> None:
    for line in lines:
        kind, is_type = line.label_at(KIND), False
        if kind == MISTAGGED:
            line.reject("tag the entities E_0, E_1… in order, and then each pair by two of those numbers, as R_0_1")
        for action in rules.schema.types:
            is_type |= action == line.label
        if 0 < line.label < rules.skip and is_type != (kind == ENTITY):
            line.reject("an entity has the label of a relation, or a pair that of an entity")
