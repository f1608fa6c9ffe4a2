import random

import pytest

from l2s_cli.errors import DataError
from l2s_cli.runtime import jobs
from l2s_cli.runtime.assembly import Assembly
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.model import Model
from tests.support import source
from tests.treebanks import english, rows


def parsers_data(text):
    sources = [source(text, "bank.conllu")]
    job = Job(Model({}, None, ["bank.conllu"], sources), sources, True)
    return b"".join(piece for one in Assembly(job, jobs.train).last_sources(job) for piece in one.pieces()).decode()


def test_no_sentence_is_tagged_by_a_model_that_saw_it():
    draw = random.Random(0)
    gold = [
        ["1", f"w{at}", f"l{at * 7}x", draw.choice(["NOUN", "VERB"]), "_", "_", "0", "root", "_", "_"]
        for at in range(200)
    ]
    text = "".join("\t".join(row) + "\n\n" for row in gold)
    predicted = parsers_data(text)
    assert [row[:2] + row[4:] for row in rows(predicted)] == [row[:2] + row[4:] for row in gold]
    assert 70 < sum(ours[3] == true[3] for ours, true in zip(rows(predicted), gold)) < 130
    assert sum(ours[2] == true[2] for ours, true in zip(rows(predicted), gold)) < 20
    assert parsers_data(text) == predicted


@pytest.mark.parametrize("count", [1, 60])
def test_easy_tags_and_those_of_a_lone_sentence_stay_right(count):
    text, _ = english(count)
    assert parsers_data(text) == text


def test_every_fold_of_conllu_plus_knows_its_columns():
    text, _ = english(60)
    lines = ("\t".join(line.split("\t")[:8]) for line in text.split("\n"))
    plus = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL\n" + "\n".join(lines)
    assert rows(parsers_data(plus)) == rows(plus)


def test_a_bad_line_is_reported_at_its_own_number():
    text, _ = english(60)
    with pytest.raises(DataError, match=f"bank.conllu:{text.count(chr(10)) + 1}:"):
        parsers_data(text + "1\tbroken\n\n")
