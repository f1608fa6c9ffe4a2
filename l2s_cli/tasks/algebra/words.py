"""A question as words, and the numbers that they mention."""

import re
from dataclasses import dataclass

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL = {name: value for value, name in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_TENS = dict(zip(("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), range(20, 100, 10)))
_SCALES = {"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_PARTS = dict(zip(("half", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"), range(2, 11)))
_PARTS["quarter"] = 4
_IMPLIED = {"twice": 2, "double": 2, "doubled": 2, "thrice": 3, "triple": 3, "tripled": 3, "half": 0.5, "dozen": 12}
COINS = {"penny": 0.01, "pennie": 0.01, "nickel": 0.05, "dime": 0.1, "quarter": 0.25}

_NUMERAL = r"(?:(?<![\w)%])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?(?:/[1-9]\d*)?"
_CARDINAL = rf"(?:{'|'.join(_TENS)})[- ](?:{'|'.join(list(_SMALL)[1:10])})\b"
_FRACTION = rf"(?:{'|'.join(list(_SMALL)[1:10])})(?:-(?:{'|'.join(_PARTS)})|\ (?:half|third|fourth|fifth))s?\b"
_TOKEN = re.compile(rf"(?P<numeral>{_NUMERAL})|(?P<cardinal>{_CARDINAL})|(?P<fraction>{_FRACTION})|[^\W\d_]+|\S")
LARGEST = 1e15


@dataclass
class Word:
    stem: str  # For a number in digits, "<n>".
    value: float | None = None
    hundredths: bool = False  # The text gives it in percent or cents: 100 times the value.


def _stem(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def _word(found: re.Match[str]) -> Word:
    text = found[0]
    if found["numeral"]:
        above, _, below = text.replace(",", "").partition("/")
        return Word("<n>", float(above) / float(below or 1))
    if found["cardinal"] or found["fraction"]:
        first, second = re.split("[- ]", text)
        if found["cardinal"]:
            return Word("<n>", _TENS[first] + _SMALL[second])
        return Word("<fraction>", _SMALL[first] / _PARTS[_stem(second)])
    stem = _stem(text)
    value = next((table[stem] for table in (_SMALL, _TENS, _IMPLIED, COINS) if stem in table), None)
    return Word("<n>" if value is not None and value > 2 and stem not in _IMPLIED else stem, value)


def split(question: str) -> list[Word]:
    """Percentages become fractions, and cents dollars where both occur, so that one template serves all units."""
    words: list[Word] = []
    for word in map(_word, _TOKEN.finditer(question.lower().replace("−", "-"))):
        if word.stem in _SCALES and words and words[-1].value is not None:
            words[-1] = Word("<n>", words[-1].value * _SCALES[word.stem])
        else:
            words.append(Word("%") if word.stem == "percent" else word)
    hundredths = {"%", "cent"} if any(word.stem in ("$", "dollar") for word in words) else {"%"}
    for word, following in zip(words, [*words[1:], Word("")]):
        if word.value is not None and not abs(word.value) <= LARGEST:
            raise ValueError(f"the question has a number beyond {LARGEST:g}, which is the limit")
        if word.value is not None and following.stem in hundredths:
            word.value, word.hundredths = word.value / 100, True
    return words
