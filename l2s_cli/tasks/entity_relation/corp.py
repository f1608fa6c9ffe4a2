"""Roth and Yih's `.corp` notation, in which CoNLL04 was released.

A row has nine columns: sentence, entity type, index, O, part of speech, word, O, O, O. An entity takes one row, its
words joined by `/`. After an empty line come the relations, each as two indices and a name, and another empty line.
"""

from collections.abc import Iterable, Iterator

from l2s_cli.tasks.entity_relation.passages import Entity, Malformed, Notation, Passage

_TYPE, _INDEX, _WORD = 1, 2, 5
_WORD_COLUMNS, _RELATION_COLUMNS = 9, 3
_OUTSIDE, _UNKNOWN = "O", "_"


def _columns(line: str) -> list[str]:
    return [column.strip() for column in line.strip().split("\t")] if "\t" in line.strip() else line.split()


def corp_records(lines: Iterable[str | None]) -> Iterator[tuple[int, str] | None]:
    """Each sentence's first line number and its text. None, for a pause in the input, is passed on."""
    record: list[str] = []
    number = blanks = 0
    for line in lines:
        if line is None:
            yield None
            continue
        number += 1
        columns = _columns(line)
        opens = len(columns) > _RELATION_COLUMNS and (blanks > 0 or columns[_INDEX] == "0")
        if record and (opens or (blanks > 0 and not columns)):
            yield number - len(record), "\n".join(record)
            record, blanks = [], 0
        if record or columns:
            record.append(line)
            blanks += not columns
    if record:
        yield number + 1 - len(record), "\n".join(record)


class Corp(Notation):
    def parse(self, record: str) -> Passage:
        passage, entity_at, rows = Passage([], [], {}), dict[str, int](), 0
        for number, line in enumerate(record.split("\n")):
            columns = _columns(line)
            if "|" in line and len(columns) != _WORD_COLUMNS:
                raise Malformed("this looks like VW text, which entity_relation reads with --search 10", number)
            if len(columns) == _WORD_COLUMNS:
                if columns[_INDEX] != str(rows):
                    raise Malformed(f"the index is '{columns[_INDEX]}' where {rows} belongs; mend the row", number)
                kind, start, rows = columns[_TYPE], len(passage.words), rows + 1
                words = [word for word in columns[_WORD].split("/") if word] or [columns[_WORD]]
                passage.words.extend("," if word == "COMMA" else word for word in words)
                if kind != _OUTSIDE:
                    entity_at[columns[_INDEX]] = len(passage.entities)
                    passage.entities.append(Entity(start, len(passage.words), None if kind == _UNKNOWN else kind))
            elif len(columns) == _RELATION_COLUMNS and rows:
                head, tail, name = columns
                if head not in entity_at or tail not in entity_at or head == tail:
                    raise Malformed(f"{head} and {tail} are not the indices of two entities of the sentence", number)
                passage.relate(entity_at[head], entity_at[tail], name, number)
            elif columns:
                raise Malformed(f"a word's row has 9 columns and a relation's 3; this has {len(columns)}", number)
        return passage

    def fill(self, record: str, types: list[str], relations: dict[tuple[int, int], str]) -> str:
        rows = [columns for columns in map(_columns, record.split("\n")) if len(columns) == _WORD_COLUMNS]
        entities = [row for row in rows if row[_TYPE] != _OUTSIDE]
        for row, kind in zip(entities, types):
            row[_TYPE] = kind
        related = [[entities[head][_INDEX], entities[tail][_INDEX], name] for (head, tail), name in relations.items()]
        return "".join("\t".join(row) + "\n" for row in (*rows, [], *related, []))
