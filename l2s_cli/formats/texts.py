"""Whole texts, raw or in JSON, as the sentences of a tagger.

A block holds, for each text, its JSON on one line (empty for raw text) and then the text that was cut. That is the
text of each of its sentences' examples. A word's two annotations, `start` and `end`, count the user's own characters.
"""

import bisect
import itertools
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.block import MISSING, Block
from l2s_cli.features.hashing import MASK, key
from l2s_cli.formats import overlaps
from l2s_cli.formats.accents import composed_with_places
from l2s_cli.formats.conll import Conll
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.cutting import Cutter, Rules, cut
from l2s_cli.formats.format import LARGEST_EXAMPLE, LineFormat, OnError, stop_at
from l2s_cli.formats.json_layouts import LabelledText, read_record
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import printable
from l2s_cli.formats.records import BadRecord, LabelActions, Record, decoded_pieces, json_records
from l2s_cli.formats.source import Source
from l2s_cli.formats.span_tags import OUTSIDE
from l2s_cli.formats.templates import Templated
from l2s_cli.formats.word_sample import WORDS_SEEN
from l2s_cli.native import entry
from l2s_cli.options import Options, Settings

_START, _END = key("start") & MASK, key("end") & MASK
_SURROGATE = re.compile("[\ud800-\udfff]")
_OBJECT = re.compile(r'\s*\{\s*"')
_SPREAD_OUT = re.compile(rb"\s*(?:\[\s*(?:\{|\]?\s*$)|\{[ \t]*\n)")  # An array, or an object on several lines.
_NUMBERED = "\x1e"  # Opens a line that `chunks` has made of an object, before the number of that object's line.
_NUMBERED_LINE = re.compile(_NUMBERED + r"(\d{1,18})")


class _Entry(NamedTuple):
    """A line of input that is ready to be cut."""

    number: int
    given: LabelledText
    places: NDArray[Any] | None  # If its accents have been composed, where each character was.
    start: int  # In the block: its JSON, its text, and their end.
    text_start: int
    stop: int


@entry
def _add_sentences(cutter: Cutter, block: Block, number: int, start: int, stop: int) -> None:
    """A text with no words gets an empty one, so that it too is answered."""
    if not len(cutter.words):
        empty = cutter.words.add()
        empty.first_byte = empty.stop_byte = stop
        empty.action, empty.closes = MISSING, True
    for word in cutter.words:
        line, field = block.add_line(number, word.first_byte), block.fields.add()
        line.word_start, line.word_stop = field.start, field.stop = word.first_byte, word.stop_byte
        line.action, line.labelled = word.action, word.action != MISSING
        line.first_annotation = len(block.annotations)
        for name, value in ((_START, word.start), (_END, word.end)):
            annotation = block.annotations.add()
            annotation.name, annotation.value = name, value
        line.stop_annotation = len(block.annotations)
        block.end_line(line, word.stop_byte)
        if word.closes:
            block.end_example(start, stop)


def _loaded(line: str) -> Any:
    try:
        return json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.lower().removesuffix(' at')} at character {error.pos + 1}"
    except (RecursionError, ValueError):
        cause = "it is nested too deeply, or has an endless number"
    hint = "a line holds one whole object" if line.lstrip().startswith("{") else "for raw text, give --format text"
    raise BadRecord(f"not valid JSON ({cause}); {hint}")


def _readable(text: str) -> tuple[str, NDArray[Any] | None]:
    """As `composed_with_places`. Half of a surrogate pair, which JSON may hold, becomes a character that UTF-8 has."""
    return (text, None) if text.isascii() else composed_with_places(_SURROGATE.sub("\ufffd", text))


def _words_of(given: LabelledText) -> list[str]:
    return [_readable(given.text[start:end])[0] for start, end in given.words or ()]


