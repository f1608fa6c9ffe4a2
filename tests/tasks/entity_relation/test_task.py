import json
import re
import unicodedata

import pytest

from l2s_cli.errors import DataError, OptionError
from l2s_cli.inference.amortized import Amortized
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.evaluation import evaluate
from l2s_cli.tasks.entity_relation import corp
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
    return evaluate(copy, Dataset(copy.format, [source(text)], False)).results()


def passages(text):
    return [corp.parse(record.text) for record in corp.records([text]) if record]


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
    model = trained("\n\n\n".join(record.text for record in list(corp.records([TRAIN]))[:6]), passes=1)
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
        ('[{"tokens": ["a"], "tags": ["U-X"]},', {}, "text:1: the array has no closing"),
        ('{"tokens":' + "[" * 100_000, {}, "text:1: .* nested too deeply"),
        ("# one\n\n# two\n" + TRAIN.replace("\tVBZ", "", 1), {}, "text:5: .* this has 8"),
        ('\n{"tokens": ["a"], "entities": [{"start": 0, "end": 2}]}', {}, "text:2: an entity lies outside"),
    ],
    ids=range(11),
)
def test_bad_input_is_reported_with_its_line(text, options, message):
    with pytest.raises(DataError, match=message):
        trained(text, **options)


def test_comments_and_the_marks_of_joined_files_change_no_answer(model):
    sentences = [record.text + "\n\n" for record in corp.records([TEST]) if record]
    answers = [predict(model, sentence) for sentence in sentences]
    comments = [f"# sentence {number} | of the test\n" for number in range(len(sentences))]
    untidy = "".join(f"\ufeff{comment}{sentence}" for comment, sentence in zip(comments, sentences, strict=True))
    assert predict(model, untidy + "# the end\n") == "".join(map(str.__add__, comments, answers)) + "# the end\n"
    listed = "\ufeff" + json.dumps(list(as_objects(TEST, tagged=False)))
    assert predict(model, listed * 2) == predict(model, listed) * 2


def test_decomposed_accents_score_as_composed_ones_and_are_written_as_given():
    composed, test = (text.replace("lives", "habité") for text in (TRAIN, TEST))
    model, decomposed = trained(composed), unicodedata.normalize("NFD", test)
    assert decomposed != test
    assert predict(model, decomposed, raw=True) == predict(model, test, raw=True)
    assert predict(model, decomposed) == unicodedata.normalize("NFD", predict(model, test))


@pytest.mark.parametrize("way", [{}, {"ilp": True}], ids=str)
@pytest.mark.parametrize(
    ("right", "other", "loss"), [("4 E_1", "3 E_1", 7), ("5 R_0_1", "9 R_0_1", 3), ("8 R_0_2", "10 R_0_2", 0.25)]
)
def test_each_kind_of_mistake_has_its_own_cost(way, right, other, loss):
    model = trained(VW * 5, search=10, entity_cost=7, relation_cost=3, relation_none_cost=0.25, **way)
    assert scores(model, VW)["loss"] == 0
    assert scores(model, VW.replace(right, other))["loss"] == loss


@pytest.mark.parametrize(("options", "label"), [({"relation_cost": 9}, "5"), ({"relation_none_cost": 9}, "10")])
def test_the_dearer_mistake_is_avoided_where_the_data_is_split(options, label):
    split = (VW + VW.replace("5 R_0_1", "10 R_0_1")) * 10
    assert predict(trained(split, search=10, search_reduction="csoaa", **options), VW).split()[3] == label


def test_a_hard_decision_is_put_off_only_while_that_is_cheaper_than_a_mistake():
    split = (VW + VW.replace("4 E_1", "3 E_1")) * 10
    cheap, dear = (
        trained(split, search=10, search_order=2, search_reduction="csoaa", skip_cost=cost) for cost in (0.01, 5)
    )
    assert len(predict(cheap, VW, raw=True).strip().splitlines()) > 6
    assert len(predict(dear, VW, raw=True).strip().splitlines()) == 6


def test_a_tolerance_saves_solver_calls_and_still_obeys_the_constraints():
    exact, loose = (trained(ilp=True, passes=2, ilp_tolerance=tolerance) for tolerance in (0, 0.9))
    assert exact.learner.task.solver.savings.approximate == 0 < loose.learner.task.solver.savings.approximate
    found = [
        (one.entities, item)
        for one in passages(predict(loose, TEST, ilp_tolerance=0.9))
        for item in one.relations.items()
    ]
    assert found
    assert all(
        SIGNATURES[name] == f"{entities[head].type} {entities[tail].type}" for entities, ((head, tail), name) in found
    )


@pytest.mark.parametrize("option", ["skip_cost", "ilp_tolerance"])
def test_an_option_of_another_way_of_decoding_is_refused(l2s, option):
    done = l2s(f"train --search_task entity_relation --{option} 0.5", DATA / "relations.train.corp", fails=True)
    assert f"--{option} has no effect" in done.stderr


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
