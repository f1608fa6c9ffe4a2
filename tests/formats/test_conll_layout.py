"""Files of columns as people make them give the model, and the answers, that the tidy file gives."""

import re
import unicodedata

import pytest

from l2s_cli import Estimator
from l2s_cli.errors import DataError, OptionError
from tests.support import DATA, predict, train

TRAIN, TEST = ((DATA / f"names.{part}.conll").read_text() for part in ("train", "test"))
WORDS = re.sub(r" \S+\n", "\n", TEST)


def tagger(text, **options):
    return train(text, **{"search_task": "sequence", "format": "conll", "passes": 3} | options)


def rewritten(text, row, first=1, head="", tail=""):
    """`row` is a format of the word, its label, its number and its sentence's."""
    out = ""
    for s, sentence in enumerate(text.strip().split("\n\n")):
        rows = (line.split() for line in sentence.split("\n"))
        body = "".join(row.format(w=w, t=t, n=n, s=s) + "\n" for n, (w, t) in enumerate(rows, first))
        out += head.format(s=s) + body + tail + "\n"
    return out


@pytest.fixture(scope="module")
def model():
    return tagger(TRAIN)


@pytest.fixture(scope="module")
def scores(model):
    return predict(model, TEST, raw=True)


@pytest.mark.parametrize(
    ("row", "first", "options", "shorter"),
    [
        ("{n}\t{w}\t{t}", 1, {}, ["{n}\t{w}", "{w} {t}"]),
        ("{n} {w} {t}", 0, {}, ["{n} {w}"]),
        ("{n} {w} {t} -", 1, {"label_column": "3"}, ["{n} {w}"]),
        ("doc s{s} {n} {w} {t}", 0, {}, []),
        ("{s}\t{w}\t{t}", 1, {}, ["{s}\t{w}"]),
        ("doc s{s} {w} {t}", 1, {}, []),
        ("{t}\t{w}", 1, {}, []),
        ("{t} {w}", 1, {"label_column": "1"}, []),
        ("{t} {w}", 1, {"word_column": 2}, []),
        ("{n} {t} {w}", 1, {}, ["{n} {w}"]),
        ("x{n} {w} {t}", 1, {"word_column": 2}, ["x {w}"]),
        ("{w}\t {t}", 1, {}, []),
        ("{w} \t{t}\xa0", 1, {}, []),
    ],
)
def test_the_word_is_found_in_any_column(scores, row, first, options, shorter):
    other = tagger(rewritten(TRAIN, row, first), **options)
    for form in (row, "{w}", *shorter):
        assert predict(other, rewritten(TEST, form, first), raw=True) == scores


@pytest.mark.parametrize("row", ["{n} {w} {t}", "{n}\t{w}"])
def test_a_numbering_that_training_lacked_is_passed_over(model, scores, row):
    assert predict(model, rewritten(TEST, row), raw=True) == scores


def test_numbers_that_are_the_words_stay_words():
    for text in ("1 ODD\n2 EVEN\n3 ODD\n\n" * 4, "2 n EVEN\n1 m ODD\n4 n EVEN\n\n1 n ODD\n3 m ODD\n\n" * 4):
        assert predict(tagger(text), text) == re.sub(r"( \S+)\n", r"\1\1\n", text)
        assert tagger(text).format.used_columns()["the words"] == 0


@pytest.mark.parametrize("options", [{"word_column": 3}, {"word_column": 2, "label_column": "2"}])
def test_a_word_column_that_cannot_be_is_refused(options):
    with pytest.raises(OptionError, match="--word_column"):
        tagger(TRAIN, **options)


@pytest.mark.parametrize(
    ("row", "head", "tail"),
    [
        ("{w} {t}", "# sent_id = {s}\n# text = a b c\n", ""),
        ("{w} {t}", "# newdoc\n", ""),
        ("{w} {t}", "# {s}\n", ""),
        ("{w} {t}", "#begin document {s}\n", "#end document now\n"),
        ("{w}\t{t}", "#file-{s}\n", ""),
        ("{w}\t{t}", "# id {s}\tpart=dev\n", ""),
        ("{n}\t{w}\t{t}", "#\tsite\t[{s}]\n", ""),
    ],
)
def test_comments_are_carried_through(model, scores, row, head, tail):
    other, text = tagger(rewritten(TRAIN, row, 1, head, tail)), rewritten(TEST, row, 1, head, tail)
    for one in (model, other):
        assert predict(one, text, raw=True) == scores
        assert re.sub(r"(?m)^([^#\n].*)[ \t]\S+$", r"\1", predict(one, text)) == text


def test_a_hash_in_a_row_of_the_usual_shape_is_a_word():
    text = "#rain TAG\n#sun TAG\nagain ADV\n\n# SYM\n5 NUM\n# SYM\n\n#alone TAG\n\n" * 3
    assert predict(tagger(text), text) == re.sub(r"( \S+)\n", r"\1\1\n", text)
    assert predict(tagger(text), re.sub(r" \S+\n", "\n", text)) == text
    with pytest.raises(DataError, match="2: '#sun' has too few columns"):
        tagger("more ADV\n#sun\nagain ADV\n")


