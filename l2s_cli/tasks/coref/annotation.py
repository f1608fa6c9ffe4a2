"""Mentions in brackets: the last column of the CoNLL-2012 layout, or `Entity=` in CoNLL-U's MISC.

A word's labels are its sentence, its speaker, and then the last word and the entity of each mention that starts
at it, longest first. The answer has an entity for each mention, in that order.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch
from l2s_cli.formats.columns import Columns
from l2s_cli.formats.conllu import MISC, Conllu
from l2s_cli.formats.documents import Document, Documents, append
from l2s_cli.formats.format import LineFormat
from l2s_cli.formats.labels import Labels
from l2s_cli.native import Byte, Vector
from l2s_cli.tasks._ranking import outputs_of

SENTENCE, SPEAKER, MENTIONS = range(3)
_WORD_COLUMN, _SPEAKER_COLUMN, _FULL_WIDTH = 3, 9, 12
_BEGIN = re.compile(rb"\n#[ \t]*begin document")
_END = re.compile(rb"\n#[ \t]*end document")
_ON_NO_WORD = re.compile(rb"\n\d+[.-]\d+\t[^\n]*[\t|]Entity=")
_COLUMN_BRACKET = re.compile(r"(\()?(\d+)(\))?\|?")
_MISC_BRACKET = re.compile(r"(\()?([^()-]+)(?:-[^()]*)?(\))?")
_NOTHING = ("-", "_", "*")
_BY_ENTITY = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


class Span(NamedTuple):
    first: int
    last: int
    entity: int


def _in_columns(text: bytes) -> bool:
    return _BEGIN.search(b"\n" + text) is not None


def _entity_value(misc: str) -> str:
    if "Entity=" not in misc:
        return ""
    return next((item.removeprefix("Entity=") for item in misc.split("|") if item.startswith("Entity=")), "")


def _brackets(document: Document, word: int, cell: str, pattern: re.Pattern[str]) -> Iterator[tuple[str, str, str]]:
    at = 0
    while at < len(cell):
        found = pattern.match(cell, at)
        if not found or not (found[1] or found[3]):
            raise document.error(word, f"{cell[:60]!r} is not coreference; write (1 to open, 1) to close, or (1)")
        if "[" in found[2]:
            raise document.error(word, f"{cell[:60]!r} is part of a mention with gaps; make it continuous")
        yield found[1], found[2], found[3]
        at = found.end()


def _read_spans(document: Document, cells: list[str], pattern: re.Pattern[str]) -> list[Span]:
    spans = []
    entities: dict[str, int] = {}
    opened: dict[str, list[int]] = defaultdict(list)
    for word, cell in enumerate(cells):
        for opens, name, closes in _brackets(document, word, cell, pattern) if cell else ():
            if opens:
                opened[name].append(word)
            if closes and not opened[name]:
                raise document.error(word, f"a mention of entity {name} closes here but was not opened; add ({name}")
            if closes:
                spans.append(Span(opened[name].pop(), word, entities.setdefault(name, len(entities))))
    for word, name in sorted((words[0], name) for name, words in opened.items() if words):
        raise document.error(word, f"a mention of entity {name} opens here and is never closed; add {name})")
    return sorted(spans, key=lambda span: (span.first, -span.last))


def _column_cells(document: Document) -> tuple[list[str], list[str]]:
    """Each word's brackets and speaker. LitBank leaves the last column empty, so rows may differ by one."""
    if not _END.search(document.text):
        raise document.error(-1, "the document has no '#end document'; the file may be cut short")
    narrowest = (document.lines["stop_field"] - document.lines["first_field"]).min()
    cells = ["" if cell in _NOTHING else cell for cell in document.column(-1)]
    return cells, document.column(_SPEAKER_COLUMN) if narrowest >= _FULL_WIDTH else [""] * len(cells)


