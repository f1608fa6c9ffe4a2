"""Roth and Yih's `.corp` notation, in which CoNLL04 was released.

A row has nine columns: sentence, entity type, index, O, part of speech, word, O, O, O. An entity takes one row, its
words joined by `/`. After an empty line come the relations, each as two indices and a name, and another empty line.
A line that starts with `#` is a comment.
"""

import itertools
from collections.abc import Iterable, Iterator

from l2s_cli.sdk.records import BadRecord, Record
from l2s_cli.tasks.entity_relation.passages import Entity, Passage

_TYPE, _INDEX, _WORD = 1, 2, 5
_WORD_COLUMNS, _RELATION_COLUMNS = 9, 3
_OUTSIDE, _UNKNOWN = "O", "_"


def _columns(line: str) -> list[str]:
    if line.startswith("#"):
        return []
    return [column.strip() for column in line.strip().split("\t")] if "\t" in line.strip() else line.split()


def records(pieces: Iterable[str]) -> Iterator[Record | None]:
    """Each sentence, with the comments above it. None marks the end of each piece of text."""
    lines: list[str] = []  # Those of the sentence so far.
    unfinished, number, rows, blanks = "", 0, 0, 0
    for piece in itertools.chain(pieces, ["\n"]):
        *whole, unfinished = (unfinished + piece).split("\n")
        for line in whole:
            number, columns, is_blank = number + 1, _columns(line), not line.strip()
            opens = len(columns) > _RELATION_COLUMNS and (blanks > 0 or columns[_INDEX] == "0")
            if rows and (opens or (blanks > 0 and is_blank)):
                size = len(lines)
                while opens and lines[size - 1].startswith("#"):
                    size -= 1
                yield Record(number - len(lines), "\n".join(lines[:size]))
                lines, rows, blanks = lines[size:], 0, 0
            if lines or not is_blank:
                lines.append(line)
                rows, blanks = rows + bool(columns), blanks + (rows > 0 and is_blank)
        yield None
    if lines:
        yield Record(number + 1 - len(lines), "\n".join(lines))


def parse(record: str) -> Passage:
    passage, entity_at, rows = Passage([], [], {}), dict[str, int](), 0
    for number, line in enumerate(record.split("\n")):
        columns = _columns(line)
        if columns and "|" in line and len(columns) != _WORD_COLUMNS:
            raise BadRecord("this looks like VW text, which entity_relation reads with --search 10", number)
        if len(columns) == _WORD_COLUMNS:
            if columns[_INDEX] != str(rows):
                raise BadRecord(f"the index is '{columns[_INDEX]}' where {rows} belongs; mend the row", number)
            kind, start, rows = columns[_TYPE], len(passage.words), rows + 1
            words = [word for word in columns[_WORD].split("/") if word] or [columns[_WORD]]
            passage.words.extend("," if word == "COMMA" else word for word in words)
            if kind != _OUTSIDE:
                entity_at[columns[_INDEX]] = len(passage.entities)
                passage.entities.append(Entity(start, len(passage.words), None if kind == _UNKNOWN else kind))
        elif len(columns) == _RELATION_COLUMNS and rows:
            head, tail, name = columns
            if head not in entity_at or tail not in entity_at or head == tail:
                raise BadRecord(f"{head} and {tail} are not the indices of two entities of the sentence", number)
            passage.relate(entity_at[head], entity_at[tail], name, number)
        elif columns:
            raise BadRecord(f"a word's row has 9 columns and a relation's 3; this has {len(columns)}", number)
    return passage


def fill(record: str, types: list[str], relations: dict[tuple[int, int], str]) -> str:
    """The record with these answers in place of its own. Its comments come first."""
    comments = "".join(f"{line}\n" for line in record.split("\n") if line.startswith("#"))
    rows = [columns for columns in map(_columns, record.split("\n")) if len(columns) == _WORD_COLUMNS]
    if not rows:
        return comments
    entities = [row for row in rows if row[_TYPE] != _OUTSIDE]
    for row, kind in zip(entities, types):
        row[_TYPE] = kind
    related = [[entities[head][_INDEX], entities[tail][_INDEX], name] for (head, tail), name in relations.items()]
    return comments + "".join("\t".join(row) + "\n" for row in (*rows, [], *related, []))
