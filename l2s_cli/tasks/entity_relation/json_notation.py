"""The JSON in which CoNLL04's standard split circulates: a list of objects, or one a line.

An object has `tokens`; either `entities`, each with `start`, `end` and `type`, or `tags`, one a token; and
`relations`, each with `head`, `tail` and `type`, where head and tail count the entities from 0.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from l2s_cli.tasks.entity_relation.passages import Entity, Malformed, Notation, Passage

_BETWEEN = re.compile(r"\s*,?\s*")
_OPENING = {"I": "B", "E": "S", "L": "U"}
_TAG = re.compile(r"O|([BIESLU])(?:-(.+))?")


class _Decoder(json.JSONDecoder):
    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        try:
            return super().raw_decode(s, idx)
        except RecursionError:
            raise json.JSONDecodeError("Nested too deeply", s, idx) from None


def listed_records(text: str) -> Iterator[tuple[int, str]]:
    """The first line number and the text of each object in a JSON list. May raise `JSONDecodeError`."""
    at, line, decoder = text.index("[") + 1, 1, _Decoder()
    counted = 0
    while not text.startswith("]", at := _BETWEEN.match(text, at).end()):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, at), at
        _, at = decoder.raw_decode(text, at)
        yield line, text[counted:at]
    if text[at + 1 :].strip():
        raise json.JSONDecodeError("Text after the list", text, at + 1)


def _field(record: Any, name: str, kind: type, default: Any = ...) -> Any:
    value = record.get(name, default) if isinstance(record, dict) else ...
    if type(value) is not kind and (value is ... or value is not default):
        wanted = {list: "a list", int: "a whole number", str: "a string"}[kind]
        raise Malformed(f"{json.dumps(record)[:60]} needs '{name}', {wanted}")
    return value


def _tagged(tags: list[Any]) -> list[Entity]:
    entities: list[Entity] = []
    is_open = False
    for at, tag in enumerate(tags):
        if not (match := _TAG.fullmatch(str(tag))):
            raise Malformed(f"{tag!r} is not a tag such as O or B-Loc")
        prefix, kind = match.groups()
        if is_open and prefix in ("I", "E", "L") and entities[-1].type == kind:
            entities[-1] = entities[-1]._replace(stop=at + 1)
        elif prefix:
            entities.append(Entity(at, at + 1, kind))
        is_open = prefix in ("B", "I")
    return entities


class Json(Notation):
    def parse(self, record: str) -> Passage:
        try:
            given = json.loads(record, cls=_Decoder)
        except json.JSONDecodeError as error:
            raise Malformed(f"not JSON ({error.msg}); give a list of objects, or one object a line") from None
        words = [str(word) for word in _field(given, "tokens", list)]
        if "tags" in given and "entities" not in given:
            if len(_field(given, "tags", list)) != len(words):
                raise Malformed("'tags' needs one tag for each of the tokens")
            entities = _tagged(given["tags"])
        else:
            entities = [
                Entity(_field(one, "start", int), _field(one, "end", int), _field(one, "type", str, None))
                for one in _field(given, "entities", list)
            ]
        if not all(0 <= entity.start < entity.stop <= len(words) for entity in entities):
            raise Malformed("an entity lies outside the tokens; 'start' counts from 0, and 'end' is one past the last")
        passage = Passage(words, entities, {})
        for relation in _field(given, "relations", list, []):
            head, tail = _field(relation, "head", int), _field(relation, "tail", int)
            if not 0 <= min(head, tail) < max(head, tail) < len(entities):
                raise Malformed(f"{head} and {tail} are not two of the {len(entities)} entities, counted from 0")
            passage.relate(head, tail, _field(relation, "type", str))
        return passage

    def fill(self, record: str, types: list[str], relations: dict[tuple[int, int], str]) -> str:
        """One object a line, so that each can be written as soon as it is known."""
        given = json.loads(record)
        if "entities" in given:
            given["entities"] = [entity | {"type": kind} for entity, kind in zip(given["entities"], types)]
        else:
            tags = given["tags"]
            for (start, stop, _), kind in zip(_tagged(tags), types):
                letters = [tag[0] for tag in tags[start:stop]]
                if start and tags[start - 1] in (f"B-{kind}", f"I-{kind}"):  # It would continue the entity before.
                    letters[0] = _OPENING.get(letters[0], letters[0])
                tags[start:stop] = [f"{letter}-{kind}" for letter in letters]
        given["relations"] = [{"head": head, "tail": tail, "type": name} for (head, tail), name in relations.items()]
        return json.dumps(given, ensure_ascii=False) + "\n"
