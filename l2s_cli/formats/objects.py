"""Examples that are Python objects, each with its gold answer apart: given from Python, or read from text."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from l2s_cli.errors import DataError
from l2s_cli.features.block import Block
from l2s_cli.formats.format import OnError, stop_at
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.records import BadRecord, Found, Record, RecordFormat, Tokens, json_records, make_block
from l2s_cli.formats.registry import FormatOptions
from l2s_cli.formats.source import Source

LINES, BLOCKS, JSON = "line", "block", "json"


class Case(NamedTuple):
    """An example and its gold answer, as they were given."""

    example: Any
    gold: Any  # None if there is none.
    prepared_gold: Any  # What the decoder is given for it.


def _lines(pieces: Iterator[str]) -> Iterator[Record | None]:
    """Each line as soon as it is whole, and None after each piece. The last line is an empty one."""
    unfinished: list[str] = []
    numbers = itertools.count(1)
    for piece in itertools.chain(pieces, ["\n\n"]):
        *ends, rest = piece.split("\n")
        for end in ends:
            yield Record(next(numbers), "".join([*unfinished, end]))
            unfinished.clear()
        unfinished.append(rest)
        yield None


def _blocks(pieces: Iterator[str]) -> Found:
    """The runs of lines between empty ones. A record's value is the list of its lines."""
    lines: list[str] = []
    for line in _lines(pieces):
        if line is None:
            yield None
        elif line.text.strip():
            lines.append(line.text)
        elif lines:
            yield Record(line.line - len(lines), "\n".join(lines), lines)
            lines = []


class ObjectFormat(RecordFormat):
    """A block has one line for each example, and that line's `Case` in its `objects`."""

    holds_objects = True
    options = (FormatOptions.objects,)
    unlabelled_hint = "no example has a gold answer; give y, or have the task's reader return one"

    def __init__(
        self,
        labels: Labels,
        unit: str = LINES,
        reader: Callable[[Any], Any] | None = None,
        prepare_gold: Callable[[Any, Any, Callable[[str], int]], Any] | None = None,
        needs_gold: bool = True,
    ) -> None:
        """The `reader` gives an example and its gold answer for each `unit` of text."""
        super().__init__(labels)
        self.unit, self.reader, self.prepare_gold, self.needs_gold = unit, reader, prepare_gold, needs_gold

    def read(self, source: Source, on_error: OnError = stop_at) -> Iterator[Block]:
        if self.reader is None:
            raise DataError(f"{source.name}: to read a file, the task needs read_line, read_block or read_json")
        return super().read(source, on_error)

    def records(self, pieces: Iterator[str], name: str) -> Found:
        if self.unit == LINES:
            return (line for line in _lines(pieces) if line is None or line.text.strip())
        return _blocks(pieces) if self.unit == BLOCKS else json_records(pieces, name)

    def tokens(self, record: Record) -> Tokens:
        assert self.reader
        pair = _called(self.reader, record.text if self.unit == LINES else record.value)
        if not (isinstance(pair, tuple) and len(pair) == 2):
            raise BadRecord(f"read_{self.unit} must return an example and its gold answer, or None for that")
        return self.tokens_of(*pair)

    def tokens_of(self, example: Any, gold: Any) -> Tokens:
        """The one token that stands for an example. Raises `BadRecord` if the task cannot use the gold answer."""
        prepared = gold
        if self.prepare_gold and gold is not None:
            prepared = _called(self.prepare_gold, example, gold, self._named_action)
        return Tokens([""], labelled=gold is not None or not self.needs_gold, value=Case(example, gold, prepared))

    def block_of(self, source: str, examples: list[tuple[int, Tokens]]) -> Block:
        """A block of examples that came with no text, each with its place in the data, from 0."""
        return make_block(source, [(Record(place + 1, ""), tokens, []) for place, tokens in examples], False)

    def _named_action(self, label: str) -> int:
        if self.labels.named and not (isinstance(label, str) and label):
            raise BadRecord(f"a label is a string that is not empty, and {label!r} is not")
        return self._actions[label]


def _called(function: Callable[..., Any], *arguments: Any) -> Any:
    """What a task's function makes of the data. If it fails, the data is taken to be at fault."""
    try:
        return function(*arguments)
    except BadRecord:
        raise
    except Exception as error:
        name = getattr(function, "__name__", "reader")
        raise BadRecord(f"the task's {name} raised {type(error).__name__}: {error}") from error
