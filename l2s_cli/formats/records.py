"""Readers written in ordinary Python: text is cut into records, such as JSON objects, and each becomes one example."""

import abc
import codecs
import functools
import itertools
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import MISSING, Block
from l2s_cli.features.hashing import MASK, key
from l2s_cli.formats.cursor import BadLine, Cursor
from l2s_cli.formats.format import Format, OnError, stop_at
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.source import Source
from l2s_cli.formats.text import append_text
from l2s_cli.native import Byte, Vector

_TOKENS_A_BLOCK = 10_000
_LARGEST_OBJECT = 8 << 20
_BLANKS = re.compile(r"[ \t\n\ufeff]*")
# The signs that may come next in each state of reading JSON, and where they lead. "{" stands for a whole object.
_MOVES = {
    "start": {"[": "opened", "{": "lines"},
    "lines": {"{": "lines"},
    "opened": {"{": "after", "]": "closed"},
    "after": {",": "comma", "]": "closed"},
    "comma": {"{": "after"},
    "closed": {"[": "opened"},
}


class Record(NamedTuple):
    """The text of one example."""

    line: int  # The number of its first line in the file.
    text: str
    value: Any = None  # What it holds, if finding its end took parsing it.


class Tokens(NamedTuple):
    """One example. Each list has an item for each token, or is left empty."""

    words: Sequence[str]
    labels: Sequence[str | None] = ()
    columns: Sequence[Sequence[str]] = ()
    annotations: Mapping[str, Sequence[int]] = {}
    labelled: bool = False  # It has a gold answer, although its tokens have no labels.
    value: Any = None  # A Python object that the block keeps for it, if it is one token.


