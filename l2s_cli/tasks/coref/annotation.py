"""Mentions in brackets: the last column of the CoNLL-2012 layout, or `Entity=` in CoNLL-U's MISC.

Each word gets the annotations `sentence` and `speaker`; and for each mention that starts at it, longest first, a
`mention_last`, an `entity` and a `bracket`. The answer has an entity for each mention, in that order.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from l2s_cli.sdk import Labels
from l2s_cli.sdk.documents import Columns, Document, Documents
from l2s_cli.sdk.formats import MISC, Conllu, LineFormat

_WORD_COLUMN, _SPEAKER_COLUMN, _FULL_WIDTH = 3, 9, 12
_BEGIN = re.compile(rb"\n#[ \t]*begin document")
_END = re.compile(rb"\n#[ \t]*end document")
_ON_NO_WORD = re.compile(rb"\n\d+[.-]\d+\t[^\n]*[\t|]Entity=")
_COLUMN_BRACKET = re.compile(r"(\()?(\d+)(\))?\|?")
_MISC_BRACKET = re.compile(r"(\()?([^()-]+)(?:-[^()]*)?(\))?")
ENTITY_ITEM = re.compile(r"(?<![^|])Entity=([^|]*)")


class Span(NamedTuple):
    first: int
    last: int
    entity: int
    bracket: int  # Its place among the brackets that open at its first word.


def in_columns(text: bytes) -> bool:
    """Whether a document has the CoNLL-2012 layout."""
    return _BEGIN.search(b"\n" + text) is not None


def _read_spans(document: Document) -> list[Span]:
    """The mentions that the brackets mark, by first word and then longest first."""
    if in_columns(document.text):
        cells, pattern = document.filled(-1), _COLUMN_BRACKET
    else:
        items = ((word, ENTITY_ITEM.search(misc)) for word, misc in document.filled(MISC).items() if "Entity=" in misc)
        cells, pattern = {word: item[1] for word, item in items if item}, _MISC_BRACKET
    spans = []
    entities: dict[str, int] = {}
    opened: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for word, cell in cells.items():
        at = bracket = 0
        while at < len(cell):
            found = pattern.match(cell, at)
            if not found or not (found[1] or found[3]):
                raise document.error(word, f"{cell[:60]!r} is not coreference; write (1 to open, 1) to close, or (1)")
            (opens, name, closes), at = found.groups(), found.end()
            if "[" in name:
                raise document.error(word, f"{cell[:60]!r} is part of a mention with gaps; make it continuous")
            if opens:
                opened[name].append((word, bracket))
                bracket += 1
            if closes and not opened[name]:
                raise document.error(word, f"a mention of entity {name} closes here but was not opened; add ({name}")
            if closes:
                first, place = opened[name].pop()
                spans.append(Span(first, word, entities.setdefault(name, len(entities)), place))
    if unclosed := [(words[0][0], name) for name, words in opened.items() if words]:
        word, name = min(unclosed)
        raise document.error(word, f"a mention of entity {name} opens here and is never closed; add {name})")
    return sorted(spans, key=lambda span: (span.first, -span.last))


def gold_spans(document: Document) -> list[Span]:
    """The mentions of a document that has been read."""
    rows = zip(*map(document.annotations, ("mention_last", "entity", "bracket")))
    return [Span(first, last, entity, bracket) for (first, last), (_, entity), (_, bracket) in rows]


def numbered(spans: list[Span]) -> list[int]:
    """The mentions' entities as an answer numbers them: from 1, in order of first mention."""
    numbers: dict[int, int] = {}
    return [numbers.setdefault(span.entity, len(numbers) + 1) for span in spans]


def _speakers(document: Document) -> dict[int, str]:
    """The speakers that are named, by word. LitBank leaves its last column empty, so rows may differ in width."""
    if in_columns(document.text):
        return document.filled(_SPEAKER_COLUMN) if min(document.widths()) >= _FULL_WIDTH else {}
    comments = document.comments("speaker")
    named = {document.sentence_at(at): name for _, name, at in comments if name not in ("", "-", "_", "*")}
    return {word: named[sentence] for word, sentence in enumerate(document.sentences()) if sentence in named}


class MentionReader(Documents):
    composes = True
    unlabelled_hint = "no document has a mention"

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.columns, self.conllu = Columns(labels, word=_WORD_COLUMN, comments=True), Conllu(labels)

    def sentence_format(self, text: bytes) -> LineFormat:
        return self.columns if in_columns(text) else self.conllu

    def annotate(self, document: Document) -> None:
        if in_columns(document.text):
            if not _END.search(document.text):
                raise document.error(-1, "the document has no '#end document'; the file may be cut short")
        elif found := _ON_NO_WORD.search(document.text):
            cause = "Entity= stands on an empty node or a multiword token; only words can be in mentions"
            raise document.error_at(found.end(), cause)
        spans, speakers = _read_spans(document), _speakers(document)
        numbers = {name: number for number, name in enumerate(dict.fromkeys(speakers.values()), 1)}
        document.attach("sentence", enumerate(document.sentences()))
        document.attach("speaker", [(word, numbers[name]) for word, name in speakers.items()])
        document.attach("mention_last", [(span.first, span.last) for span in spans])
        document.attach("entity", [(span.first, span.entity) for span in spans])
        document.attach("bracket", [(span.first, span.bracket) for span in spans])
        document.join(labelled=bool(spans))
