"""Decide all lines at once: score each, and let an integer program find the best structure that the types allow.

Training takes subgradient steps on two hinge losses. Each line's own keeps its scores meaningful by themselves, so
that most examples break no constraint. For the structured one, the program is solved with each action's cost added to
its score, and every line on which that rival differs from the gold answer teaches the one against the other.
"""

import numpy as np

from l2s_cli.features.hashing import key, uniform
from l2s_cli.native import Struct, Vector, kernel
from l2s_cli.native.callback import Callback
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks.entity_relation.layout import FIRST, KIND, NOTHING, PAIR, SECOND
from l2s_cli.tasks.entity_relation.program import Solver
from l2s_cli.tasks.entity_relation.rules import Rules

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
def _pose(search: Search, lines: Sentence, rules: Rules, joint: Joint) -> None:
    joint.scores.size = joint.costs.size = joint.pairs.size = 0
    for line in lines:
        kind = line.label_at(KIND)
        actions = rules.schema.actions(kind)
        first = len(joint.costs)
        for action in actions:
            joint.costs.push(rules.cost(line, action))
        costs = joint.costs.array()[first : len(joint.costs) * line.labelled]
        search.predict(line, line.label, actions.array(), costs, learner=kind)
        for action in actions:
            joint.scores.push(search.score(action) + _TIE_BREAK * uniform(key(line.index, action)))
        if kind == PAIR:
            joint.pairs.push(line.label_at(FIRST))
            joint.pairs.push(line.label_at(SECOND))
    joint.entities = len(lines) - len(joint.pairs) // 2


@kernel
def _teach(search: Search, lines: Sentence, rules: Rules, joint: Joint) -> bool:
    """Whether the rival cost anything. If not, it is also the best structure without the costs."""
    joint.with_costs, erred = True, False
    joint.solve.call()
    for line in lines:
        kind = line.label_at(KIND)
        rival = rules.schema.actions(kind)[joint.places[line.index]]
        if rules.cost(line, rival) > 0:
            search.predict(line, line.label, (line.label, rival), (0.0, 1.0), offsets=(0.0, _CERTAIN), learner=kind)
            erred = True
    return erred


@kernel
def decide_jointly(search: Search, lines: Sentence, rules: Rules, joint: Joint) -> None:
    if lines[0].label_at(KIND) == NOTHING:
        search.output(0)
        return
    _pose(search, lines, rules, joint)
    if not search.learning or _teach(search, lines, rules, joint):
        joint.with_costs = False
        joint.solve.call()
    for line in lines:
        action = rules.schema.actions(line.label_at(KIND))[joint.places[line.index]]
        search.loss(rules.cost(line, action))
        search.output(action)
