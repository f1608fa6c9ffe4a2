import gzip

import click
import pytest

from scripts.bench.inputs import Inputs
from scripts.corpora.vw_text import token_features


@pytest.fixture
def inputs(tmp_path):
    return Inputs(tmp_path / "corpora", tmp_path / "work")


def store(inputs, name, text):
    path = inputs.corpora / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()))


def labels(path):
    return [line.partition(" ")[0] for line in path.read_text().splitlines()]


def test_the_eighteen_templates_with_vw_syntax_escaped():
    assert list(token_features(["At", "10:30", "a|b"]))[1] == (
        "w=10%3A30 p1=1 p2=10 p3=10%3A s1=0 s2=30 s3=%3A30 s4=0%3A30 "
        "l-2=<s> l-1=at l0=10%3A30 l1=a%7Cb l2=</s> h-1=Xx h0=d%3Ad h1=x%7Cx e-1=at e1=a%7Cb"
    )


def test_tags_keep_the_training_numbers_and_only_words_count(inputs):
    store(inputs, "ud_ewt/en_ewt-ud-train.conllu.gz", "1\tgo\t_\t_\tVB\t_\n2\thome\t_\t_\tNN\t_\n\n")
    dev = "# text\n1-2\tdon't\t_\t_\t_\t_\n1\tdo\t_\t_\tVB\t_\n2\tn't\t_\t_\tRB\t_\n2.1\tgo\t_\t_\tVB\t_\n\n"
    store(inputs, "ud_ewt/en_ewt-ud-dev.conllu.gz", dev)
    assert labels(inputs.path("pos.dev.vw")) == ["2", "3", ""]
    assert labels(inputs.path("pos.train.x10.vw")) == ["2", "1", ""] * 10


def test_handwriting_folds_are_kept_apart(inputs):
    rows = ["1 a 2 1 1 0 1 0 1", "2 z -1 1 2 0 0 1 0", "3 b -1 2 1 1 1 0 0", "4 c -1 3 1 9 1 0 0"]
    store(inputs, "ocr/letter.data.gz", "".join(row.replace(" ", "\t") + "\t\n" for row in rows))
    assert inputs.path("ocr.test.vw").read_text() == "1 |p p0 p2\n26 |p p1\n\n"
    assert labels(inputs.path("ocr.train.vw")) == ["2", "", "3", ""]
    assert labels(inputs.path("ocr.dev.vw")) == ["2", ""]
    assert labels(inputs.path("ocr.dev-train.vw")) == ["3", ""]


def test_an_input_is_made_once(inputs):
    inputs.path("two-lines.vw").write_text("kept")
    assert inputs.path("two-lines.vw").read_text() == "kept"


def test_a_missing_corpus_is_named_and_leaves_nothing(inputs):
    with pytest.raises(click.ClickException, match=r"letter\.data\.gz: run `make corpora`"):
        inputs.path("ocr.test.vw")
    assert list(inputs.work.iterdir()) == []
