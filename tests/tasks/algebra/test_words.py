import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l2s_cli.tasks.algebra.words import split

ONES = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
ONES += ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def values(text):
    return [word.value for word in split(f"She paid {text} for it.") if word.value is not None]


def spelled(number, hyphen, joiner):
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            ending = f"{joiner if rest < 100 else ' '}{spelled(rest, hyphen, joiner)}" if rest else ""
            return f"{spelled(count, hyphen, joiner)} {name}{ending}"
    return ONES[number] if number < 20 else hyphen.join(filter(None, (TENS[number // 10], ONES[number % 10])))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(1, 2000) | st.integers(1, 10**12 - 1), st.sampled_from("- ‑"), st.sampled_from([" ", " and "]))
def test_every_whole_number_is_read_from_its_words(number, hyphen, joiner):
    assert values(spelled(number, hyphen, joiner)) == [number]
    assert values(spelled(number, hyphen, joiner).title().replace(" ", "\n")) == [number]


@pytest.mark.parametrize("sign", "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞")
def test_vulgar_fractions(sign):
    part = unicodedata.numeric(sign)
    assert values(f"{sign}, 7{sign} or ${12} {sign}") == pytest.approx([part, 7 + part, 12 + part])


@pytest.mark.parametrize(
    ("spellings", "value"),
    [
        ("3 1/4|3-1/4|3 and 1/4|3 1⁄4|3¹⁄₄|three and a quarter|three and one-fourth|three point two five", 3.25),
        ("four and a half|4 and a half|four-and-a-half|nine halves", 4.5),
        ("-1 1/2|−1½|–1.5|negative 1.5|negative one and a half", -1.5),
        ("4 072|4\u00a0072|4\u202f072|4'072|4,072|４０７２|four thousand and seventy-two", 4072),
        ("$2 500|2\u2009500|$2.5k|2.5 thousand|twenty-five hundred|two thousand, five hundred", 2500),
        ("1 500 000|15,00,000|1.5 million|$1.5m|one and a half million|1½ million", 1.5e6),
        ("half a million|a half million|five hundred thousand|500 thousand", 5e5),
        ("a quarter of a million|a quarter million", 2.5e5),
        ("a hundred and six|one-hundred-six", 106),
        ("three quarters of|three-quarters|three fourths|75 per cent|seventy-five percent|75％", 0.75),
        ("an eighth of|one eighth|12½%|12 1/2 percent", 0.125),
        ("half a dozen|a half dozen", 6),
        ("three dozen|3 dozen", 36),
    ],
)
def test_each_spelling_is_one_number(spellings, value):
    for spelling in spellings.split("|"):
        assert values(spelling) == pytest.approx([value]), spelling


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("three twenty-dollar bills", [3, 20]),
        ("two and three", [2, 3]),
        ("3 quarters and two dimes", [3, 0.25, 2, 0.1]),
        ("5 and 1/2 of the rest", [5, 0.5]),
        ("5 and two-thirds the rest", [5, 2 / 3]),
        ("85,90,78 or 3,4 and 5", [85, 90, 78, 3, 4, 5]),
        ("a third ticket of 9 m²", [9]),
        ("$2 a dozen for 3 dozen", [2, 12, 3, 12]),
    ],
)
def test_neighbours_stay_apart(text, expected):
    assert values(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        *("2 500 ml bottles", "2,5", "1.035,50", "1.035.000", "10^3", "10³", "1e3", "5k", "2 thousand 500"),
        *("twenty five-dollar bills", "one hundred and two hundred", "a million and a half", "an hour and a half"),
    ],
)
def test_a_number_with_two_readings_leaves_the_question_without_any(text):
    assert values(f"7 and then {text}") == []
