"""A question as words, and the numbers that they mention. A number is read whole, however many words it takes."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

LARGEST = 1e15
COINS = {"penny": 0.01, "pennie": 0.01, "nickel": 0.05, "dime": 0.1, "quarter": 0.25}

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL = {name: value for value, name in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_TENS = dict(zip(("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), range(20, 100, 10)))
_SCALES = {"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_ABBREVIATED = {"k": "thousand", "m": "million", "mn": "million", "b": "billion", "bn": "billion"}
_ORDINALS = "half third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_PARTS = {name: value for value, name in enumerate(_ORDINALS.split(), 2)}
_PARTS |= {"halve": 2, "quarter": 4, "sixteenth": 16, "twentieth": 20, "hundredth": 100, "thousandth": 1000}
_IMPLIED = {"twice": 2, "double": 2, "doubled": 2, "thrice": 3, "triple": 3, "tripled": 3, "half": 0.5, "dozen": 12}
_WORD_VALUES = _SMALL | _TENS | _IMPLIED | COINS


def _any_of(names: Iterable[str]) -> str:
    return f"(?:{'|'.join(names)})"


_DIGIT = _any_of(list(_SMALL)[:10]) + r"\b"
_COUNT = rf"(?:{_any_of(_TENS)}(?:[- ]{_DIGIT})?|{_any_of(_SMALL)})\b"  # Below 100.
_PART = _any_of(_PARTS) + r"s?\b"
_SCALE = _any_of(_SCALES) + r"s?\b"
_GROUPED = r"\d{1,3}(?:,\d\d)*(?:,\d{3})+(?!\d)"
_NUMERAL = rf"(?:(?<![\w)%])-)?(?:{_GROUPED}|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?(?:/[1-9]\d*)?"
# "Three quarters" are coins, and "a third" is an ordinal, unless they are a part of something.
_FRACTION = rf"(?:{_COUNT}(?:-| (?!quarter)){_PART}|(?:{_COUNT}|a(?! half| quarter)|an) {_PART}(?= (?:of|as)\b))"
# In "the sum of 5 and 1/2 of it" the fraction stands alone.
_ADDED_FRACTION = (
    rf"(?:[- ]\d+/[1-9]\d*\b(?!\.\d)|[- ]and[- ]a[- ]half\b"
    rf"|[- ]and[- ](?:\d+/[1-9]\d*\b|(?:{_COUNT}|an?)[- ]{_PART})(?! (?:of|the|an?|that|its?|another)\b))"
)
_AMOUNT = rf"(?:{_FRACTION}|(?:{_NUMERAL}|{_COUNT})(?:{_ADDED_FRACTION}| point(?: {_DIGIT})+)?)"
_REST = rf"(?: and |[- ]){_COUNT}"
_SCALED = rf"(?:{_AMOUNT}|(?:an? )?(?:half|quarter)|a)(?: of a| a)?[- ]?{_SCALE}(?:(?:,?{_REST})?[- ]{_SCALE})*"
_NUMBER = rf"{_SCALED}(?:{_REST})?(?:{_ADDED_FRACTION})?|{_AMOUNT}"
_OPENS_NUMBER = rf"(?=[-.\d]|(?:{_COUNT}|an?|half|quarter)\b)"  # Only to pass other words quickly.
_TOKEN = re.compile(rf"(?P<negative>negative )?{_OPENS_NUMBER}(?P<number>{_NUMBER})|[^\W\d_]+|\S")
_PIECE = re.compile(rf"(?P<numeral>{_NUMERAL})|(?P<above>{_COUNT}|\ban?)[- ](?P<below>{_PART})|point.*{_DIGIT}|[a-z]+")
# Spellings that have two readings, or none here.
_AMBIGUOUS = re.compile(
    r"(?<![\d.,/])\d{1,3} \d{3}(?![\d/])"  # 2 500 ml bottles
    r"|(?<![\d,])\d+,(?:\d\d?|\d{4,})(?!\d|,\d|,? (?:and|or) \d)"  # 2,5
    r"|\d\.\d+\.\d|\d\.\d{3},\d"  # 1.035.000 and 1.035,50
    r"|\d(?: ?\^|e[-+]?\d|k\b)"  # 10^3, 1e3 and 5k
    rf"|{_any_of(_TENS)} {_DIGIT}-(?!{_SCALE})[a-z]"  # twenty five-dollar bills
    r"|\b(?:hundred|thousand|million|billion)s? \d"  # 2 thousand 500
)
_SURE_GROUPS = re.compile(
    r"(?<![\d.,])\d{1,3}(?:['’\u00a0\u2009\u202f]\d{3})+(?!\d)"  # Separators that nothing else uses.
    r"|(?<![\d.,])\d{1,3}(?: 0\d\d| \d{3} \d{3})(?: \d{3})*(?!\d)|(?<=[$£€])\d{1,3}(?: \d{3})+(?!\d)"
)


class _Unreadable(Exception):
    """The words make no one number."""


@dataclass
class Word:
    stem: str  # For a number in digits, "<n>".
    value: float | None = None
    hundredths: bool = False  # The text gives it in percent or cents: 100 times the value.


def _stem(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def _normalized(question: str) -> str:
    """The text in lower case, with one spelling for each sign and for each way of writing digits."""
    text = _SURE_GROUPS.sub(lambda found: re.sub(r"\D", "", found[0]), question)
    if not text.isascii():
        text = re.sub(r"(?=[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+[⁄/])(?<![⁰¹²³⁴-⁹])", " ", text)  # Or 2½ would become 21/2.
        text = re.sub(r"(?<=\d)(?=[⁰¹²³⁴-⁹])", "^", text)
        text = re.sub(r"(?<=[^\W\d])[²³]", "", text)  # The 2 of m² is no number of the problem.
        text = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–‐⁄∕", "---//"))
    text = " ".join(text.lower().split())
    text = re.sub(r"([$£€] ?[\d.,]+)(k|mn?|bn?)\b", lambda found: f"{found[1]} {_ABBREVIATED[found[2]]}", text)
    return re.sub(r"\bper ?cents?\b", "%", text).replace("¢", " cent ")


def _piece_value(piece: re.Match[str]) -> float:
    """Of a numeral, a fraction, the digits after a point or one word; 0 for a word such as "and"."""
    if piece["numeral"]:
        above, _, below = piece[0].replace(",", "").lstrip("-").partition("/")
        return float(above) / float(below or 1)
    if piece["below"]:
        return (1 if piece["above"] in ("a", "an") else _value(piece["above"])) / _PARTS[_stem(piece["below"])]
    if piece[0].startswith("point"):
        return float("." + "".join(str(_SMALL[name]) for name in piece[0].split()[1:] if name in _SMALL))
    return _WORD_VALUES.get(piece[0], 0)


def _value(number: str) -> float:
    """The size of what `_NUMBER` matched. A group is what stands before "thousand" or "million", or after the last."""
    total, group, last_scale = 0.0, None, math.inf
    for piece in _PIECE.finditer(number):
        if (scale := _SCALES.get(_stem(piece[0]))) is None:
            if (value := _piece_value(piece)) or piece["numeral"]:
                group = (group or 0) + value
        elif scale == 100 and (group or 0) < 100:
            group = (1 if group is None else group) * scale
        elif 100 < scale < last_scale:
            total, group, last_scale = total + (1 if group is None else group) * scale, None, scale
        else:
            raise _Unreadable
    if total and 0 < (group or 0) < 1:  # A million and a half.
        raise _Unreadable
    return total + (group or 0)


def _word(found: re.Match[str]) -> Word:
    number = found["number"]
    if number is None or found[0] in ("zero", "one", "two"):
        stem = _stem(found[0])
        value = _WORD_VALUES.get(stem)
        return Word("<n>" if value is not None and value > 2 and stem not in _IMPLIED else stem, value)
    sign = -1 if found["negative"] or number.startswith("-") else 1
    return Word("<fraction>" if re.fullmatch(rf"(?:{_COUNT}|an?)[- ]{_PART}", number) else "<n>", sign * _value(number))


def _with_dozens(words: list[Word]) -> list[Word]:
    """Two dozen are 24, unless the question counts in dozens elsewhere too."""
    stems = [word.stem for word in words]
    if stems.count("dozen") == 1:
        at = stems.index("dozen")
        first = at - 2 if stems[:at][-2:] == ["half", "a"] else at - 1
        if first >= 0 and (count := words[first].value) is not None:
            return [*words[:first], Word("<n>", 12 * count), *words[at + 1 :]]
    return words


def split(question: str) -> list[Word]:
    """Percentages become fractions, and cents dollars where both occur, so that one template serves all units.

    If any number cannot be read for certain, no word has a value, and so the problem stays unsolved.
    """
    text = _normalized(question)
    try:
        words = _with_dozens([_word(found) for found in _TOKEN.finditer(text)])
        if _AMBIGUOUS.search(text) or re.search(r"\band a half\b(?! of)", " ".join(word.stem for word in words)):
            raise _Unreadable
    except _Unreadable:
        return [Word(_stem(word)) for word in text.split()]
    hundredths = {"%", "cent"} if any(word.stem in ("$", "dollar") for word in words) else {"%"}
    for word, following in zip(words, [*words[1:], Word("")]):
        if word.value is not None and not abs(word.value) <= LARGEST:
            raise ValueError(f"the question has a number beyond {LARGEST:g}, which is the limit")
        if word.value is not None and following.stem in hundredths:
            word.value, word.hundredths = word.value / 100, True
    return words
