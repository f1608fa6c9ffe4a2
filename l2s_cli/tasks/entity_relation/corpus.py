"""A corpus of sentences, as blocks in the decoder's layout. Every line's fields are its sentence's words."""

import itertools
import json
from collections.abc import Iterable, Iterator

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import MISSING, Block
from l2s_cli.features.lexicon import Lexicon
from l2s_cli.formats.cursor import BadLine, Cursor
from l2s_cli.formats.format import Format, OnError, stop_at
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.source import Source
from l2s_cli.native import Byte, Vector
from l2s_cli.tasks.entity_relation.corp import Corp, corp_records
from l2s_cli.tasks.entity_relation.features import Describer, describe
from l2s_cli.tasks.entity_relation.json_notation import Json, listed_records
from l2s_cli.tasks.entity_relation.layout import ENTITY, NOTHING, PAIR
from l2s_cli.tasks.entity_relation.passages import MOST_ENTITIES, NO_RELATION, Malformed, Notation, Passage

_LINES_A_BLOCK = 10_000


def _lines(source: Source) -> Iterator[str | None]:
    """With None wherever the input may pause."""
    pending, number = bytearray(), 0
    for piece in itertools.chain(source.pieces(), [b"\n"]):
        pending += piece
        if b"\n" in piece:
            *whole, pending = pending.split(b"\n")
            for line in whole:
                number += 1
                try:
                    yield line.decode()
                except UnicodeDecodeError:
                    raise DataError.at(source.name, number, "not UTF-8; name the encoding with --encoding") from None
        yield None


def _records(source: Source) -> Iterator[tuple[int, str] | None]:
    lines, before = _lines(source), list[str | None]()
    for line in lines:
        before.append(line)
        if line and line.strip():
            break
    opening, lines = "".join(filter(None, before)).lstrip()[:1], itertools.chain(before, lines)
    if opening == "[":
        try:
            yield from listed_records("\n".join(line for line in lines if line is not None))
        except json.JSONDecodeError as error:
            raise DataError.at(source.name, error.lineno, f"not JSON ({error.msg}); is the file whole?") from None
    elif opening == "{":
        numbers = itertools.count(1)
        numbered = (None if line is None else (next(numbers), line) for line in lines)
        yield from (record for record in numbered if record is None or record[1].strip())
    else:
        yield from corp_records(lines)


def _notation(record: str) -> Notation:
    return Json() if record.lstrip().startswith("{") else Corp()


def _pairs(entities: int) -> Iterable[tuple[int, int]]:
    return itertools.permutations(range(entities), 2)


class _Draft:
    """The parts of a block, in lists."""

    def __init__(self) -> None:
        self.text = bytearray()
        self.examples: list[tuple[int, ...]] = []
        self.fields: list[tuple[int, int]] = []
        self.lines: list[tuple[int, ...]] = []  # Number, first and stop field, action, and the three labels.

    def _put(self, text: str) -> tuple[int, int]:
        start = len(self.text)
        self.text += text.encode(errors="backslashreplace")
        return start, len(self.text)

    def add(self, number: int, record: str, words: list[str], lines: list[tuple[int, ...]]) -> None:
        self.examples.append((len(self.lines), len(self.lines) + len(lines), *self._put(record)))
        self.lines += [(number, len(self.fields), len(self.fields) + len(words), *line) for line in lines]
        self.fields += map(self._put, words)

    def block(self, source: str) -> Block:
        block, table = Block(source), np.array(self.lines)
        block.set(text=np.frombuffer(self.text, np.uint8), examples=self.examples, fields=self.fields)
        block.lines.assign(np.zeros(len(table), block.lines.array().dtype))
        block.costs.assign(np.zeros(3 * len(table), block.costs.array().dtype))
        lines, block.costs.array()["action"] = block.lines.array(), table[:, 4:].ravel()
        lines["number"], lines["first_field"], lines["stop_field"], lines["action"] = table[:, :4].T
        lines["first_cost"], lines["weight"], lines["labelled"] = 3 * np.arange(len(table)), 1, table[:, 3] != MISSING
        lines["stop_cost"] = lines["first_cost"] + 3
        return block


class Corpus(Format):
    unlabelled_hint = "no entity has a type"

    def __init__(self, labels: Labels) -> None:
        self.labels, self._actions = labels, dict[str, int]()

    def _action(self, name: str) -> int:
        if name not in self._actions:
            text = Vector[int](Byte)
            text.assign(np.frombuffer(name.encode(errors="backslashreplace"), np.uint8))
            try:
                self._actions[name] = self.labels.read(Cursor(), text, 0, len(text))
            except BadLine as bad:
                raise Malformed(str(bad).format(text=name, labels=self.labels.describe())) from None
        return self._actions[name]

    def _lay_out(self, passage: Passage) -> list[tuple[int, ...]]:
        """Each line's action and labels. Pairs are labelled only if their entities are."""
        entities, relations = passage.entities, passage.relations
        if len(entities) > MOST_ENTITIES:
            raise Malformed(f"the sentence has more than {MOST_ENTITIES} entities, which is the limit; split it")
        lines = [(self._action(kind) if kind else MISSING, ENTITY, start, stop) for start, stop, kind in entities]
        for pair in _pairs(len(entities)):
            known = pair in relations or all(entities[side].type for side in pair)
            lines.append((self._action(relations.get(pair, NO_RELATION)) if known else MISSING, PAIR, *pair))
        return [*lines] or [(0, NOTHING, 0, 0)]

    def read(self, source: Source, on_error: OnError = stop_at) -> Iterator[Block]:
        draft, describer = _Draft(), Describer(lexicon=Lexicon())
        for found in itertools.chain(_records(source), [None]):
            error = None
            if found:
                number, record = found
                try:
                    passage = _notation(record).parse(record)
                    draft.add(number, record, passage.words, self._lay_out(passage))
                except Malformed as bad:
                    error = DataError.at(source.name, number + bad.line, str(bad))
            if draft.lines and (error or not found or len(draft.lines) > _LINES_A_BLOCK):
                block, draft = draft.block(source.name), _Draft()
                describe(describer, block)
                yield block
            if error:
                on_error(error)

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        names, written = self.labels.names(), []
        for visit in batch.visits:
            record = visit.block.text_of(visit.lines().text_start, visit.lines().text_stop)
            outputs = batch.outputs.array()[visit.first_output : visit.stop_output].tolist()
            answers = [names[action - 1] for action in outputs if action]
            entities = round(len(answers) ** 0.5)  # Each makes a pair with every other.
            related = {pair: name for pair, name in zip(_pairs(entities), answers[entities:]) if name != NO_RELATION}
            written.append(_notation(record).fill(record, answers[:entities], related))
        out.assign(np.append(out.array(), np.frombuffer("".join(written).encode(errors="backslashreplace"), np.uint8)))
