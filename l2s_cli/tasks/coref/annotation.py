"""Mentions in brackets: the last column of the CoNLL-2012 layout, or `Entity=` in CoNLL-U's MISC.

Each word gets the annotations `sentence` and `speaker`; and for each mention that starts at it, longest first, a
`mention_last` and an `entity`. The answer has an entity for each mention, in that order.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from l2s_cli.sdk import Labels
from l2s_cli.sdk.documents import Columns, Document, Documents
from l2s_cli.sdk.formats import MISC, Conllu, LineFormat

_WORD_COLUMN, _SPEAKER_COLUMN, _FULL_WIDTH = 3, 9, 12
_BEGIN = re.compile(rb"^#[ \t]*begin document", re.MULTILINE)
_END = re.compile(rb"\n#[ \t]*end document")
_ON_NO_WORD = re.compile(rb"\n\d+[.-]\d+\t[^\n]*[\t|]Entity=")
_COLUMN_BRACKET = re.compile(r"(?P<opens>\()?(?P<name>\d+)(?P<fields>)(?P<closes>\))?\|?")
_MISC_BRACKET = re.compile(r"(?P<opens>\()?(?P<name>[^()-]+)(?:-(?P<fields>[^()]*))?(?P<closes>\))?")
_NOTHING = ("-", "_", "*")


class Span(NamedTuple):
    first: int
    last: int
    entity: int
    fields: str = ""  # In CoNLL-U, what follows the entity's name in the opening bracket.


def in_columns(text: bytes) -> bool:
    """Whether a document has the CoNLL-2012 layout."""
    return _BEGIN.search(text) is not None


def _entity_value(misc: str) -> str:
    if "Entity=" not in misc:
        return ""
    return next((item.removeprefix("Entity=") for item in misc.split("|") if item.startswith("Entity=")), "")


def _brackets(document: Document, word: int, cell: str, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    at = 0
    while at < len(cell):
        found = pattern.match(cell, at)
        if not found or not (found["opens"] or found["closes"]):
            raise document.error(word, f"{cell[:60]!r} is not coreference; write (1 to open, 1) to close, or (1)")
        if "[" in found["name"]:
            raise document.error(word, f"{cell[:60]!r} is part of a mention with gaps; make it continuous")
        yield found
        at = found.end()


def read_spans(document: Document) -> list[Span]:
    """The mentions that the brackets mark, by first word and then longest first."""
    if in_columns(document.text):
        cells, pattern = ["" if cell in _NOTHING else cell for cell in document.column(-1)], _COLUMN_BRACKET
    else:
        cells, pattern = list(map(_entity_value, document.column(MISC))), _MISC_BRACKET
    spans = []
    entities: dict[str, int] = {}
    opened: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for word, cell in ((word, cell) for word, cell in enumerate(cells) if cell):
        for bracket in _brackets(document, word, cell, pattern):
            name = bracket["name"]
            if bracket["opens"]:
                opened[name].append((word, bracket["fields"] or ""))
            if bracket["closes"] and not opened[name]:
                raise document.error(word, f"a mention of entity {name} closes here but was not opened; add ({name}")
            if bracket["closes"]:
                first, fields = opened[name].pop()
                spans.append(Span(first, word, entities.setdefault(name, len(entities)), fields))
    if unclosed := [(words[0][0], name) for name, words in opened.items() if words]:
        word, name = min(unclosed)
        raise document.error(word, f"a mention of entity {name} opens here and is never closed; add {name})")
    return sorted(spans, key=lambda span: (span.first, -span.last))


def gold_spans(document: Document) -> list[Span]:
    """What `read_spans` gave when the document was read, less the fields."""
    pairs = zip(document.annotations("mention_last"), document.annotations("entity"))
    return [Span(first, last, entity) for (first, last), (_, entity) in pairs]


def numbered(spans: list[Span]) -> list[int]:
    """The mentions' entities as an answer numbers them: from 1, in order of first mention."""
    numbers: dict[int, int] = {}
    return [numbers.setdefault(span.entity, len(numbers) + 1) for span in spans]


def _speakers(document: Document) -> list[str]:
    """Each word's speaker; or none. LitBank leaves its last column empty, so rows may differ in width by one."""
    if in_columns(document.text):
        return document.column(_SPEAKER_COLUMN) if min(document.widths()) >= _FULL_WIDTH else []
    named = {document.sentence_at(at): value for name, value, at in document.comments() if name == "speaker"}
    return [named.get(sentence, "") for sentence in document.sentences()]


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
        spans, speakers = read_spans(document), _speakers(document)
        known = dict.fromkeys(name for name in speakers if name and name not in _NOTHING)
        numbers = {name: number for number, name in enumerate(known, 1)}
        document.attach("sentence", enumerate(document.sentences()))
        document.attach("speaker", [(word, numbers[name]) for word, name in enumerate(speakers) if name in numbers])
        document.attach("mention_last", [(span.first, span.last) for span in spans])
        document.attach("entity", [(span.first, span.entity) for span in spans])
        document.join(labelled=bool(spans))
