"""Writing a document with new entities. What described the old ones is cleared, and what describes a mention stays."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence

from l2s_cli.sdk.documents import Document
from l2s_cli.sdk.formats import MISC
from l2s_cli.tasks.coref.annotation import ENTITY_ITEM, MentionReader, Span, gold_spans, in_columns

_COREFUD_FIELDS = ("eid", "etype", "head", "other")
_OF_OLD_ENTITIES = ("identity", "infstat", "link", "salience", "centering")  # As fields, or as keys in `other`.
_BETWEEN_ENTITIES = ("Bridge=", "SplitAnte=", "Split=")
_OPENING = re.compile(r"\([^()-]*-?([^()]*)")  # Its group is the fields after the entity.


def _brackets(spans: Sequence[Span], names: Sequence[str], fields: Sequence[str]) -> dict[int, list[str]]:
    """Each word's brackets. Those that close come before those that open, or "(1" and "2)" would read as "(12)"."""
    opening, whole, closing = (defaultdict[int, list[str]](list) for _ in range(3))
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


def _tidied(text: str, blanks: str) -> str:
    """The text without extra empty lines, or some kinds of blank at the end of a line."""
    if any(f"{blank}\n" in text for blank in blanks) or re.search(r"\n[ \t]+\n", text):
        text = "\n".join(line.rstrip(blanks) if line.strip() else "" for line in text.split("\n"))
    return re.sub(r"\n\n\n+", "\n\n", text.strip(" \t\n"))


@functools.lru_cache(maxsize=1 << 14)
def _kept_fields(names: tuple[str, ...], written: str) -> tuple[str, str, str]:
    """A mention's type, and what is to follow its entity's name: with that type, and without it."""
    fields = dict(zip(names, written.split("-", len(names) - 1)))
    fields |= {name: "" for name in fields if name in _OF_OLD_ENTITIES}
    if "other" in fields:
        kept = (one for one in fields["other"].split(",") if one.partition(":")[0] not in _OF_OLD_ENTITIES)
        fields["other"] = ",".join(kept)
    typed, untyped = ("-".join(["", *one.values()]).rstrip("-") for one in (fields, fields | {"etype": ""}))
    return fields.get("etype", ""), typed, untyped


class MentionFormat(MentionReader):
    """Reads documents, and writes them back."""

    declared: tuple[str, ...] = ()  # The fields of `Entity=`, which a file may list in its first document only.

    def answer_text(self, document: Document, outputs: list[int]) -> str:
        if not in_columns(document.text):
            return self._as_conllu(document, outputs)
        brackets = _brackets(gold_spans(document), list(map(str, outputs)), [""] * len(outputs))
        text = document.rewritten(-1, list(brackets), lambda word, _: "|".join(brackets[word]))
        return _tidied(text, " ")  # A final tab opens an empty column.

    def _as_conllu(self, document: Document, entities: list[int]) -> str:
        for _, value, _ in document.comments("global.Entity"):
            self.declared = tuple(value.split("-"))
        # CorefUD's names, such as e12, are unique in a whole file. Numbers need only be so in a document.
        unique = "eid" in self.declared or re.search(rb"Entity=\([^\d]", document.text)
        prefix, spans = f"d{document.line_number(0)}e" if unique else "", gold_spans(document)
        brackets = _brackets(spans, [f"{prefix}{one}" for one in entities], self._fields(document, spans, entities))

        def new_misc(word: int, old: str) -> str:
            value, items = "".join(brackets[word]), old.split("|")
            kept = [f"Entity={value}" if item.startswith("Entity=") else item for item in items]
            return "|".join([item for item in kept if not item.startswith(_BETWEEN_ENTITIES)])

        text = _tidied(document.rewritten(MISC, list(brackets), new_misc), " \t")
        return text if text.rpartition("\n")[2].startswith("#") else f"{text}\n"

    def _fields(self, document: Document, spans: list[Span], entities: list[int]) -> list[str]:
        """What follows each mention's entity. An entity keeps a type only if all its mentions had that one."""
        names, misc = (self.declared or _COREFUD_FIELDS)[1:], document.filled(MISC)
        written = (_OPENING.findall(ENTITY_ITEM.findall(misc[span.first])[0])[span.bracket] for span in spans)
        kept, types = [_kept_fields(names, fields) for fields in written], defaultdict(set)
        for entity, (kind, _, _) in zip(entities, kept):
            types[entity].add(kind)
        return [typed if len(types[entity]) == 1 else untyped for entity, (_, typed, untyped) in zip(entities, kept)]
