"""Word problems in ALG514's JSON, as one array or one object a line.

A problem becomes rows of three kinds, told apart by their first column:

    WORD        its stem, and its value if it is a number
    ANSWER      nothing, and one of lSolutions or, without them, of what lEquations give
    DERIVATION  a template that lEquations fit, its key, and the row of the word in each slot

Only the words come from sQuestion, and they come from nothing else.
"""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.formats.cursor import NEWLINE, TAB
from l2s_cli.formats.format import Format, OnError, stop_at
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.source import Source
from l2s_cli.native import Byte, Vector, entry
from l2s_cli.native.primitives import find
from l2s_cli.search.text import append_text
from l2s_cli.tasks.algebra import words
from l2s_cli.tasks.algebra.derivations import derivations, solutions
from l2s_cli.tasks.algebra.equations import parse

WORD, ANSWER, DERIVATION = range(3)
KIND, NAME, VALUE, FIRST_SLOT = range(4)
MOST_WORDS, MOST_NUMBERS, MOST_ANSWERS = 2000, 50, 20
_LARGEST_PROBLEM = 1 << 20
_BLANKS = re.compile(r"[ \t\n]*")
# Where a sign between problems leads: "{" stands for a whole problem.
_MOVES = {
    "start": {"[": "opened", "{": "lines"},
    "lines": {"{": "lines"},
    "opened": {"{": "after", "]": "closed"},
    "after": {",": "comma", "]": "closed"},
    "comma": {"{": "after"},
    "closed": {"[": "opened"},
}


class _Objects:
    """Takes JSON text in pieces, and gives each problem with its line as soon as it is whole."""

    def __init__(self, name: str) -> None:
        self.name, self.text, self.line, self.state = name, "", 1, "start"
        self.characters = codecs.getincrementaldecoder("utf-8")()

    def feed(self, piece: bytes, last: bool) -> Iterator[tuple[int, dict[str, Any]]]:
        try:
            self.text += self.characters.decode(piece, last)
        except UnicodeDecodeError as error:
            line = self.line + self.text.count("\n") + error.object.count(b"\n", 0, error.start)
            raise DataError.at(self.name, line, "the text is not UTF-8; give its --encoding") from None
        at = self._move(0, 0)
        while at < len(self.text):
            sign, stop, moves = self.text[at], at + 1, _MOVES[self.state]
            if sign not in moves:
                cause = f"{sign!r} stands where {' or '.join(map(repr, moves))} should; problems are JSON objects"
                raise DataError.at(self.name, self.line, f"{cause}, in one array or one a line")
            if sign == "{":
                if (whole := self._object(at, last)) is None:
                    break
                yield self.line, whole[0]
                stop = whole[1]
            self.state, at = moves[sign], self._move(at, stop)
        self.text = self.text[at:]
        if last and self.state not in ("start", "lines", "closed"):
            raise DataError.at(self.name, self.line, "the array of problems has no closing ']'; is the file whole?")

    def _move(self, at: int, stop: int) -> int:
        blanks = _BLANKS.match(self.text, stop)
        assert blanks
        self.line += self.text.count("\n", at, blanks.end())
        return blanks.end()

    def _object(self, at: int, last: bool) -> tuple[dict[str, Any], int] | None:
        try:
            return json.JSONDecoder(parse_int=float).raw_decode(self.text, at)
        except RecursionError:
            raise DataError.at(self.name, self.line, "the JSON is nested too deeply to be a problem") from None
        except json.JSONDecodeError as error:
            if last or "\n" in self.text[error.pos :]:  # No token spans lines, so more text cannot mend it.
                line = self.line + self.text.count("\n", at, error.pos)
                raise DataError.at(
                    self.name, line, f"not valid JSON: {error.msg.lower().removesuffix(' at')}"
                ) from None
        if len(self.text) - at > _LARGEST_PROBLEM:
            raise DataError.at(self.name, self.line, "the problem is not valid JSON within 1 MB, which is the limit")
        return None