def _misc_cells(document: Document, sentences: list[int]) -> tuple[list[str], list[str]]:
    if found := _ON_NO_WORD.search(document.text):
        line = document.lines[0]
        number = line["number"] + document.text.count(b"\n", line["start"] - document.origin, found.end())
        cause = "Entity= stands on an empty node or a multiword token; only words can be in mentions"
        raise DataError.at(document.block.source, number, cause)
    stops = (document.examples["text_stop"] - document.origin).tolist()
    speakers = {bisect(stops, at): value for name, value, at in document.comments() if name == "speaker"}
    return list(map(_entity_value, document.column(MISC))), [speakers.get(sentence, "") for sentence in sentences]


def gold_spans(document: Document) -> list[Span]:
    return [
        Span(word, last, entity)
        for word, labels in enumerate(document.labels())
        for last, entity in zip(labels[MENTIONS::2], labels[MENTIONS + 1 :: 2])
    ]


def numbered(spans: list[Span]) -> list[int]:
    """The mentions' entities as an answer numbers them: from 1, in order of first mention."""
    numbers: dict[int, int] = {}
    return [numbers.setdefault(span.entity, len(numbers) + 1) for span in spans]


def _rewritten(document: Document, entities: list[int]) -> bytes:
    """The document with new entities. In CoNLL-U, what described the old ones goes with them."""
    in_columns, bounds = _in_columns(document.text), document.bounds(-1)
    # CorefUD's names, such as e12, are unique in a whole file; numbers are so in a document.
    named = not in_columns and re.search(rb"Entity=\([^\d]", document.text)
    prefix = f"d{document.lines['number'][0]}e" if named else ""
    opening, closing = defaultdict(list), defaultdict(list)
    for (first, last, _), entity in zip(gold_spans(document), entities):
        opening[first].append(f"({prefix}{entity}" + ")" * (first == last))
        if first < last:
            closing[last].append(f"{prefix}{entity})")
    pieces, at = [], 0
    for word in sorted(opening.keys() | closing.keys()):
        start, stop = bounds[word]
        brackets = opening[word] + closing[word][::-1]
        if not in_columns:
            if opening[word] and not opening[word][-1].endswith(")"):  # Or "(1" and "2)" would read as "(12)".
                brackets = closing[word][::-1] + opening[word]
            items = document.text[start:stop].decode().split("|")
            items = ["Entity=" + "".join(brackets) if item.startswith("Entity=") else item for item in items]
            brackets = [item for item in items if not item.startswith(_BY_ENTITY[1:])]
        pieces += [document.text[at:start], "|".join(brackets).encode()]
        at = stop
    text = b"".join([*pieces, document.text[at:]])
    lines = [line.rstrip(b" " if in_columns and line.strip() else None) for line in text.strip().split(b"\n")]
    return re.sub(rb"\n{3,}", b"\n\n", b"\n".join(lines)) + (b"\n" if in_columns else b"\n\n")


class Annotation(Documents):
    unlabelled_hint = "no document has a mention"

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.columns, self.conllu = Columns(labels, word=_WORD_COLUMN, comments=True), Conllu(labels)

    def sentence_format(self, text: bytes) -> LineFormat:
        return self.columns if _in_columns(text) else self.conllu

    def annotate(self, document: Document) -> None:
        sentences, in_columns = document.sentences(), _in_columns(document.text)
        cells, speakers = _column_cells(document) if in_columns else _misc_cells(document, sentences)
        spans = _read_spans(document, cells, _COLUMN_BRACKET if in_columns else _MISC_BRACKET)
        numbers = dict.fromkeys(("", *_NOTHING), 0)
        labels = [[sentence, numbers.setdefault(name, len(numbers))] for sentence, name in zip(sentences, speakers)]
        for first, last, entity in spans:
            labels[first] += last, entity
        document.join(labels, labelled=bool(spans))

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        for visit in batch.visits:
            append(out, _rewritten(Document.of(visit), outputs_of(batch, visit)))
