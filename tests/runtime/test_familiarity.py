"""Input that the model cannot use gets one line, and usable input none."""

import re
from pathlib import Path

import pytest

from l2s_cli import Estimator
from tests.peer import ours, write
from tests.support import DATA

WARNING = "l2s: far fewer features are known than in training: "
OLD_PARSER = Path(__file__).parents[1] / "saved_models/format-1/dep_parser/saved.model"
TASK = """
from l2s_cli import task

@task(hamming=True)
def tagger(search, sentence):
    for token in sentence:
        search.feature("{name}", token.text)
        tag = search.predict(reference=token.label)
        search.loss(tag != token.label)
        search.output(tag)
"""


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def said(data, options=""):
    return ours(f"predict -i model {data} --quiet {options}").stderr


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("topics.{}.vw", "--oaa 4"),
        ("sentiment.{}.vw", ""),
        ("tagging.{}.vw", "--search_task sequence"),
        ("names.{}.conll", "--search_task sequencespan"),
        ("parsing.{}.conllu", "--search_task dep_parser"),
    ],
)
def test_input_like_the_training_data_gets_no_message(name, options):
    ours(f"train {DATA / name.format('train')} {options} -f model")
    assert said(DATA / name.format("test")) == ""


def test_a_namespace_left_out_or_renamed():
    ours(f"train {DATA / 'topics.train.vw'} --oaa 4 -f model")
    test = (DATA / "topics.train.vw").read_text()
    letter = re.search(r"\|(\w)", test)[1]
    write(re.sub(r"\|\w+", "|", test))
    assert said("data") == f"{WARNING}nothing is given for namespace {letter}\n"
    write(test.replace(f"|{letter}", f"|{letter}x"))
    assert re.fullmatch(f"{WARNING}the values that made up \\d+% of namespace {letter} make up 0% here\n", said("data"))
    with pytest.warns(UserWarning, match="far fewer features"):
        Estimator.load("model").predict("data")


@pytest.mark.parametrize(("tag", "message"), [(str.lower, "of UPOS make up 0%"), (lambda _: "_", "given for UPOS")])
def test_other_tags_than_the_parser_knows(tag, message):
    ours(f"train {DATA / 'parsing.train.conllu'} --search_task dep_parser -f model")
    rows = [line.split("\t") for line in (DATA / "parsing.test.conllu").read_text().split("\n")]
    write("\n".join("\t".join([*row[:3], *map(tag, row[3:4]), *row[4:]]) for row in rows), "data.conllu")
    assert message in said("data.conllu")
    assert said("data.conllu").count("\n") == 1


def test_a_parser_of_format_1_says_so_itself():
    write("1\tBirds\t_\t_\t_\t_\t_\t_\t_\t_\n", "data.conllu")
    message = ours("predict data.conllu -i", str(OLD_PARSER)).stderr
    assert "expects UPOS" in message
    assert message.count("\n") == 1


def test_a_task_edited_since_training():
    Path("own.py").write_text(TASK.format(name="word"))
    ours(f"train {DATA / 'tagging.train.vw'} --search_task own.py -f model")
    assert said(DATA / "tagging.test.vw", "--search_task own.py") == ""
    Path("own.py").write_text(TASK.format(name="form"))
    assert "of the task's own features make up 0%" in said(DATA / "tagging.test.vw", "--search_task own.py")


def test_data_that_training_went_on_with_is_known_too():
    for name, more in (("a", ""), ("b", "-i model")):
        write("".join(f"{at % 2} |{name} x{at % 7} |c {name}{at % 5}\n" for at in range(100)), name)
        ours(f"train {name} -f model {more}")
    assert said("a") == said("b") == ""
