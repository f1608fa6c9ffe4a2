import json
import random
from pathlib import Path

import pytest

from l2s_cli.features.batch import Batch
from l2s_cli.formats.format import stop_at
from l2s_cli.formats.source import Source
from l2s_cli.formats.template_names import TemplateNames
from l2s_cli.runtime.model import Model
from tests.peer import ours, write
from tests.support import DATA, source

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
    assert "needs a file" in l2s("inspect model --top 3", fails=True).stderr


SENTENCES = "Ada B-PER\nByron I-PER\nsings O\nin O\nNew B-LOC\nYork I-LOC\n\nwalking O\nto O\nRome B-LOC\n\n" * 10


@pytest.fixture
def columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(SENTENCES, "a.conll")


@pytest.mark.parametrize("learner", ["--structured crf", "--structured perceptron", "--search_beam 1"])
def test_a_tagger_s_features_and_transitions_have_names(columns, learner):
    write("a X\nb Y\nb Z\n\ncats W\nb X\nb Y\n\n" * 20, "b.conll")
    ours(f"train b.conll -f model --base_templates none --template suffix2 {learner}")
    facts = json.loads(ours("inspect model b.conll --json").stdout)
    assert next(iter(facts["strongest"]["W"])) == "suffix2=ts"
    after_x = next(one for one in facts["transitions"] if one["from"] == "X")
    assert (after_x["to"], after_x["weight"] > 0) == ("Y", True)
    assert "X -> Y" in ours("inspect model").stdout


def test_a_crf_s_listed_weights_add_up_to_its_score(columns):
    ours("train a.conll -f model --base_templates none --template word,label+word --noconstant --passes 2")
    facts = json.loads(ours("inspect model a.conll --top 99 --json").stdout)
    edges = {(one["from"], one["to"]): one["weight"] for one in facts["transitions"]}
    listed = facts["strongest"]["U-LOC"]["word=Rome"] + edges["<s>", "U-LOC"] + edges["U-LOC", "</s>"]
    stage = Model.load("model", {}).last
    stage.start(training=False)
    block = next(iter(stage.format.read(source("Rome O\n\n"), stop_at)))
    stage.learner.run(Batch.of(block), stop_at)
    lattice, state = stage.learner.chain.lattice, stage.answers.task.names_of_actions().index("U-LOC")
    ends = lattice.edges.array().reshape(-1, lattice.width)[-2:, state].sum()
    assert listed == pytest.approx(lattice.nodes[state] + ends, abs=1e-4)


@pytest.mark.parametrize("learner", ["--structured crf", "--search_beam 1 --search_history_length 1"])
def test_invert_hash_names_every_weight(columns, learner):
    ours(f"train a.conll --invert_hash weights {learner}")
    weights = Path("weights").read_text().partition("\n:0\n")[2].splitlines()
    assert [line for line in weights if "=" not in line and not line.startswith("Constant")] == []
    assert any(line.startswith("lower@-1+lower=<s>|ada") for line in weights)


def test_names_and_hashes_match_one_to_one(columns):
    """If a name were spelled wrongly, two words would share it without sharing the feature, or the reverse."""
    words = [
        "İstanbul",
        "ΟΔΟΣ",
        "οδος",
        "New",
        "York",
        "new",
        "Covid-19",
        "COVID-2019",
        "東京",
        "ひら",
        "Привет",
        "x́y",
        "3.14",
        "a",
        "A",
        "ZZZZZZ",
        "¿",
        "€",
    ]
    draw = random.Random(0)
    rows = (
        f"{draw.choice(words)} {draw.choice('NV')} {draw.choice('XY')}\n" + draw.choice(["", "", "", "\n"])
        for _ in range(600)
    )
    write("".join(rows), "b.conll")
    write("new york\tcity\nnew\na\nA 3.14 a\n", "list")
    options = {"base_templates": "names", "word_list": ["places=list"], "template": ["length"], "search": 2}
    format = Model(options | {"named_labels": "X,Y", "search_task": "sequence"}, files=["b.conll"]).format
    block = next(iter(format.read(Source("b.conll"), stop_at)))
    names = TemplateNames(format)
    names.learn(block)
    hashes = block.index.array().reshape(len(block.lines), -1)
    for template, column in enumerate(hashes.T):
        pairs = {(index, names.name(0, line, template)) for line, index in enumerate(column.tolist())}
        assert len(pairs) == len(dict(pairs)) == len({name for _, name in pairs}), format.expanded[template]


@pytest.mark.parametrize("options", ["", "-i model", "--search_task sequencespan"])
def test_a_trace_shows_a_token_s_template_features(columns, options):
    ours("train a.conll -f model")
    second = ours(f"trace a.conll {options}").stdout.split("\n\n")[2].split()
    assert {"word=Byron", "shape=Xx", "suffix3=ron", "lower@-1+lower=ada|byron", "lower@-2=<s>"} <= set(second)
