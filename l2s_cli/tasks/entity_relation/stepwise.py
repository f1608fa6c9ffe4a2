"""Decide one line at a time, each entity before its pairs, with exact costs."""

from typing import Any

from numpy.typing import NDArray

from l2s_cli.native import kernel
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence, Token
from l2s_cli.tasks.entity_relation.layout import ENTITY, FIRST, KIND, NOTHING, PAIR, SECOND
from l2s_cli.tasks.entity_relation.rules import Rules

ENTITIES_FIRST, MIXED, EASY_FIRST = range(3)
UNDECIDED = 0
_SWEEPS = 3  # Under EASY_FIRST; nothing may be put off in the last.


@kernel
def _arrange(search: Search, lines: Sentence, rules: Rules) -> NDArray[Any]:
    """The lines in the order of their turns. Under MIXED, a pair follows the later of its entities."""
    order, places = search.scratch(len(lines)), search.scratch(len(lines) + 1)
    if search.first_run:
        for line in lines:
            places[_rank(line, rules) + 1] += 1
        for rank in range(len(lines)):
            places[rank + 1] += places[rank]
        for line in lines:
            order[places[_rank(line, rules)]] = line.index
            places[_rank(line, rules)] += 1
    return order


@kernel
def _rank(line: Token, rules: Rules) -> int:
    if rules.order == MIXED and line.label_at(KIND) == PAIR:
        return max(line.label_at(FIRST), line.label_at(SECOND))
    return line.index


@kernel
def _relations_lost(lines: Sentence, rules: Rules, chosen: NDArray[Any], entity: int, action: int) -> int:
    """How many gold relations, still within reach, an entity's type would rule out."""
    lost = 0
    for pair in lines:
        if pair.label != rules.schema.none and pair.labelled and pair.label_at(KIND) == PAIR:
            first, second = pair.label_at(FIRST), pair.label_at(SECOND)
            head, tail = chosen[first] or lines[first].label, chosen[second] or lines[second].label
            if entity in (first, second) and rules.schema.fits(pair.label, head, tail):
                lost += not rules.schema.fits(
                    pair.label, action if entity == first else head, action if entity == second else tail
                )
    return lost


@kernel
def _offer(search: Search, line: Token, rules: Rules, chosen: NDArray[Any], allowed: NDArray[Any]) -> int:
    """List a line's actions, and give it the features of what is decided. Returns how many there are."""
    schema, count = rules.schema, 0
    if line.label_at(KIND) == ENTITY:
        for action in schema.types:
            allowed[count], count = action, count + 1
        search.feature("previous type", chosen[line.index - 1] if line.index else -1)
        return count
    head, tail = chosen[line.label_at(FIRST)], chosen[line.label_at(SECOND)]
    search.feature("types", head, tail)
    search.feature("head type", head)
    search.feature("tail type", tail)
    search.feature("types and order", head, tail, max(min(line.label_at(SECOND) - line.label_at(FIRST), 3), -3))
    for action in schema.relations:
        if not rules.constrained or schema.fits(action, head, tail):
            allowed[count], count = action, count + 1
    return count


@kernel
def decide_stepwise(search: Search, lines: Sentence, rules: Rules) -> None:
    order, chosen = _arrange(search, lines, rules), search.array(len(lines), UNDECIDED)
    allowed, costs = search.scratch(rules.skip), search.scratch(rules.skip, 0.0)
    turns = len(lines) * (_SWEEPS if rules.order == EASY_FIRST else 1)
    for turn in search.steps(turns):
        line = lines[order[turn % len(lines)]]
        kind = line.label_at(KIND)
        waits = kind == PAIR and not (chosen[line.label_at(FIRST)] and chosen[line.label_at(SECOND)])
        if chosen[line.index] or waits or kind == NOTHING:
            continue
        count = _offer(search, line, rules, chosen, allowed)
        costed = line.labelled and search.needs_reference
        for at in range(count if costed else 0):
            costs[at] = rules.cost(line, allowed[at])
            if kind == ENTITY and rules.constrained:
                costs[at] += rules.relation_cost * _relations_lost(lines, rules, chosen, line.index, allowed[at])
        if turn < turns - len(lines):
            allowed[count], costs[count], count = rules.skip, rules.skip_cost, count + 1
        action = search.predict(line, line.label, allowed[:count], costs[: count if costed else 0], learner=kind)
        search.loss(rules.skip_cost if action == rules.skip else rules.cost(line, action))
        chosen[line.index] = UNDECIDED if action == rules.skip else action
    for action in chosen:
        search.output(action)
