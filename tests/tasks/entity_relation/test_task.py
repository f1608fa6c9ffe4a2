import json
import re

import pytest

from l2s_cli.errors import DataError, OptionError
from l2s_cli.inference.amortized import Amortized
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.evaluation import evaluate
from l2s_cli.tasks.entity_relation.corp import Corp, corp_records
from tests.support import DATA, predict, source, train

TRAIN, TEST = ((DATA / f"relations.{part}.corp").read_text() for part in ("train", "test"))
SIGNATURES = {"Live_In": "Peop Loc", "Work_For": "Peop Org", "OrgBased_In": "Org Loc", "Located_In": "Loc Loc"}
SIGNATURES["Kill"] = "Peop Peop"
VW = "2 E_0| ann\n4 E_1| oslo\n3 E_2| acme\n5 R_0_1| lives\n8 R_0_2| works\n10 R_1_2| and\n\n"
WAYS = [{}, {"constraints": True}, {"search_order": 1}, {"search_order": 2, "constraints": True}, {"ilp": True}]


def trained(text=TRAIN, **options):
    return train(text, **{"search_task": "entity_relation", "passes": 5} | options)


@pytest.fixture(scope="module")
def model():
    return trained()


def scores(model, text):
    copy = model.for_prediction()
    return evaluate(copy, Dataset(copy.learner.format, [source(text)], False)).results()


def passages(text):
    return [Corp().parse(record) for _, record in corp_records(text.split("\n"))]


def as_objects(text, tagged):
    for words, entities, relations in passages(text):
        tags = ["O"] * len(words)
        for start, stop, kind in entities:
            tags[start:stop] = [f"{'BI'[at > start]}-{kind}" for at in range(start, stop)]
        listed = [{"start": start, "end": stop, "type": kind} for start, stop, kind in entities]
        related = [{"head": head, "tail": tail, "type": name} for (head, tail), name in relations.items()]
        yield {"tokens": words, "relations": related} | ({"tags": tags} if tagged else {"entities": listed})


@pytest.mark.parametrize("options", [*WAYS, {"search_beam": 3}, {"search_algorithm": "searn"}], ids=str)
def test_every_way_of_decoding_learns_both_layouts(options):
    results = scores(trained(**options), TEST)
    assert min(results["entity_accuracy"], results["relation_f1"]) > 90
    assert predict(trained(VW * 5, search=10, **options), VW).split()[:6] == ["2", "4", "3", "5", "8", "10"]


@pytest.mark.parametrize(("options", "obeys"), [({}, False), *((way, True) for way in (WAYS[1], *WAYS[3:]))], ids=str)
def test_constraints_hold_where_the_words_suggest_otherwise(options, obeys):
    swapped = re.sub(
        r"Oslo|Lima|Kenya|Ohio|Cairo|Peru|Texas", "Ada/Marsh", re.sub(r"\w+/(Reyes|Holm|Nair|Mori)", "Oslo/Peru", TRAIN)
    )
    fitting = [
        SIGNATURES[name] == f"{entities[head].type} {entities[tail].type}"
        for _, entities, relations in passages(predict(trained(**options), swapped))
        for (head, tail), name in relations.items()
    ]
    assert fitting
    assert all(fitting) == obeys


def test_the_metric_counts_what_predict_writes():
    model = trained("\n\n\n".join(record for _, record in list(corp_records(TRAIN.split("\n")))[:6]), passes=1)
    gold, found = (
        {(at, *item) for at, passage in enumerate(passages(text)) for item in passage.relations.items()}
        for text in (TEST, predict(model, TEST))
    )
    assert 0 < len(gold & found) < len(gold)
    assert scores(model, TEST)["relation_f1"] == pytest.approx(200 * len(gold & found) / (len(gold) + len(found)))


@pytest.mark.parametrize("tagged", [False, True])
@pytest.mark.parametrize("listed", [False, True])
def test_json_gives_the_answers_that_corp_does(model, tagged, listed):
    objects = list(as_objects(TEST, tagged))
    text = json.dumps(objects, indent=1) if listed else "\n".join(map(json.dumps, objects))
    assert list(map(json.loads, predict(model, text).splitlines())) == list(as_objects(predict(model, TEST), tagged))


@pytest.mark.parametrize("options", [{"constraints": True}, {"ilp": True}], ids=str)
def test_predictions_ignore_the_gold_answers_and_keep_sentences_without_entities(options):
    model, empty = trained(**options), "99\tO\t0\tO\tUH\tHello\tO\tO\tO\n\n\n"
    blind = re.sub(r"\t(Peop|Loc|Org|Other)\t", "\t_\t", re.sub(r"(?m)^\d+\t\d+\t\w+\n", "", TEST))
    assert predict(model, empty + blind) == empty + predict(model, TEST)


def test_amortized_training_gives_the_answers_of_solving_every_program(monkeypatch):
    amortized = trained(ilp=True, passes=2)
    monkeypatch.setattr(Amortized, "solve", lambda self, scores: self.program.solve(scores))
    assert predict(amortized, TEST, raw=True) == predict(trained(ilp=True, passes=2), TEST, raw=True)
    assert amortized.learner.task.solver.savings.exact > 0


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (VW.replace("R_0_2", "R_0_3"), {"search": 10}, "text:5: tag the entities"),
        (VW.replace("E_1", "E_2"), {"search": 10}, "text:2: tag the entities"),
        (VW.replace("4 E", "7 E"), {"search": 10}, "text:2: an entity has the label of a relation"),
        (VW, {}, "text:1: .* --search 10"),
        (TRAIN.replace("0\t3\tLive_In", "0\t1\tLive_In", 1), {}, "text:7: 0 and 1 are not"),
        (TRAIN.replace("\tVBZ", "", 1), {}, "text:2: .* this has 8"),
        ('[\n{"tokens": ["a"], "tags": ["U-X"]},\n{"tokens": ["a"]}]', {}, "text:3: .* needs 'entities'"),
        ('[{"tokens": ["a"], "tags": ["U-X"]},', {}, "text:1: not JSON"),
        ('\n{"tokens": ["a"], "entities": [{"start": 0, "end": 2}]}', {}, "text:2: an entity lies outside"),
    ],
    ids=range(9),
)
def test_bad_input_is_reported_with_its_line(text, options, message):
    with pytest.raises(DataError, match=message):
        trained(text, **options)


def test_options_of_stepwise_search_are_refused_beside_the_program():
    with pytest.raises(OptionError, match="--search_beam has no effect"):
        trained(ilp=True, search_beam=4)


@pytest.mark.parametrize("number", [518, 519, 669])
def test_vws_cases_learn_their_data(l2s, vw_cases, tmp_path, number):
    case = next(case for case in json.loads((vw_cases / "cases.json").read_text()) if case["id"] == number)
    (tmp_path / "train-sets").symlink_to(vw_cases / "train-sets")
    l2s(case["args"].replace("--passes 2", "--passes 30 -f model"))
    labels = re.findall(r"(?m)^\d+", (tmp_path / case["files"][0]).read_text())
    assert [word for word in l2s("predict -i model", case["files"][0]).stdout.split() if word != "E_0"] == labels
