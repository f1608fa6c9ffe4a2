import json

import pytest

from tests.support import DATA

PETS = "cat |w purr fur\ndog |w bark fur\n" * 10


def test_it_shows_the_options_labels_and_load(l2s, tmp_path):
    (tmp_path / "a.vw").write_text(PETS)
    l2s("train a.vw --oaa -b 11 --passes 2 --holdout_off -f model")
    facts = json.loads(l2s("inspect model --json").stdout)
    assert (facts["labels"], facts["passes"], facts["examples"]) == (["cat", "dog"], 2, 40)
    assert facts["tables"] == [{"classes": 2, "features": 4, "weights": 8, "load": 100 * 4 / 2**10}]
    assert "--bit_precision 11" in l2s("inspect model").stdout


@pytest.mark.parametrize("learner", ["--oaa", "--search_task sequence"])
def test_the_strongest_features_speak_for_their_class(l2s, tmp_path, learner):
    (tmp_path / "a.vw").write_text(PETS.replace("\n", "\n\n" if "search" in learner else "\n"))
    l2s(f"train a.vw {learner} -f model")
    strongest = json.loads(l2s("inspect model a.vw --top 1 --json").stdout)["strongest"]
    assert {label: list(features) for label, features in strongest.items()} == {"cat": ["w^purr"], "dog": ["w^bark"]}


def test_names_are_refused_where_there_are_none(l2s):
    l2s("train --search_task entity_relation -f model", DATA / "relations.test.corp")
    assert "only the features of VW text" in l2s("inspect model", DATA / "relations.test.corp", fails=True).stderr
    assert "need a file" in l2s("inspect model --top 3", fails=True).stderr
