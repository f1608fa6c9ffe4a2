"""Decide all items at once: score each, and let an integer program find the best structure that the types allow.

Training takes subgradient steps on two hinge losses. Each item's own keeps its scores meaningful by themselves, so
that most examples break no constraint. For the structured one, the program is solved with each action's cost added to
its score, and every item on which that rival differs from the gold answer teaches the one against the other.
"""

import numpy as np

from l2s_cli.sdk import MISSING, Callback, Records, Search, Sentence, Struct, Vector, kernel, key, uniform
from l2s_cli.tasks.entity_relation.items import Item, Rules
from l2s_cli.tasks.entity_relation.program import Solver
from l2s_cli.tasks.entity_relation.schema import NOTHING, PAIR

_TIE_BREAK = 1e-4  # With one optimum, it cannot matter who finds it. This is well above the solver's tolerances.
_CERTAIN = 1e4  # An offset that puts the rival ahead, whatever the scores.


class Joint(Struct):
    """What passes between the decoder and the solver, which is in Python."""

    scores: Vector[float]
    costs: Vector[float]
    pairs: Vector[int]
    entities: int
    with_costs: bool
    places: Vector[int]
    solve: Callback

    def __init__(self, solver: Solver) -> None:
        def solve() -> None:
            scores = self.scores.array() + self.with_costs * self.costs.array()
            types, relations = np.split(scores, [self.entities * solver.types])
            rows = types.reshape(-1, solver.types), relations.reshape(-1, len(solver.signatures))
            self.places.assign(solver.solve(*rows, self.pairs.array().reshape(-1, 2)))

        super().__init__(solve=Callback(solve))


@kernel
def _score_all(search: Search, tokens: Sentence, items: Records[Item], rules: Rules, joint: Joint) -> None:
    joint.scores.size = joint.costs.size = joint.pairs.size = 0
    for token in tokens:
        item, first = items[token.index], len(joint.costs)
        actions = rules.schema.actions(item.kind)
        for action in actions:
            joint.costs.push(rules.cost(item, action))
        stop = first if item.label == MISSING else len(joint.costs)
        search.predict(token, item.label, actions.array(), joint.costs.array()[first:stop], learner=item.kind)
        for action in actions:
            joint.scores.push(search.score(action) + _TIE_BREAK * uniform(key(token.index, action)))
        if item.kind == PAIR:
            joint.pairs.push(item.head)
            joint.pairs.push(item.tail)
    joint.entities = len(tokens) - len(joint.pairs) // 2


@kernel
def _learn_from_rival(search: Search, tokens: Sentence, items: Records[Item], rules: Rules, joint: Joint) -> bool:
    """Returns whether the rival cost anything. If not, it is also the best structure without the costs."""
    joint.with_costs, erred = True, False
    joint.solve.call()
    for token in tokens:
        item = items[token.index]
        rival = rules.schema.actions(item.kind)[joint.places[token.index]]
        if rules.cost(item, rival) > 0:
            search.predict(
                token, item.label, (item.label, rival), (0.0, 1.0), offsets=(0.0, _CERTAIN), learner=item.kind
            )
            erred = True
    return erred


@kernel
def decide_jointly(search: Search, tokens: Sentence, items: Records[Item], rules: Rules, joint: Joint) -> None:
    if items[0].kind == NOTHING:
        search.output(0)
        return
    _score_all(search, tokens, items, rules, joint)
    if not search.learning or _learn_from_rival(search, tokens, items, rules, joint):
        joint.with_costs = False
        joint.solve.call()
    for index in range(len(items)):
        action = rules.schema.actions(items[index].kind)[joint.places[index]]
        search.loss(rules.cost(items[index], action))
        search.output(action)