class BadRecord(ValueError):
    """What is wrong with a record, and on which of its lines, from 0."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.line = line


# Records in order. An error stands for one that can be skipped, and None for a place where the input may pause.
Found = Iterator[Record | DataError | None]


def json_records(pieces: Iterator[str], name: str) -> Found:
    """The objects of an array, or those that stand one after another, each as soon as it is whole."""
    text, line, state = "", 1, "start"
    for piece in itertools.chain(pieces, [None]):
        text, at = text + (piece or ""), 0
        while (start := _BLANKS.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            line, at, moves = line + text.count("\n", at, start), start, _MOVES[state]
            if text[at] not in moves:
                cause = f"{text[at]!r} stands where {' or '.join(map(repr, moves))} should"
                raise DataError.at(name, line, f"{cause}; give JSON objects, in one array or one a line")
            stop = at + 1
            if text[at] == "{":
                found, stop = _json_object(text, at, name, line, is_last=piece is None)
                if found is None:
                    break
                if isinstance(found, DataError) and moves["{"] != "lines":
                    raise found
                yield found
            state, line, at = moves[text[at]], line + text.count("\n", at, stop), stop
        text = text[at:]
        yield None
    if state not in ("start", "lines", "closed"):
        raise DataError.at(name, line, "the array has no closing ']'; is the file whole?")


def _json_object(text: str, at: int, name: str, line: int, is_last: bool) -> tuple[Record | DataError | None, int]:
    """The object at a place and where it ends; an error and the end of its line; or None if more text is needed."""
    try:
        value, stop = json.JSONDecoder().raw_decode(text, at)
        return Record(line, text[at:stop], value), stop
    except json.JSONDecodeError as error:
        cause, place = error.msg.lower().removesuffix(" at"), error.pos
    except (RecursionError, ValueError):
        cause, place = "it is nested too deeply, or has an endless number", at
    if not (is_last or "\n" in text[place:]):  # No token spans lines, so after a newline more text cannot mend it.
        if len(text) - at > _LARGEST_OBJECT:
            raise DataError.at(name, line, "the object is not valid JSON within 8 MB, which is the limit")
        return None, at
    if text[place - 1 : place + 1] == "\n{":  # The next object has begun, so the fault is in the line before.
        place -= 1
    stop = text.find("\n", place)
    failure = DataError.at(name, line + text.count("\n", at, place), f"not valid JSON: {cause}")
    return failure, len(text) if stop < 0 else stop


def decoded_pieces(source: Source) -> Iterator[str]:
    decoder, line = codecs.getincrementaldecoder("utf-8")(), 1
    try:
        for piece in source.pieces():
            yield decoder.decode(piece)
            line += piece.count(b"\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise DataError.at(source.name, line, "the text is not UTF-8; give its --encoding") from None


@functools.lru_cache(maxsize=1024)
def _annotation_key(name: str) -> int:
    return key(name) & MASK


def make_block(source: str, examples: list[tuple[Record, Tokens, list[int]]], composes: bool) -> Block:
    """Each example's text is its record. Its tokens' words and columns follow that."""
    strings: list[str] = []
    parts: dict[str, list[Any]] = {name: [] for name in ("text", "word", "action", "columns", "notes", "annotations")}
    for record, tokens, actions in examples:
        size, own = len(tokens.words), [*tokens.words, *itertools.chain.from_iterable(tokens.columns)]
        parts["text"].append(len(strings))
        parts["word"] += range(len(strings) + 1, len(strings) + 1 + size)
        strings.append(record.text)
        if composes and not "".join(own).isascii():
            own = [unicodedata.normalize("NFC", string) for string in own]
        strings += own
        parts["action"] += actions or [MISSING] * size
        parts["columns"] += map(len, tokens.columns) if tokens.columns else [0] * size
        parts["notes"] += [len(tokens.annotations)] * size
        names = list(map(_annotation_key, tokens.annotations))
        parts["annotations"] += zip(itertools.cycle(names), itertools.chain(*zip(*tokens.annotations.values())))
    encoded = [string.encode(errors="backslashreplace") for string in strings]
    ends = np.cumsum([0, *map(len, encoded)])
    ranges, sizes = np.stack([ends[:-1], ends[1:]], 1), [len(tokens.words) for _, tokens, _ in examples]
    bounds, texts = np.cumsum([0, *sizes]), ranges[parts["text"]]

    block = Block(source).set(text=np.frombuffer(b"".join(encoded), np.uint8), annotations=parts["annotations"])
    block.examples.assign(list(zip(bounds[:-1], bounds[1:], *texts.T)))
    block.fields.assign(
        np.delete(ranges, parts["text"] + parts["word"], 0).astype(np.int32).view(block.fields.array().dtype)
    )
    block.objects = [tokens.value for _, tokens, _ in examples if tokens.value is not None]
    block.lines.renew(bounds[-1])
    lines = block.lines.array()
    lines["number"] = np.repeat([record.line for record, _, _ in examples], sizes)
    lines["start"], lines["stop"] = np.repeat(texts[:, 0], sizes), np.repeat([*texts[1:, 0], ends[-1]], sizes)
    lines["word_start"], lines["word_stop"] = ranges[parts["word"]].T
    lines["action"], lines["head"], lines["weight"] = parts["action"], MISSING, 1
    lines["labelled"] = (lines["action"] != MISSING) | np.repeat([tokens.labelled for _, tokens, _ in examples], sizes)
    for kind, counts in (("field", parts["columns"]), ("annotation", parts["notes"])):
        lines[f"stop_{kind}"] = np.cumsum(counts)
        lines[f"first_{kind}"] = lines[f"stop_{kind}"] - counts
    return block


class LabelActions(dict[str | None, int]):
    """The action of each label that a reader in Python meets. One that the model cannot take raises `BadRecord`."""

    def __init__(self, labels: Labels) -> None:
        super().__init__({None: MISSING})
        self.labels = labels

    def __missing__(self, label: str) -> int:
        text = Vector[int](Byte)
        append_text(text, f"{label}\n".encode(errors="backslashreplace").decode())
        try:
            action = self.labels.read(Cursor(), text, 0, len(text) - 1)
        except BadLine as bad:
            raise BadRecord(self.labels.cause(bad, label)) from None
        if action <= self.labels.count:  # The numbers of unknown labels do not last.
            self[label] = action
        return action


class RecordFormat(Format):
    """Subclass it and define `tokens`. A task gets a record's text back from `sentence.source_text()`."""

    composes = True  # Whether accents are composed for the features. Models of format 1 were trained without that.

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self._actions = LabelActions(labels)

    def records(self, pieces: Iterator[str], name: str) -> Found:
        """Cut the text of the file with this name, which comes in pieces. By default, into JSON objects."""
        return json_records(pieces, name)

    @abc.abstractmethod
    def tokens(self, record: Record) -> Tokens:
        """The example that a record holds, with one token at least. Raises `BadRecord` if it is malformed."""

    def add_features(self, block: Block) -> None:
        """Give the tokens of a new block their features, unless the decoder makes them all."""

    def fill(self, record: str, outputs: list[int]) -> str:
        """The prediction for a record, with its last newline. By default, the label of each output."""
        names = self.labels.names()
        return " ".join(names[output - 1] if 0 < output <= len(names) else str(output) for output in outputs) + "\n"

    def state(self) -> dict[str, Any]:
        return {"composes": self.composes}

    def restore(self, state: dict[str, Any]) -> None:
        self.composes = state.get("composes", False)

    def read(self, source: Source, on_error: OnError = stop_at) -> Iterator[Block]:
        examples: list[tuple[Record, Tokens, list[int]]] = []
        size = 0
        for found in self._examples(source):
            if isinstance(found, tuple):
                examples.append(found)
                size += len(found[1].words)
            if examples and (size > _TOKENS_A_BLOCK or not isinstance(found, tuple)):
                block, examples, size = make_block(source.name, examples, self.composes), [], 0
                self.add_features(block)
                yield block
            if isinstance(found, DataError):
                on_error(found)

    def _examples(self, source: Source) -> Iterator[tuple[Record, Tokens, list[int]] | DataError | None]:
        try:
            for record in self.records(decoded_pieces(source), source.name):
                yield self._example(record, source.name) if isinstance(record, Record) else record
        except DataError:
            yield None  # The examples before it are still used.
            raise
        yield None

    def _example(self, record: Record, name: str) -> tuple[Record, Tokens, list[int]] | DataError:
        try:
            tokens = self.tokens(record)
            lists = (tokens.labels, tokens.columns, *tokens.annotations.values())
            if not tokens.words or any(len(items) not in (0, len(tokens.words)) for items in lists):
                raise BadRecord("an example needs a token at least, and in each of its lists an item for each token")
            return record, tokens, [self._actions[label] for label in tokens.labels]
        except BadRecord as bad:
            return DataError.at(name, record.line + bad.line, str(bad))

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        outputs, texts = batch.outputs.array(), []
        for visit in batch.visits:
            example = visit.example()
            record = visit.block.text_of(example.text_start, example.text_stop)
            texts.append(self.fill(record, outputs[visit.first_output : visit.stop_output].tolist()))
        append_text(out, "".join(texts).encode(errors="backslashreplace").decode())