def _listed(problem: dict[str, Any], name: str, kind: type, wanted: str) -> list[Any]:
    values = [] if problem.get(name) is None else problem[name]
    if not isinstance(values, list) or not all(isinstance(value, kind) for value in values):
        raise ValueError(f"{name} must be a list of {wanted}")
    if len(values) > MOST_ANSWERS:
        raise ValueError(f"{name} has more than {MOST_ANSWERS} {wanted}, which is the limit")
    return values


def _rows(problem: dict[str, Any], derives: bool) -> list[tuple[object, ...]]:
    if not isinstance(question := problem.get("sQuestion"), str):
        raise ValueError("the problem needs its text, as a string named sQuestion")
    text = words.split(question) or [words.Word("")]
    if len(text) > MOST_WORDS or sum(word.value is not None for word in text) > MOST_NUMBERS:
        raise ValueError(f"the question is past the limit of {MOST_WORDS:,} words and {MOST_NUMBERS} numbers")
    answers = _listed(problem, "lSolutions", float, "numbers")
    if not all(abs(answer) <= words.LARGEST for answer in answers):
        raise ValueError(f"lSolutions must be finite numbers, up to {words.LARGEST:g}")
    trees = [parse(equation) for equation in _listed(problem, "lEquations", str, "strings")]
    found = derivations(trees, text) if derives or not answers else []
    if found and not answers:
        answers = solutions(found[0], text)
    return [
        *((WORD, word.stem, "" if word.value is None else word.value) for word in text),
        *((ANSWER, "", answer) for answer in answers),
        *((DERIVATION, one.template, one.key, *one.words) for one in found),
    ]


@entry
def _add_example(block: Block, start: int, number: int, labelled: bool) -> None:
    """Make an example of the tab-separated rows from `start` to the end of the text."""
    at = start
    while at < len(block.text):
        line, ended = block.add_line(number, at), False
        while not ended:
            field = block.fields.add()
            field.start, field.stop = at, find(block.text, at, (TAB, NEWLINE))
            ended, at = block.text[field.stop] == NEWLINE, field.stop + 1
        line.labelled = labelled
        block.end_line(line, at - 1)
    block.end_example(start, at)


def _append(block: Block, rows: list[tuple[object, ...]], number: int) -> None:
    text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    start = len(block.text)
    append_text(block.text, text.encode(errors="replace").decode())  # JSON may hold half of a surrogate pair.
    _add_example(block, start, number, rows[-1][KIND] != WORD)


def rows_of(block: Block, example: int) -> list[list[str]]:
    lines = block.examples[example]
    return [row.split("\t") for row in block.text_of(lines.text_start, lines.text_stop - 1).split("\n")]


def answers_of(visit: Visit) -> list[float]:
    return [float(row[VALUE]) for row in rows_of(visit.block, visit.example) if int(row[KIND]) == ANSWER]


class Problems(Format):
    unlabelled_hint = "no problem has lEquations or lSolutions"

    def __init__(self) -> None:
        self.labels = Labels(1)
        self.derives = True  # Only training needs the derivations.

    def read(self, source: Source, on_error: OnError = stop_at) -> Iterator[Block]:
        objects = _Objects(source.name)
        for piece in source.pieces():
            yield from self._block(source.name, objects.feed(piece, last=False), on_error)
        yield from self._block(source.name, objects.feed(b"", last=True), on_error)

    def _block(self, name: str, problems: Iterator[tuple[int, dict[str, Any]]], on_error: OnError) -> Iterator[Block]:
        block = Block(name)
        try:
            for line, problem in problems:
                try:
                    _append(block, _rows(problem, self.derives), line)
                except ValueError as error:
                    index = f" (iIndex {problem['iIndex']:.0f})" if isinstance(problem.get("iIndex"), float) else ""
                    on_error(DataError.at(name, line, f"{error}{index}"))
        except DataError:
            yield block
            raise
        yield block

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        raise TypeError("only the task, which holds the templates, can write an answer")