@pytest.mark.parametrize("header", ["word tag", "Token\tNER_Label"])
def test_a_header_is_no_row_even_where_files_were_joined(model, scores, header):
    joined = f"{header}\n" + TRAIN.replace("\n\n", f"\n\n{header}\n", 1)
    assert predict(tagger(joined), TEST, raw=True) == scores
    assert predict(model, f"{header}\n{TEST}") == f"{header}\n{predict(model, TEST)}"


def test_one_word_with_a_space_changes_no_other_row():
    odd = tagger(TRAIN.replace(" ", "\t") + "\nSan Marino\tB-LOC\nis\tO\n")
    assert [len(line.split()) for line in predict(odd, "Ada B-PER\nsang O\n").splitlines()] == [3, 3, 0]
    with pytest.raises(DataError, match=r"1: .*more columns"):
        predict(odd, "Ada sang in San Marino .\n")
    usual = tagger("San Marino\tB-LOC\nis\tO\n\n" * 3)
    assert predict(usual, "is O\n\nSan Marino\n") == "is O O\n\nSan Marino\tB-LOC\n\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Wort Klasse\n" + TRAIN, r"1: 'Wort Klasse' .* header"),
        (TRAIN.replace(" ", ","), "1: .* CSV"),
        ("\n" + TRAIN.replace(" ", ";"), "2: .* CSV"),
        (TRAIN.replace(" ", ", "), "1: .* CSV"),
        (re.sub(r"(\S+) (\S+)", r'"\1"\t"\2"', TRAIN), "1: .* quotes"),
        ("text,label\nit rains,no\nthe sun is out,yes\n", "1: .* CSV"),
        ("# Unigram\nU00:%x[-1,0]\nU01:%x[0,0]\n\nB\n", r"2: .* CRF\+\+ template"),
    ],
)
def test_what_is_not_columns_is_named(text, message):
    with pytest.raises(DataError, match=message):
        tagger(text)


def test_csv_is_not_tagged_as_words(model):
    with pytest.raises(DataError, match=r"1: .* CSV"):
        predict(model, TEST.replace(" ", ","))


def test_a_template_of_crfpp_is_translated_in_the_refusal(tmp_path):
    (tmp_path / "features").write_text("# Bigrams\nU05:%x[-1,0]/%x[0,1]\n")
    with pytest.raises(DataError, match=r"features:2: .*CRF\+\+.* --template word@-1\+col2@0"):
        tagger(TRAIN, template=tmp_path / "features")
    with pytest.raises(OptionError, match=r"CRF\+\+.* --template word@2"):
        tagger(TRAIN, template="U01:%x[2,0]")


def test_each_part_of_a_joint_label_goes_to_its_column():
    text = "lollies\tice lolly\tNOUN\nmelt\tmelt\tMAIN VERB\nnow\tnow\tADV\n\n" * 3
    joint = tagger(text, label_column="2,3")
    assert predict(joint, re.sub(r"\t.*", "", text)) == text
    assert "now ADV" in joint.format.labels.names()


ACCENTED = "Dvořák pé NÉV\nírt é IGE\n한글 क़ NÉV\n# é MÁS\n\n" * 3


@pytest.mark.parametrize("trained", ["NFC", "NFD"])
@pytest.mark.parametrize("given", ["NFC", "NFD"])
def test_accents_give_the_same_scores_however_written_and_come_back_as_written(trained, given):
    def spelled(form, text=ACCENTED):
        return unicodedata.normalize(form, text)

    one = tagger(spelled(trained) + spelled(given))
    assert one.format.labels.names() == spelled(trained, "NÉV IGE MÁS").split()
    assert predict(one, spelled(given), raw=True) == spelled(trained, predict(tagger(ACCENTED * 2), ACCENTED, raw=True))
    answered = predict(one, spelled(given, "# text = é é é\n" + ACCENTED))
    assert re.sub(r"(?m)^(\S+ \S+ \S+) \S+$", r"\1", answered) == spelled(given, "# text = é é é\n" + ACCENTED)


def test_names_of_classes_in_vw_text_are_one_however_their_accents_are_written():
    labels = train("thé | a\nthe\u0301 | a\neau | b\n", oaa=0).format.labels
    assert labels.names() == ["thé", "eau"]


def test_python_words_are_composed_too():
    words = [["thé", "the"], ["the", "thé"]]
    tagger = Estimator(search_task="sequence", format="conll", passes=3).fit(
        words * 3, [["É", "E"], ["E", "E\u0301"]] * 3
    )
    assert tagger.predict_scores([["the\u0301"]]) == tagger.predict_scores([["thé"]])
    assert tagger.predict([["the\u0301", "the"]]) == [["É", "E"]]


def test_a_pipe_keeps_its_spelling_past_a_bad_row(l2s, tmp_path):
    (tmp_path / "a.conll").write_text("thé DRINK\nthe WORD\n\n" * 3)
    l2s("train a.conll --search_task sequence --passes 3 --holdout_off -f m")
    done = l2s("predict -i m --skip_bad_lines", stdin="the\u0301\n\na b c d\n\n# n = 3\nthe\u0301\nthe\n\n# the end\n")
    assert done.stdout == "the\u0301 DRINK\n\n# n = 3\nthe\u0301 DRINK\nthe WORD\n\n# the end\n"
