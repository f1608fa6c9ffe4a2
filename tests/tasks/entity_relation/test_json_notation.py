import json

import pytest

from l2s_cli.tasks.entity_relation.json_notation import Json, listed_records
from l2s_cli.tasks.entity_relation.passages import Malformed


@pytest.mark.parametrize("tags", [["I-Peop", "I-Loc"], ["B-Peop", "I-Loc"], ["I-Peop", "E-Loc"]])
def test_neighbours_that_get_one_type_stay_two_entities(tags):
    filled = Json().fill(json.dumps({"tokens": ["a", "b"], "tags": tags}), ["Org", "Org"], {(0, 1): "Owns"})
    assert Json().parse(filled).entities == [(0, 1, "Org"), (1, 2, "Org")]


def test_endless_nesting_is_malformed():
    with pytest.raises(Malformed, match="deeply"):
        Json().parse('{"tokens":' + "[" * 100_000)
    with pytest.raises(json.JSONDecodeError, match="deeply"):
        list(listed_records("[" * 100_000))
