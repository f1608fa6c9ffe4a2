"""The JSON in which CoNLL04's standard split circulates: a list of objects, or one a line.

An object has `tokens`; either `entities`, each with `start`, `end` and `type`, or `tags`, one a token; and
`relations`, each with `head`, `tail` and `type`, where head and tail count the entities from 0.
"""

import json
import re
from typing import Any

from l2s_cli.sdk.records import BadRecord
from l2s_cli.tasks.entity_relation.passages import Entity, Passage

_OPENING = {"I": "B", "E": "S", "L": "U"}
_TAG = re.compile(r"O|([BIESLU])(?:-(.+))?")


def _field(record: Any, name: str, kind: type, default: Any = ...) -> Any:
    value = record.get(name, default) if isinstance(record, dict) else ...
    if type(value) is not kind and (value is ... or value is not default):
        wanted = {list: "a list", int: "a whole number", str: "a string"}[kind]
        raise BadRecord(f"{json.dumps(record)[:60]} needs '{name}', {wanted}")
    return value


def _tagged(tags: list[Any]) -> list[Entity]:
    entities: list[Entity] = []
    is_open = False
    for at, tag in enumerate(tags):
        if not (match := _TAG.fullmatch(str(tag))):
            raise BadRecord(f"{tag!r} is not a tag such as O or B-Loc")
        prefix, kind = match.groups()
        if is_open and prefix in ("I", "E", "L") and entities[-1].type == kind:
            entities[-1] = entities[-1]._replace(stop=at + 1)
        elif prefix:
            entities.append(Entity(at, at + 1, kind))
        is_open = prefix in ("B", "I")
    return entities


def parse(given: dict[str, Any]) -> Passage:
    words = [str(word) for word in _field(given, "tokens", list)]
    if "tags" in given and "entities" not in given:
        if len(_field(given, "tags", list)) != len(words):
            raise BadRecord("'tags' needs one tag for each of the tokens")
        entities = _tagged(given["tags"])
    else:
        entities = [
            Entity(_field(one, "start", int), _field(one, "end", int), _field(one, "type", str, None))
            for one in _field(given, "entities", list)
        ]
    if not all(0 <= entity.start < entity.stop <= len(words) for entity in entities):
        raise BadRecord("an entity lies outside the tokens; 'start' counts from 0, and 'end' is one past the last")
    passage = Passage(words, entities, {})
    for relation in _field(given, "relations", list, []):
        head, tail = _field(relation, "head", int), _field(relation, "tail", int)
        if not 0 <= min(head, tail) < max(head, tail) < len(entities):
            raise BadRecord(f"{head} and {tail} are not two of the {len(entities)} entities, counted from 0")
        passage.relate(head, tail, _field(relation, "type", str))
    return passage


def fill(given: dict[str, Any], types: list[str], relations: dict[tuple[int, int], str]) -> str:
    """The object with these answers in place of its own, on one line. A relation that stays keeps its other keys."""
    if "entities" in given:
        given["entities"] = [entity | {"type": kind} for entity, kind in zip(given["entities"], types)]
    else:
        tags = given["tags"]
        for (start, stop, _), kind in zip(_tagged(tags), types):
            letters = [tag[0] for tag in tags[start:stop]]
            if start and tags[start - 1] in (f"B-{kind}", f"I-{kind}"):  # It would continue the entity before.
                letters[0] = _OPENING.get(letters[0], letters[0])
            tags[start:stop] = [f"{letter}-{kind}" for letter in letters]
    before = {(one["head"], one["tail"], one["type"]): one for one in given.get("relations", [])}
    given["relations"] = [
        before.get((head, tail, name), {"head": head, "tail": tail, "type": name})
        for (head, tail), name in relations.items()
    ]
    return json.dumps(given, ensure_ascii=False) + "\n"
