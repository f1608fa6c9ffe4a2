import gzip

import pytest

from l2s_cli.tasks.grammar.edits import Phrase, corrected, edit_scores
from l2s_cli.tasks.grammar.english import indefinite_article, inflection, is_variable, other_number, stem_keys

PAIRS = "dog/dogs city/cities day/days box/boxes house/houses bus/buses class/classes Child/Children man/men"
PAIRS += " human/humans woman/women knife/knives olive/olives movie/movies crisis/crises church/churches DVD/DVDs"


@pytest.mark.parametrize("pair", PAIRS.split())
def test_number_goes_both_ways_and_keeps_the_stem(pair):
    singular, plural = pair.split("/")
    assert (other_number(singular), other_number(plural)) == (plural, singular)
    assert (inflection(singular)[1], inflection(plural)[1]) == (False, True)
    assert stem_keys(singular, *inflection(singular)) == stem_keys(plural, *inflection(plural))


@pytest.mark.parametrize("word", ["news", "series", "sheep", "tennis", "%", "1990s", "café"])
def test_some_nouns_keep_their_number(word):
    assert not is_variable(word, inflection(word)[0])


@pytest.mark.parametrize(
    "phrase",
    ["an apple", "an hour", "a house", "a user", "an unusual", "a European", "an FBI", "a UN", "an 8", "a one"],
)
def test_a_or_an(phrase):
    article, word = phrase.split()
    assert indefinite_article(word) == article


def test_the_rules_agree_with_a_treebank(shared):
    with gzip.open(shared / "corpora/ud_ewt/en_ewt-ud-test.conllu.gz", "rt", encoding="utf-8") as file:
        rows = [line.split("\t") for line in file if "\tNOUN\t" in line]
    nouns = [(row[1].lower(), row[2].lower()) for row in rows if is_variable(row[1], inflection(row[1])[0])]
    agreed = sum((other_number(word) if inflection(word)[1] else word) == lemma for word, lemma in nouns)
    assert agreed > 0.96 * len(nouns) > 3000


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("in such situation", Phrase(2, 2, 0, 0, 2), "in such a situation"),
        ("in such a situation", Phrase(3, 3, 2, 2, 1), "in such situations"),
        ("Old apple fell", Phrase(0, 1, 0, 0, 2), "An old apple fell"),
        ('" The dog bark', Phrase(2, 2, 4, 4, 1), '" Dogs bark'),
        ("A Sun rose", Phrase(1, 1, 2, 2, 4), "The Sun rose"),
        ("Sun rose", Phrase(0, 0, 0, 0, 4), "The Sun rose"),
    ],
)
def test_edits_keep_the_capitals_right(text, phrase, expected):
    words = text.split()
    assert corrected(words, ["PROPN" if word == "Sun" else "X" for word in words], [phrase]) == expected.split()


def test_f_half_by_its_definition():
    precision, recall = 3 / 4, 3 / 10
    assert edit_scores(3, 4, 10)["f0.5"] == pytest.approx(125 * precision * recall / (0.25 * precision + recall))
