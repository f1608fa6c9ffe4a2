import json

import pytest

from l2s_cli.tasks.entity_relation.json_notation import fill, parse


@pytest.mark.parametrize("tags", [["I-Peop", "I-Loc"], ["B-Peop", "I-Loc"], ["I-Peop", "E-Loc"]])
def test_neighbours_that_get_one_type_stay_two_entities(tags):
    filled = fill({"tokens": ["a", "b"], "tags": tags}, ["Org", "Org"], {(0, 1): "Owns"})
    assert parse(json.loads(filled)).entities == [(0, 1, "Org"), (1, 2, "Org")]


def test_only_a_relation_that_stays_keeps_its_other_keys():
    old = [{"head": 0, "tail": 1, "type": "Owns", "id": 7}, {"head": 1, "tail": 0, "type": "Owns", "id": 8}]
    given = {"tokens": ["a", "b"], "tags": ["U", "U"], "relations": old, "source": "x"}
    filled = json.loads(fill(given, ["Org", "Org"], {(0, 1): "Owns", (1, 0): "Funds"}))
    assert filled["relations"] == [old[0], {"head": 1, "tail": 0, "type": "Funds"}]
    assert filled["source"] == "x"
