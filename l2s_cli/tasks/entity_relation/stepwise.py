"""Decide one item at a time, each entity before its pairs, with exact costs."""

from typing import Any

from numpy.typing import NDArray

from l2s_cli.sdk import MISSING, Records, Search, Sentence, Struct, kernel
from l2s_cli.tasks.entity_relation.items import Item, Rules
from l2s_cli.tasks.entity_relation.schema import ENTITY, NOTHING, PAIR

ENTITIES_FIRST, MIXED, EASY_FIRST = range(3)
UNDECIDED = 0
_SWEEPS = 3  # Under EASY_FIRST; nothing may be put off in the last.


class Choice(Struct):
    action: int  # UNDECIDED at first.


@kernel
def _rank(items: Records[Item], index: int, rules: Rules) -> int:
    """Under MIXED, a pair follows the later of its entities."""
    item = items[index]
    return max(item.head, item.tail) if rules.order == MIXED and item.kind == PAIR else index


@kernel
def _in_order(search: Search, items: Records[Item], rules: Rules) -> NDArray[Any]:
    """The items in the order of their turns, by a counting sort."""
    order, places = search.scratch(len(items)), search.scratch(len(items) + 1)
    if search.first_run:
        for index in range(len(items)):
            places[_rank(items, index, rules) + 1] += 1
        for rank in range(len(items)):
            places[rank + 1] += places[rank]
        for index in range(len(items)):
            order[places[_rank(items, index, rules)]] = index
            places[_rank(items, index, rules)] += 1
    return order


@kernel
def _relations_lost(items: Records[Item], rules: Rules, chosen: Records[Choice], entity: int, action: int) -> int:
    """How many gold relations, still within reach, an entity's type would rule out."""
    lost = 0
    for pair in items:
        if pair.kind == PAIR and entity in (pair.head, pair.tail) and pair.label not in (rules.schema.none, MISSING):
            head = chosen[pair.head].action or items[pair.head].label
            tail = chosen[pair.tail].action or items[pair.tail].label
            if rules.schema.fits(pair.label, head, tail):
                head, tail = (action, tail) if entity == pair.head else (head, action)
                lost += not rules.schema.fits(pair.label, head, tail)
    return lost


@kernel
def _offer(search: Search, item: Item, index: int, rules: Rules, chosen: Records[Choice], allowed: NDArray[Any]) -> int:
    """List an item's actions, and give it the features of what is decided. Returns how many there are."""
    schema, count = rules.schema, 0
    if item.kind == ENTITY:
        for action in schema.types:
            allowed[count], count = action, count + 1
        search.feature("previous type", chosen[index - 1].action if index else -1)
        return count
    head, tail = chosen[item.head].action, chosen[item.tail].action
    search.feature("types", head, tail)
    search.feature("head type", head)
    search.feature("tail type", tail)
    search.feature("types and order", head, tail, max(min(item.tail - item.head, 3), -3))
    for action in schema.relations:
        if not rules.constrained or schema.fits(action, head, tail):
            allowed[count], count = action, count + 1
    return count


@kernel
def decide_stepwise(search: Search, tokens: Sentence, items: Records[Item], rules: Rules) -> None:
    order, chosen = _in_order(search, items, rules), search.records(Choice, len(items))
    allowed, costs = search.scratch(rules.skip), search.scratch(rules.skip, 0.0)
    turns = len(items) * (_SWEEPS if rules.order == EASY_FIRST else 1)
    for turn in search.steps(turns):
        index = order[turn % len(items)]
        item = items[index]
        waits = item.kind == PAIR and not (chosen[item.head].action and chosen[item.tail].action)
        if chosen[index].action or waits or item.kind == NOTHING:
            continue
        count = _offer(search, item, index, rules, chosen, allowed)
        has_costs = item.label != MISSING and search.needs_reference
        if has_costs:
            for at in range(count):
                costs[at] = rules.cost(item, allowed[at])
                if item.kind == ENTITY and rules.constrained:
                    costs[at] += rules.relation_cost * _relations_lost(items, rules, chosen, index, allowed[at])
        if turn < turns - len(items):
            allowed[count], costs[count], count = rules.skip, rules.skip_cost, count + 1
        known_costs = costs[:count] if has_costs else costs[:0]
        action = search.predict(tokens[index], item.label, allowed[:count], known_costs, learner=item.kind)
        search.loss(rules.skip_cost if action == rules.skip else rules.cost(item, action))
        chosen[index].action = UNDECIDED if action == rules.skip else action
    for choice in chosen:
        search.output(choice.action)
