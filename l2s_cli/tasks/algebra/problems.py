"""Word problems in ALG514's JSON, as one array or one object a line.

A problem becomes tokens of three kinds. Only the words come from sQuestion, and they come from nothing else.

    KIND        text                             VALUE, and from FIRST_SLOT on
    WORD        its stem                         its value, if it is a number
    ANSWER                                       one of lSolutions or, without them, of what lEquations give
    DERIVATION  a template that lEquations fit   the template's key, and which of the numbers fills each slot
"""

from typing import Any

from l2s_cli.sdk import Sentence
from l2s_cli.sdk.records import BadRecord, Record, RecordFormat, Tokens
from l2s_cli.tasks.algebra import words
from l2s_cli.tasks.algebra.derivations import derivations, solutions
from l2s_cli.tasks.algebra.equations import parse

WORD, ANSWER, DERIVATION = range(3)
KIND, VALUE, FIRST_SLOT = range(3)  # A token's columns.
MOST_WORDS, MOST_NUMBERS, MOST_ANSWERS = 2000, 50, 20


def _listed(problem: dict[str, Any], name: str, kinds: tuple[type, ...], wanted: str) -> list[Any]:
    values = [] if problem.get(name) is None else problem[name]
    if not isinstance(values, list) or not all(type(value) in kinds for value in values):
        raise ValueError(f"{name} must be a list of {wanted}")
    if len(values) > MOST_ANSWERS:
        raise ValueError(f"{name} has more than {MOST_ANSWERS} {wanted}, which is the limit")
    return values


def _tokens(problem: dict[str, Any], derives: bool) -> Tokens:
    if not isinstance(question := problem.get("sQuestion"), str):
        raise ValueError("the problem needs its text, as a string named sQuestion")
    text = words.split(question) or [words.Word("")]
    numbers = [word for word in text if word.value is not None]
    if len(text) > MOST_WORDS or len(numbers) > MOST_NUMBERS:
        raise ValueError(f"the question is past the limit of {MOST_WORDS:,} words and {MOST_NUMBERS} numbers")
    answers = _listed(problem, "lSolutions", (int, float), "numbers")
    if not all(abs(answer) <= words.LARGEST for answer in answers):
        raise ValueError(f"lSolutions must be finite numbers, up to {words.LARGEST:g}")
    trees = [parse(equation) for equation in _listed(problem, "lEquations", (str,), "strings")]
    found = derivations(trees, numbers) if derives or not answers else []
    if found and not answers:
        answers = solutions(found[0], numbers)
    rows: list[tuple[Any, ...]] = [(word.stem, WORD, "" if word.value is None else word.value) for word in text]
    rows += [("", ANSWER, answer) for answer in answers]
    rows += [(str(one.template), DERIVATION, one.key, *one.words) for one in found]
    columns = [list(map(str, row[1:])) for row in rows]
    return Tokens([row[0] for row in rows], columns=columns, labelled=len(rows) > len(text))


def rows_of(sentence: Sentence, kind: int) -> list[tuple[str, float]]:
    """The text and value of each answer, or of each derivation."""
    rows = zip(sentence.column_texts(KIND), sentence.words(), sentence.column_texts(VALUE))
    return [(text, float(value)) for its_kind, text, value in rows if int(its_kind) == kind]


class Problems(RecordFormat):
    unlabelled_hint = "no problem has lEquations or lSolutions"
    derives = True  # Only training needs the derivations.

    def tokens(self, record: Record) -> Tokens:
        try:
            return _tokens(record.value, self.derives)
        except ValueError as error:
            index = record.value.get("iIndex")
            raise BadRecord(f"{error} (iIndex {index})" if isinstance(index, int) else str(error)) from None
