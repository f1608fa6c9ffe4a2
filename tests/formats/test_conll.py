import gzip
import re

import pytest

from l2s_cli.errors import DataError, OptionError
from tests.support import DATA, predict, train

TRAIN, TEST = ((DATA / f"names.{part}.conll").read_text() for part in ("train", "test"))
CHUNKS = "the DT B-NP\ndog NN I-NP\nran VBD B-VP\n\n# SYM O\n: : O\n| SYM O\n_ SYM O\n\n" * 3


def tagger(text, **options):
    return train(text, **{"search_task": "sequence", "format": "conll", "passes": 4} | options)


def answers(text):
    return [line.split()[-1] if line else "" for line in text.splitlines() if not line.startswith("-DOC")]


@pytest.fixture(scope="module")
def model():
    return tagger(TRAIN)


def test_the_answer_is_appended_to_each_row():
    assert predict(tagger(CHUNKS), CHUNKS) == re.sub(r"( \S+)\n", r"\1\1\n", CHUNKS)


def test_the_answer_ignores_the_gold_column(model):
    expected = answers(predict(model, TEST))
    assert len(set(expected)) > 4
    for gold in ("", " O", " _", " B-UNSEEN"):
        assert answers(predict(model, re.sub(r" \S+\n", f"{gold}\n", TEST))) == expected


UNTIDY = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "mark": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "empty lines": lambda text: "\n" + text.replace("\n\n", "\n \t\n\n\n"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "aligned": lambda text: text.replace(" ", "   "),
    "documents": lambda text: "-DOCSTART- -X- -X- O\n\n" + text.replace("\n\n", "\n\n-DOCSTART- O\n\n", 3),
}


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_files_give_the_same_model(model, name):
    assert predict(tagger(UNTIDY[name](TRAIN)), TEST, raw=True) == predict(model, TEST, raw=True)
    assert predict(model, UNTIDY[name](TEST), raw=True) == predict(model, TEST, raw=True)


@pytest.mark.parametrize("piece", [7, 1 << 20])
def test_document_starts_come_back_wherever_the_input_is_cut(model, monkeypatch, piece):
    monkeypatch.setattr("l2s_cli.formats.source.PIECE", piece)
    assert predict(model, "-DOCSTART- O\n\nin O\n\n" * 3) == "-DOCSTART- O O\n\nin O O\n\n" * 3


def test_a_word_between_tabs_may_hold_spaces():
    model = tagger("Hà Nội\tNp\tB-LOC\nđẹp\tA\tO\n\n" * 3)
    assert predict(model, "Hà Nội\tNp\n") == "Hà Nội\tNp\tB-LOC\n\n"


def test_a_row_without_tabs_is_one_word_only_if_training_had_such_words(model):
    assert predict(tagger("Hà Nội\tB-LOC\nđẹp\tO\n\n" * 3), "Hà Nội\n") == "Hà Nội\tB-LOC\n\n"
    for other in (model, tagger(TRAIN.replace(" ", "\t"))):
        with pytest.raises(DataError, match="more columns"):
            predict(other, "Isaac lived in Paris .\n")


def test_joint_columns_are_predicted_from_the_word_alone():
    model = tagger(CHUNKS, label_column="2,3")
    assert predict(model, "the\ndog\n") == "the DT B-NP\ndog NN I-NP\n\n"
    assert predict(model, "the VBD O\n") == "the VBD O DT B-NP\n\n"


def test_columns_after_the_label_are_not_features():
    model = tagger(CHUNKS, label_column="2")
    assert predict(model, "dog NN I-NP\n", raw=True) == predict(model, "dog\n", raw=True)


def test_a_missing_label_is_no_class():
    assert tagger("a X\nb _\nc Y\n").format.labels.names() == ["X", "Y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a N X\nb N X\nc N\n", r"3: 'c N' has too few columns"),
        ("a N\nb N X\nc N X\n", r"1: 'a N' has too few columns"),
        ("a X\nb X\n\nc d X\n", r"4: 'c d X' has more columns"),
        ("a X\nEspaña X\n".encode("latin-1"), r"2: .*not UTF-8.*--encoding"),
        ("a\nb\n", "no row has a label"),
    ],
)
def test_bad_rows_are_named(text, message):
    with pytest.raises(DataError, match=message):
        tagger(text)


@pytest.mark.parametrize("column", ["0", "4", "upos", "1,2,3"])
def test_a_label_column_that_cannot_be_is_refused(column):
    with pytest.raises(OptionError, match="--label_column"):
        tagger(CHUNKS, label_column=column)


def test_the_format_comes_from_the_extension_and_then_the_model(l2s, tmp_path):
    (tmp_path / "a.CoNLL.gz").write_bytes(gzip.compress(CHUNKS.encode()))
    (tmp_path / "a.vw").write_text("| the\n")
    l2s("train a.CoNLL.gz --search_task sequence --passes 3 --holdout_off -f m")
    assert l2s("predict -i m", stdin="the DT\n").stdout == "the DT B-NP\n\n"
    assert "trained on conll" in l2s("predict -i m a.vw", fails=True).stderr
    done = l2s("predict -i m --skip_bad_lines", stdin="the DT\n\ndog NN\nran\n\nthe DT\n")
    assert done.stdout == "the DT B-NP\n\n" * 2
