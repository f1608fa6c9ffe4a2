import random

import pytest
from scorch import scores

from l2s_cli import Labels
from l2s_cli.tasks.coref.scores import Coreference


def clusters(documents):
    found = {}
    for number, entities in enumerate(documents):
        for mention, entity in enumerate(entities):
            found.setdefault((number, entity), set()).add((number, mention))
    return list(found.values())


@pytest.mark.parametrize("seed", range(40))
def test_measures_agree_with_scorch(seed):
    draw, metric = random.Random(seed), Coreference(Labels())
    sizes = [draw.randint(1, 30) for _ in range(draw.randint(1, 3))]
    gold, predicted = ([draw.choices(range(draw.choice([1, 4, 12, 1000])), k=size) for size in sizes] for _ in range(2))
    for pair in zip([*gold, []], [*predicted, []]):
        metric.add_document(*pair)
    results = metric.results()
    for name, ours in results["measures"].items():
        expected = getattr(scores, name)(clusters(gold), clusters(predicted))
        assert [ours[part] / 100 for part in ("recall", "precision", "f1")] == pytest.approx(expected)
    assert results["conll_f1"] / 100 == pytest.approx(scores.conll2012(clusters(gold), clusters(predicted)))
