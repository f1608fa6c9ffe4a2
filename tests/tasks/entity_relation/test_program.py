import itertools

import numpy as np
import pytest

from l2s_cli.tasks.entity_relation.program import Solver
from l2s_cli.tasks.entity_relation.schema import Schema


@pytest.mark.parametrize("seed", range(4))
def test_the_best_structure_under_any_signatures_is_that_of_brute_force(seed):
    draw, types, none = np.random.default_rng(seed), [1, 2, 3], 6
    signatures = [(relation, *pair) for relation in (4, 5) for pair in draw.integers(1, 4, (2, 2)).tolist()]
    signatures = sorted(set(signatures))
    solver, relations = Solver(Schema(types, none, signatures), 0), [none, 4, 5]
    pairs = np.array(list(itertools.permutations(range(3), 2)))

    def best_given(places, type_scores, relation_scores):
        chosen = []
        for (head, tail), scores in zip(pairs, relation_scores):
            fits = [one == none or (one, types[places[head]], types[places[tail]]) in signatures for one in relations]
            chosen.append(np.where(fits, scores, -np.inf).argmax())
        return type_scores[range(3), places].sum() + relation_scores[range(6), chosen].sum(), [*places, *chosen]

    for _ in range(40):
        scores = draw.normal(size=(3, 3)), draw.normal([1.5, 0, 0], size=(6, 3))
        _, expected = max(best_given(places, *scores) for places in itertools.product(range(3), repeat=3))
        assert solver.solve(*scores, pairs).tolist() == expected
    assert 0 < solver.savings.solved < solver.savings.total() == 40
