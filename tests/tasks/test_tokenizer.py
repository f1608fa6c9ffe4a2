"""Words and sentences learned from a treebank's own text."""

import random
import re
import unicodedata

import pytest

from l2s_cli.errors import DataError, OptionError
from l2s_cli.formats import source as sources
from l2s_cli.runtime.model import Model
from l2s_cli.tasks.tokenizer.multiwords import learn_rules
from l2s_cli.tasks.tokenizer.writer import LONGEST_SENTENCE
from tests.support import predict, run, train
from tests.treebanks import english, faults, forms, of_words, restored, rows


def tokenizer(conllu):
    return train(conllu, search_task="tokenizer", format="conllu", passes=5)


@pytest.fixture(scope="module")
def model():
    return tokenizer(english(150)[0])


def drawn(words, last, seed, count):
    draw = random.Random(seed)
    return [[*draw.choices(words, k=draw.randint(2, 7)), last] for _ in range(count)]


@pytest.fixture(scope="module")
def spaced_words():
    return tokenizer(of_words(drawn(["học sinh", "đi", "thành phố", "nhà", "bóng đá"], ".", 0, 300)))


def with_trees(conllu):
    """Enough of an analysis for the validator, which wants tags and a tree."""
    conllu = re.sub(r"(?m)^(1\t[^\t]+)(\t_){6}", r"\1\t_\tX\t_\t_\t0\troot", conllu)
    return re.sub(r"(?m)^(\d+\t[^\t]+)(\t_){6}", r"\1\t_\tX\t_\t_\t1\tdep", conllu)


def test_it_finds_the_words_sentences_and_paragraphs_of_new_text(model):
    gold, text = english(30, seed=1)
    found = predict(model, text)
    assert forms(found) == forms(gold)
    assert re.findall("# text.*|# newpar", found) == re.findall("# text.*|# newpar", gold)


def test_an_expansion_serves_other_stems_and_spellings(model):
    assert forms(predict(model, "Ann shouldn’t see the owl.")) == [["Ann", "should", "n’t", "see", "the", "owl", "."]]


def test_expansions_may_change_letters_at_either_end():
    pairs = {"au": ["à", "le"], "del": ["de", "el"], **{f"w{stem}": ["wa", stem] for stem in ("ktb", "qlm", "byt")}}
    conllu = ""
    for token, words in [*pairs.items()] * 10:
        conllu += "\t".join(["1-2", token, *"_" * 8]) + "\n" + of_words([[*words, "."]])
    found = predict(tokenizer(conllu), "au . del . wdrs .")
    assert forms(found) == [["à", "le", "."], ["de", "el", "."], ["wa", "drs", "."]]


def test_each_token_has_a_rule_that_restores_its_words():
    draw = random.Random(0)
    for _ in range(200):
        token, *words = ("".join(draw.choices("abé", k=draw.randint(1, 4))) for _ in range(draw.randint(3, 4)))
        rule = learn_rules([(token, "\t".join(words))])[0]
        assert rule.before + token.removeprefix(rule.prefix).removesuffix(rule.suffix) + rule.after == "\t".join(words)


def test_a_script_without_spaces():
    words = ["我们", "喜欢", "猫", "图书馆", "在", "学习"]
    model, sentences = tokenizer(of_words(drawn(words, "。", 0, 200), gap="")), drawn(words, "。", 1, 800)
    assert forms(predict(model, "".join(map("".join, sentences)))) == sentences


@pytest.mark.parametrize("between", ["", " ", "\n"])
def test_such_a_script_may_have_a_sentence_a_line(between):
    draw = random.Random(0)
    sentences = [[*draw.choices(["我们", "喜欢", "猫", "图书馆", "在", "学习"], k=12), "。"] for _ in range(220)]
    model = tokenizer(of_words(sentences[:200], gap=""))
    assert forms(predict(model, between.join(map("".join, sentences[200:])))) == sentences[200:]


def test_words_with_spaces(spaced_words):
    found = predict(spaced_words, text := "học\nsinh đi thành phố .\n")
    assert forms(found) == [["học sinh", "đi", "thành phố", "."]]
    assert restored(found) == text


def test_the_text_comment_serves_where_there_is_no_space_after():
    gold, text = english(10, seed=1)
    assert forms(predict(tokenizer(english(150)[0].replace("SpaceAfter=No", "_")), text)) == forms(gold)


def test_sentence_ends_are_learned_even_if_each_closes_a_paragraph():
    gold, text = english(9, seed=1)
    assert forms(predict(tokenizer(english(150, paragraph=1)[0]), text)) == forms(gold)


PARTS = ["Ann", "didn't", "dog", "👩‍🔬", "học", "sinh", "3,5", *"..?_#|\\猫é"]
PARTS += [*" " * 12, "\n", "\n\n", "\n \n\n", "\t", "\xa0", "\x0c"]


@pytest.mark.parametrize("seed", range(6))
def test_any_text_gives_valid_conllu_that_restores_it(model, spaced_words, seed):
    draw = random.Random(seed)
    parts = PARTS if seed % 2 else [part for part in PARTS if "\n" not in part]
    text = "".join(draw.choices(parts, k=4000)) + "\n"
    for one in (model, spaced_words):
        found = predict(one, text)
        assert restored(found) == text
        assert faults(with_trees(found)) == []


@pytest.mark.parametrize("paragraph", [3, 1000])
def test_neither_the_size_of_reads_nor_of_paragraphs_matters(model, monkeypatch, paragraph):
    gold, text = english(400, seed=2, paragraph=paragraph)
    text = unicodedata.normalize("NFD", text.replace("\n\n", "\r\n\r\n\r\n"))
    whole = predict(model, text)
    assert forms(whole) == forms(gold)
    monkeypatch.setattr(sources, "PIECE", 8 * 7)
    assert predict(model, text) == whole


def test_text_with_no_full_stop_is_still_cut_into_sentences(model):
    assert max(map(len, forms(predict(model, "the dog " * 2000)))) <= LONGEST_SENTENCE


@pytest.mark.parametrize("text", ["a" * 9000 + " b\n", "a" + " " * 9000 + "b\n", "\n" * 9000 + "a" + "\n" * 9000])
def test_a_token_or_a_gap_may_be_longer_than_a_passage(model, text):
    assert restored(predict(model, text)) == text


def test_blank_text_has_no_sentence(model):
    assert predict(model, " \n\n\t\n") == predict(model, "") == ""


def test_given_a_treebank_it_reads_only_the_text(model):
    gold, text = english(9, seed=3)
    assert [row[:9] for row in rows(predict(model, gold, format="conllu"))] == [
        row[:9] for row in rows(predict(model, text))
    ]


def test_conllu_is_not_taken_for_text(model):
    with pytest.raises(DataError, match="give --format conllu"):
        predict(model, english(2)[0])


def test_bad_input_is_named(model):
    with pytest.raises(DataError, match="text:2: the text is not UTF-8"):
        predict(model, b"Ann\ncaf\xe9 owl\n")
    with pytest.raises(DataError, match=r"text:4: .* 10 columns"):
        tokenizer(english(2)[0].replace("\tPROPN", "", 1))
    with pytest.raises(OptionError, match="learns from CoNLL-U"):
        run(Model({"search_task": "tokenizer", "format": "text"}), "Ann", training=True)