class Texts(Templated):
    """`--format jsonl` and `--format text`. Training learns where to cut from all of a file before it reads any."""

    holds_texts, multiline = True, False

    def __init__(
        self, settings: Settings, labels: Labels, name: str, label_key: str | None, options: Options, is_sure: bool
    ) -> None:
        """Unless it `is_sure` of the name "text", a line that starts as a JSON object does is read as one."""
        is_of_columns = settings.stored.get("format") == "conll"
        super().__init__(settings, Conll(labels) if is_of_columns else Conll.of_words(labels, 1), options)
        self.name, self.label_key = name, None if is_of_columns else label_key
        self.may_be_json = name == "jsonl" or not is_sure
        self.unlabelled_hint = (
            'no text has labels; give JSON Lines such as {"text": "in Paris", "spans": [[3, 8, "LOC"]]},'
            " or name the labels' key with --label_column"
        )
        self.actions, self.cutter = LabelActions(labels), Cutter(Rules())
        self._entries: deque[_Entry | DataError] = deque()
        self._next_line = 0

    @property
    def divisible(self) -> bool:  # type: ignore[override]
        """Training's workers must not cut a file at a line end, since it may be one JSON array."""
        return self.labels.lenient

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        if columns := self._read_columns():
            raise OptionError(
                f"the model reads {' and '.join(columns)} beside each word, which text does not have;"
                " train it with --feature_columns none"
            )
        self.cutter = Cutter(Rules.restored(self.cutting))

    def used_columns(self) -> dict[str, int]:
        return {"the words": 0}

    # Cutting the input into lines

    def _last_boundary(self, text: bytearray, start: int) -> int:
        return LineFormat._last_boundary(self, text, start)

    def chunks(self, source: Source, cursor: Cursor, limit: int = LARGEST_EXAMPLE) -> Iterator[bytearray]:
        """Each line of a chunk holds one text, even if the objects come in an array or are spread over lines."""
        pieces, head = source.pieces(), b""
        for piece in pieces:  # It waits for no more than a line that must be answered.
            head += piece
            if len(head.lstrip()) > 1 or b"\n" in (head.lstrip() if self.name == "jsonl" else head):
                break
        resumed = _Pieces(source, itertools.chain([head], pieces))
        if not (self.may_be_json and _SPREAD_OUT.match(head) and (self.name == "jsonl" or b'"' in head[:200])):
            yield from LineFormat.chunks(self, resumed, cursor, limit)
            return
        lines = bytearray()
        for found in json_records(decoded_pieces(resumed), source.name):
            if isinstance(found, DataError):
                raise found
            if isinstance(found, Record):
                lines += f"{_NUMBERED}{found.line} {found.text.replace(chr(10), ' ')}\n".encode()
            elif lines:
                yield lines
                lines = bytearray()

    def read(self, source: Source, on_error: OnError = stop_at) -> Iterator[Block]:
        cursor = Cursor(line=1)
        chunks: Iterable[bytearray] = self.chunks(source, cursor)
        if not self.labels.lenient and source.size() is not None:
            chunks = list(chunks)
            self._learn_cutting(chunks)
        yield from self.blocks(source, chunks, cursor, on_error)

    def _learn_cutting(self, chunks: list[bytearray]) -> None:
        from l2s_cli.formats.cutting_rules import fit_to_spans, rules_of_words

        marked, sentences, words = [], [], 0
        for chunk in chunks:
            for _, _, given in self._lines(bytes(chunk), 1):
                if isinstance(given, LabelledText) and given.spans is not None:
                    text, places = _readable(given.text)
                    edges = [span[:2] for span in given.spans]
                    marked.append((text, edges if places is None else np.searchsorted(places, edges).tolist()))
                elif isinstance(given, LabelledText) and given.tags and words < WORDS_SEEN:
                    sentences.append(_words_of(given))
                    words += len(given.tags)
        is_new = self.cutting is None
        rules = rules_of_words(sentences) if sentences and is_new else Rules.restored(self.cutting)
        fit_to_spans(rules, marked, is_new and not self.labels.restored)
        self.cutting, self.cutter = rules.state(), Cutter(rules)

    # Reading lines

    def _lines(self, chunk: bytes, first: int) -> Iterator[tuple[int, bytes, LabelledText | BadRecord]]:
        """Each text's line number, its JSON if it has any, and the text or what is wrong with it."""
        for number, written in enumerate(chunk.split(b"\n")[:-1], first):
            try:
                line = written.decode()
                if self.may_be_json and (numbered := _NUMBERED_LINE.match(line)):
                    number, line, written = int(numbered[1]), line[numbered.end() :], written[numbered.end() :]
                if self.name == "text" and not (self.may_be_json and _OBJECT.match(line)):
                    yield number, b"", LabelledText(line)
                elif line.strip():
                    yield number, written, read_record(_loaded(line), self.label_key)
            except UnicodeDecodeError:
                yield number, b"", BadRecord("the text is not UTF-8; name its encoding, as in --encoding latin-1")
            except BadRecord as bad:
                yield number, b"", bad

    def prepare(self, cursor: Cursor, block: Block) -> None:
        written, text = block.text.tobytes(), bytearray()
        self._entries.clear()
        self._next_line = cursor.line + written.count(b"\n")
        for number, record, given in self._lines(written, cursor.line):
            if isinstance(given, BadRecord):
                self._entries.append(DataError.at(block.source, number, printable(str(given))))
                continue
            readable, places = _readable(given.text) if given.words is None else (" ".join(_words_of(given)), None)
            if not record and places is not None:
                record = json.dumps({"text": given.text}).encode()
            start = len(text)
            text += b"%b\n%b\n" % (record, readable.encode())
            self._entries.append(_Entry(number, given, places, start, start + len(record) + 1, len(text) - 1))
        block.set(text=np.frombuffer(text or b"\n", np.uint8), original=np.frombuffer(written, np.uint8))

    def parse_until_error(self, cursor: Cursor, block: Block) -> DataError | None:
        first = len(block.examples)
        try:
            while self._entries:
                if isinstance(line := self._entries.popleft(), DataError):
                    return line
                try:
                    self._add(line, block)
                except BadRecord as bad:
                    return DataError.at(block.source, line.number, printable(str(bad)))
        finally:
            self.add_features(block, first)
        cursor.set(at=len(block.text), line=self._next_line)
        return None

    def skip(self, cursor: Cursor, block: Block) -> None:
        """The bad line has been taken from those that are waiting."""

    def _add(self, line: _Entry, block: Block) -> None:
        given, words = line.given, self.cutter.words
        if given.words is None:
            cut(self.cutter, block.text, line.text_start, line.stop)
        else:
            self._take_words(given, line.text_start)
        if line.places is not None:
            for edge in ("start", "end"):
                words.array()[edge] = line.places[words.array()[edge]]
        if given.spans is not None:
            self._label_words(given)
        _add_sentences(self.cutter, block, line.number, line.start, line.stop)

    def _take_words(self, given: LabelledText, at: int) -> None:
        rows: list[tuple[int, ...]] = []
        for (start, end), word, tag in itertools.zip_longest(given.words or (), _words_of(given), given.tags):
            stop = at + len(word.encode())
            rows.append((start, end, at, stop, self._action(tag), len(rows) + 1 == len(given.words or ()), 0))
            at = stop + 1
        self.cutter.words.assign(rows)

    def _action(self, tag: str | int | None) -> int:
        if not isinstance(tag, int):
            return self.actions[tag]
        if self.labels.collected and self.labels.lenient:
            return MISSING
        if self.labels.collected or not self.labels.named:
            raise BadRecord("its tags are numbers; list their names from 0 on, as in --named_labels O,B-PER,I-PER")
        if not 0 <= tag < self.labels.count:
            raise BadRecord(f"the tag {tag} is not one of the {self.labels.count} in --named_labels, counted from 0")
        return tag + 1

    def _label_words(self, given: LabelledText) -> None:
        """A span that starts or ends inside a word takes all of it. Training cuts its words so that none does."""
        words = self.cutter.words.array()
        starts, ends, spans = words["start"].tolist(), words["end"].tolist(), []
        for start, end, label in given.spans or ():
            if overlaps.JOINER in label or label.startswith(overlaps.CONTINUED):
                raise BadRecord(
                    f"a label cannot hold {overlaps.JOINER} or start with {overlaps.CONTINUED}; rename {label}"
                )
            spans.append((bisect.bisect_right(ends, start), bisect.bisect_left(starts, end), label))
        outside = self.actions[OUTSIDE]
        actions = [MISSING if given.is_partial else outside] * len(words)
        for first, stop, kind in overlaps.segments(spans):
            actions[first] = self.actions[f"B-{kind}"]
            actions[first + 1 : stop] = [self.actions[f"I-{kind}"] for _ in range(first + 1, stop)]
        words["action"] = actions
        if not self.labels.lenient:  # Prediction's sentences must not depend on the labels.
            for first, stop, _ in spans:
                words["closes"][first : stop - 1] = False

    # Reading a block back

    def text_of(self, held: str) -> tuple[dict[str, Any], LabelledText]:
        """From the text of an example, the JSON object that its sentence is from, and what that holds."""
        record, _, text = held.partition("\n")
        if not record:
            return {"text": text}, LabelledText(text)
        value = _loaded(record)
        return value, read_record(value, self.label_key)


class _Pieces(Source):
    """A source whose reading has begun."""

    def __init__(self, source: Source, pieces: Iterator[bytes]) -> None:
        super().__init__(source.name)
        self._pieces = pieces

    def pieces(self) -> Iterator[bytes]:
        return self._pieces
