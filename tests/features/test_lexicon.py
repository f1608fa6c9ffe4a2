import itertools

import numpy as np
import pytest

from l2s_cli import Estimator, task
from l2s_cli.features.characters import INVALID, character_at
from l2s_cli.features.lexicon import CAPITALISED, CAPITALS, CASE, LENGTH, NUMERIC, SMALL, UNCASED, Lexicon
from l2s_cli.native import Byte, Vector, entry


@entry
def look_up(lexicon: Lexicon, text: Vector[Byte]) -> int:
    return lexicon.look_up(text, 0, len(text))


def text_of(data):
    text = Vector(Byte)
    text.assign(list(data))
    return text


WORDS = "cat Cat CAT cot scat Élan élan plan Привет привет совет 東京 北京 東京都 Straße ΟΔΟΣ οδος 𞤀𞤣 𞤢𞤣".split()  # noqa: SIM905


def test_traits_agree_where_pythons_strings_do():
    lexicon = Lexicon()
    numbers = {word: look_up(lexicon, text_of(word.encode())) for word in WORDS}
    for (one, first), (other, second) in itertools.combinations(numbers.items(), 2):
        one, other = one.lower(), other.lower()
        assert (lexicon.lower(first) == lexicon.lower(second)) == (one == other)
        for n in (1, 2, 3, 8):
            assert (lexicon.prefix(first, n) == lexicon.prefix(second, n)) == (one[:n] == other[:n])
            assert (lexicon.suffix(first, n) == lexicon.suffix(second, n)) == (one[-n:] == other[-n:])
    assert [lexicon.trait(number, LENGTH) for number in numbers.values()] == list(map(len, WORDS))


def test_shape_and_case_hold_in_any_script():
    lexicon = Lexicon()
    groups = {
        "Covid-19 Привет-٣ E\u0301a-7": CAPITALISED,
        "USA СССР": CAPITALS,
        "a éléphant": SMALL,
        "2024 ४२": NUMERIC,
        "東京 都": UNCASED,
        "ひらがな の": UNCASED,
        "カタカナ": UNCASED,
        "हिन्दी क": UNCASED,
    }
    shapes = set()
    for words, case in groups.items():
        numbers = [look_up(lexicon, text_of(word.encode())) for word in words.split()]
        assert len(set(map(lexicon.shape, numbers))) == 1, words
        assert {lexicon.trait(number, CASE) for number in numbers} == {case}
        shapes.add(lexicon.shape(numbers[0]))
    assert len(shapes) == len(groups)


@pytest.mark.parametrize("lead", [0x80, 0xC0, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5, 0xFF])
def test_utf8_is_judged_as_python_judges_it(lead):
    for second in (0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0):
        data = bytes([lead, second, 0x80, 0x80])
        first = data.decode(errors="surrogateescape")[0]
        assert character_at(text_of(data), 0, 4)[0] == (INVALID if "\udc80" <= first <= "\udcff" else ord(first))


def _traits(search, sentence):
    for token in sentence:
        search.loss(search.predict(token, reference=token.label) != token.label)
        for value in (
            token.lower,
            token.shape,
            token.pattern,
            token.prefix(2),
            token.suffix(3),
            token.case,
            token.length,
        ):
            search.output(value)


def test_a_token_has_the_traits_of_its_word():
    words = ["Rain", "rain", "Strain", "Ａｂ", "ａｂ"]
    tagger = Estimator(search_task=task(_traits), format="conll").fit([words], [["x"] * len(words)])
    rain, small, strain, wide, narrow = np.array(tagger.predict([words])[0], object).reshape(len(words), -1).tolist()
    assert [one == other for one, other in zip(rain, small)] == [True, False, False, True, True, False, True]
    assert [one == other for one, other in zip(rain, strain)] == [False, True, False, False, True, True, False]
    assert (wide[0], wide[1], strain[-1]) == (narrow[0], rain[1], 6)
