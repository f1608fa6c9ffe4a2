import re

import pytest

from l2s_cli.errors import DataError
from l2s_cli.formats.conllu import Conllu
from l2s_cli.formats.labels import Labels
from tests.support import predict, source, train

SENTENCE = """# text = Vámonos a Nueva York
1-2	Vámonos	_	_	_	_	_	_	_	_
1	Vamos	ir	VERB	v	Mood=Imp|Number=Plur	0	root	_	_
2	nos	yo	PRON	p	Case=Acc	1	obj	_	_
2.1	ya	ya	ADV	_	_	_	_	1:advmod	_
3	a	a	ADP	s	_	4	case	_	_
4	Nueva York	Nueva York	PROPN	n	_	1	obl	_	SpaceAfter=No
4.1	ya	ya	ADV	_	_	_	_	1:advmod	_

"""


def tagger(**options):
    return train(SENTENCE * 3, search_task="sequence", format="conllu", passes=3, **options)


def emptied(*columns):
    rows = [line.split("\t") for line in SENTENCE.split("\n")]
    cells = (["_" if at in columns and row[0].isdigit() else cell for at, cell in enumerate(row)] for row in rows)
    return "\n".join(map("\t".join, cells))


@pytest.mark.parametrize(("names", "columns"), [(None, [3]), ("FEATS,upos,xpos", [3, 4, 5]), ("lemma", [2])])
def test_the_input_comes_back_whole_with_its_columns_filled(names, columns):
    assert predict(tagger(label_column=names), emptied(*columns) * 2) == SENTENCE * 2


def test_untidy_input_comes_back_clean():
    untidy = "\n" + SENTENCE.replace("\n", "  \r\n") + "\n\n" + SENTENCE.rstrip()
    assert predict(tagger(), untidy) == SENTENCE * 2


def test_a_tagger_reads_only_the_form_unless_told():
    bare, plain, told = emptied(*range(2, 10)), tagger(), tagger(feature_columns="xpos")
    assert predict(plain, bare, raw=True) == predict(plain, SENTENCE, raw=True)
    assert predict(told, bare, raw=True) != predict(told, SENTENCE, raw=True)


def test_its_model_tags_a_column_of_words():
    assert predict(tagger(), "Vamos\nnos\n", format="conll") == "Vamos\tVERB\nnos\tPRON\n\n"


def test_a_tree_gives_each_word_its_head_and_relation():
    (block,) = Conllu(Labels(), gold=("head", "deprel")).read(source(SENTENCE))
    assert block.lines.array()[["head", "action"]].tolist() == [(0, 1), (1, 2), (4, 3), (1, 4)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("4\tcase", "9\tcase", "6: the head of 'a' is beyond the sentence"),
        ("1\tobl", "3\tobl", "7: the heads above 'Nueva York' form a cycle"),
        ("1\tobj", "2\tobj", "4: the heads above 'nos' form a cycle"),
        ("4\tcase", "-1\tcase", "6: '-1' is not a head"),
        ("\tcase\t_", "\tcase", "6: '3.* does not have the 10 columns"),
        ("3\ta", "1\ta", "6: .* is not numbered as the sentence's next word"),
    ],
)
def test_bad_rows_are_named_and_can_be_skipped(old, new, message):
    errors, text = [], SENTENCE.replace(old, new) + SENTENCE
    (block,) = Conllu(Labels(), gold=("head", "deprel")).read(source(text), errors.append)
    assert [type(error) for error in errors] == [DataError]
    assert re.search(message, str(errors[0]))
    assert block.lines.array()["number"].tolist() == [12, 13, 15, 16]
