"""Writing a document with new entities. What described the old ones is cleared, and what describes a mention stays."""

import re
from collections import defaultdict
from collections.abc import Sequence

from l2s_cli.sdk.documents import Document
from l2s_cli.sdk.formats import MISC
from l2s_cli.tasks.coref.annotation import Span, gold_spans, in_columns, read_spans

_COREFUD_FIELDS = ("eid", "etype", "head", "other")
_OF_OLD_ENTITIES = ("identity", "infstat", "link", "salience", "centering")  # As fields, or as keys in `other`.
_BETWEEN_ENTITIES = ("Bridge=", "SplitAnte=", "Split=")


def _brackets(spans: Sequence[Span], names: Sequence[str], fields: Sequence[str]) -> dict[int, list[str]]:
    """Each word's brackets. Those that close come before those that open, or "(1" and "2)" would read as "(12)"."""
    opening, whole, closing = defaultdict(list), defaultdict(list), defaultdict(list)
    for span, name, described in zip(spans, names, fields):
        if span.first == span.last:
            whole[span.first].append(f"({name}{described})")
        else:
            opening[span.first].append(f"({name}{described}")
            closing[span.last].insert(0, f"{name})")
    return {
        word: closing[word] + opening[word] + whole[word] if opening[word] else whole[word] + closing[word]
        for word in sorted({*opening, *whole, *closing})
    }


def _replaced(document: Document, column: int, cells: dict[int, str]) -> str:
    """The text with some words' cells replaced, and without extra empty lines."""
    pieces, at, bounds = [], 0, document.bounds(column)
    for word, cell in cells.items():
        pieces += [document.spelled(at, bounds[word][0]), cell]
        at = bounds[word][1]
    lines = "".join([*pieces, document.spelled(at, len(document.text))]).strip(" \t\n").split("\n")
    blanks = " " if in_columns(document.text) else " \t"  # In columns, a final tab opens an empty one.
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip(blanks) if line.strip() else "" for line in lines))


class Writer:
    def __init__(self) -> None:
        self.declared: Sequence[str] = ()  # The fields of `Entity=`, which a file may list in its first document only.

    def text(self, document: Document, entities: list[int]) -> str:
        """The document, less its last newline."""
        if not in_columns(document.text):
            return self._as_conllu(document, entities)
        brackets = _brackets(gold_spans(document), list(map(str, entities)), [""] * len(entities))
        return _replaced(document, -1, {word: "|".join(listed) for word, listed in brackets.items()})

    def _as_conllu(self, document: Document, entities: list[int]) -> str:
        for name, value, _ in document.comments():
            if name == "global.Entity":
                self.declared = value.split("-")
        # CorefUD's names, such as e12, are unique in a whole file. Numbers need only be so in a document.
        unique = "eid" in self.declared or re.search(rb"Entity=\([^\d]", document.text)
        prefix = f"d{document.line_number(0)}e" if unique else ""
        spans, bounds, cells = read_spans(document), document.bounds(MISC), {}
        names = [f"{prefix}{entity}" for entity in entities]
        for word, brackets in _brackets(spans, names, self._kept_fields(spans, entities)).items():
            old = document.spelled(*bounds[word])
            items = [item for item in old.split("|") if not item.startswith(_BETWEEN_ENTITIES)]
            cells[word] = "|".join(f"Entity={''.join(brackets)}" if one.startswith("Entity=") else one for one in items)
        text = _replaced(document, MISC, cells)
        return text if text.rpartition("\n")[2].startswith("#") else f"{text}\n"

    def _kept_fields(self, spans: list[Span], entities: list[int]) -> list[str]:
        """What follows each mention's entity. An entity keeps a type only if all its mentions had that one."""
        names = (self.declared or _COREFUD_FIELDS)[1:]
        described = [dict(zip(names, span.fields.split("-", len(names) - 1))) for span in spans]
        types = defaultdict(set)
        for entity, fields in zip(entities, described):
            types[entity].add(fields.get("etype"))
        for entity, fields in zip(entities, described):
            for name, value in fields.items():
                if name in _OF_OLD_ENTITIES or (name == "etype" and len(types[entity]) > 1):
                    fields[name] = ""
                elif name == "other":
                    kept = (one for one in value.split(",") if one.partition(":")[0] not in _OF_OLD_ENTITIES)
                    fields[name] = ",".join(kept)
        return ["-".join(["", *fields.values()]).rstrip("-") for fields in described]
