"""What a Python caller may give as data: files, lines of text, or examples made of Python values."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from pathlib import PurePath
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

from l2s_cli.api.labels import ClassNames, HasNotes
from l2s_cli.api.tables import Columns, as_array, rows_as_array
from l2s_cli.api.texts import as_json_lines
from l2s_cli.errors import DataError
from l2s_cli.features.block import Block
from l2s_cli.features.builder import encoded, is_numeric
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.format import Format, LineFormat, OnError
from l2s_cli.formats.own_features import has_own_features
from l2s_cli.formats.source import Source
from l2s_cli.formats.templates import Templated
from l2s_cli.formats.values import ValueReader
from l2s_cli.formats.vw_text import VwText
from l2s_cli.formats.vw_values import FeatureReader
from l2s_cli.formats.word_values import WordReader
from l2s_cli.runtime.dataset import BlockSource

if TYPE_CHECKING:
    from l2s_cli.formats.objects import ObjectFormat

File: TypeAlias = str | os.PathLike[str]
Example: TypeAlias = Any  # A line, features, a list of tokens, or for a task of one's own any object.
Data: TypeAlias = File | Iterable[os.PathLike[str]] | Iterable[Example]

NAME = "<data>"
_BLOCK_SIZE = 1 << 17  # A block is full once it has about this many features, cells and steps.
_LINES_AT_ONCE = 2000
_ENDED = object()


def value_reader(format: Format, names: ClassNames) -> ValueReader | None:
    """What reads Python values for a format; None if it takes only text."""
    if isinstance(format, VwText):
        return FeatureReader(format, names.name)
    return WordReader(format, names.name) if isinstance(format, Templated) and not format.holds_texts else None


def as_text(example: Any, label: Any = None) -> str:
    """An example that is given as its text, or as the lines of that."""
    if label is not None:
        raise DataError("this model's lines hold their own labels; leave out y")
    if isinstance(example, str):
        text = example + "\n"
    elif isinstance(example, list | tuple) and all(isinstance(line, str) for line in example):
        text = "".join([line.rstrip("\r\n") + "\n" for line in example])
    else:
        raise DataError("this model reads files or lines of text, not features")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def with_hint(format: Format, error: DataError) -> DataError:
    """An error in lines of text, with advice in case they were meant as words."""
    if format.name == "conll" and format.labels.lenient:
        return DataError(f"{error}; strings are read as rows of columns, so give each sentence as a list of words")
    return error


def refuse_misread_words(format: Format, block: Block) -> None:
    """Words such as "Marie Curie" look like rows of columns, but for their labels, most of which are unknown."""
    if format.name == "conll" and format.labels.lenient and len(block.lines):
        lines = block.lines.array()
        unknown = lines[lines["action"] > format.labels.count]
        if 2 * len(unknown) >= len(lines) and "\t" not in (row := block.text_of(*unknown[["start", "stop"]][0])):
            raise with_hint(format, DataError(f"{row!r} does not end in one of the model's labels"))


def _has_a_number_a_word(example: Any, labels: Any) -> bool:
    if not (isinstance(example, list | tuple) and isinstance(labels, list | tuple) and len(example) == len(labels)):
        return False
    has_words = all(isinstance(word, str) and (word == "|" or "|" not in word) for word in example)  # Not VW text.
    return has_words and all(isinstance(label, int | np.integer) for label in labels)


def are_tags(y: Any, X: Any) -> bool:
    """Whether labels come as a tagger's do: a list of names for each example, or a whole number for each word."""
    rows = (one for one in y if not isinstance(one, Sized) or len(one)) if isinstance(y, list | tuple) else iter(())
    first = next(rows, None)
    if not isinstance(first, list | tuple):
        return False
    if any(isinstance(label, str) for label in first):
        return True
    return isinstance(X, list | tuple) and all(map(_has_a_number_a_word, X, y)) and any(len(one) > 1 for one in X)


def _sliceable(values: Any) -> Any:
    return values if values is None or isinstance(values, np.ndarray) else list(values)


class _Lines(Source):
    """Strings as the text of a file. If any of them spans several lines, each is a whole example."""

    def __init__(self, items: Iterable[Any], multiline: bool) -> None:
        super().__init__(NAME, content=b"")
        self.items, self.multiline = items, multiline

    def _bytes(self) -> Iterator[bytes]:
        items, gap = iter(self.items), "\n"
        while some := list(itertools.islice(items, _LINES_AT_ONCE)):
            if not all(isinstance(line, str) for line in some):
                raise DataError("the data began as lines of text, so it cannot go on with other values")
            lines = [line.rstrip("\r\n") for line in some]
            if self.multiline and any("\n" in line for line in lines):
                gap = "\n\n"
            yield encoded(gap.join(lines) + gap)


class Values(BlockSource):
    """Lines or examples that a caller holds or generates, with any labels and weights beside them."""

    name = NAME

    def __init__(self, X: Any, y: Any = None, weights: Any = None) -> None:
        self.items, self.labels, self.weights = X, y, weights
        self.has_tags = are_tags(y, X)
        self.stage: HasNotes = SimpleNamespace(notes={})  # It keeps the labels as they were given.
        self.is_matrix = is_numeric(X) and X.ndim == 2
        if self.is_matrix:  # It is read in slices.
            self.labels, self.weights = y, weights = [_sliceable(one) for one in (y, weights)]
        if self.is_matrix or isinstance(X, list | tuple | np.ndarray):
            self.head = [] if self.is_matrix else X
            self.count = X.shape[0] if self.is_matrix else len(X)
            for name, beside in (("y", y), ("sample_weight", weights)):
                if isinstance(beside, Sized) and len(beside) != self.count:
                    raise DataError(f"{name} has {len(beside)} entries for {self.count} examples")
        else:
            rest, self.head = iter(X), []
            for item in rest:  # The first that is not empty shows what kind of data this is.
                self.head.append(item)
                if not isinstance(item, list | tuple) or item:
                    break
            self.items = itertools.chain(self.head, rest)
        self._unanswered: dict[int, bool] = {}  # By place, the examples that were empty (True) or skipped (False).
        self._markers: dict[int, int] = {}  # By place, how many words at its head the reader left out.

    def hold(self) -> None:
        """Run any generators now, so that the data can be read again, or sent to workers."""
        self.items, self.labels, self.weights = (
            list(one) if isinstance(one, Iterator) else one for one in (self.items, self.labels, self.weights)
        )

    @property
    def can_be_read_again(self) -> bool:  # type: ignore[override]
        return not any(isinstance(one, Iterator) for one in (self.items, self.labels, self.weights))

    def __getstate__(self) -> dict[str, Any]:
        """Workers need no more of the stage than its notes."""
        return vars(self) | {"stage": SimpleNamespace(notes=self.stage.notes)}

    def are_words(self) -> bool:
        """Whether its examples are sequences of strings that are no lines of VW text."""
        first = next((one for one in self.head if isinstance(one, list | tuple | np.ndarray) and len(one)), ())
        if len(first) and has_own_features(first[0]):
            return True
        return all(isinstance(token, str) for token in first) and 2 * sum("|" in one for one in first) < len(first)

    def are_objects(self) -> bool:
        """Whether its examples can be neither lines of text nor lists of tokens."""
        if self.is_matrix:
            return True
        first = next((one for one in self.head if not isinstance(one, list | tuple) or one), "")
        if isinstance(first, Mapping) or not isinstance(first, Iterable):
            return not isinstance(first, os.PathLike)
        return isinstance(first, list | tuple | np.ndarray) and not all(isinstance(one, Iterable) for one in first)

    def blocks(self, format: Format, on_error: OnError) -> Iterator[Block]:
        if format.holds_objects:
            return self._read_objects(cast("ObjectFormat", format), on_error)
        multiline = not isinstance(format, LineFormat) or format.multiline
        has_labels = self.labels is not None or self.weights is not None
        if len(self.head) and not has_labels and all(isinstance(item, str) for item in self.head):
            return self._read_lines(format, _Lines(self.items, multiline), on_error)
        reader = value_reader(format, ClassNames(format.labels, self.stage))
        if reader is None or (len(self.head) and reader.is_text(self.head[0])):
            texts = (as_text(example, label) + "\n" for _, example, label, _ in self._rows())
            return format.read(_Lines(texts, multiline), on_error)
        return self._read_matrix(reader, on_error) if self.is_matrix else self._read(reader, self._rows(), on_error)

    @staticmethod
    def _read_lines(format: Format, lines: _Lines, on_error: OnError) -> Iterator[Block]:
        for block in format.read(lines, lambda error: on_error(with_hint(format, error))):
            refuse_misread_words(format, block)
            yield block

    def _rows(self) -> Iterator[tuple[int, Any, Any, Any]]:
        """Each example's place, the example, its label and its weight."""
        labels = itertools.repeat(None) if self.labels is None else iter(self.labels)
        weights = itertools.repeat(None) if self.weights is None else iter(self.weights)
        self.count = 0
        for example in self.items:
            label, weight = next(labels, _ENDED), next(weights, _ENDED)
            if label is _ENDED or weight is _ENDED:
                raise DataError(f"X has more examples than the {self.count} entries of y or sample_weight")
            self.count += 1
            yield self.count - 1, example, label, weight
        for name, given, rest in (("y", self.labels, labels), ("sample_weight", self.weights, weights)):
            if given is not None and next(rest, _ENDED) is not _ENDED:
                raise DataError(f"{name} has more entries than the {self.count} examples")

    def _read(
        self, reader: ValueReader, rows: Iterable[tuple[int, Any, Any, Any]], on_error: OnError
    ) -> Iterator[Block]:
        builder = reader.builder
        for place, example, label, weight in rows:
            before = builder.position()
            if sum(before) > _BLOCK_SIZE:
                yield self._block(reader, on_error)
                before = builder.position()
            if label is None and (markers := reader.markers(example)):
                self._markers[place], example = markers, example[markers:]
            try:
                if not reader.add(place, example, label, weight):
                    self._unanswered[place] = True
            except DataError as error:
                builder.truncate(*before)
                self._skip(place, error, on_error)
        yield self._block(reader, on_error)

    def _read_objects(self, format: "ObjectFormat", on_error: OnError) -> Iterator[Block]:
        from l2s_cli.formats.records import BadRecord

        if self.weights is not None:
            raise DataError("a task takes no sample_weight; scale its loss instead")
        rows = self._rows()
        while some := list(itertools.islice(rows, _LINES_AT_ONCE)):
            examples = []
            for place, example, gold, _ in some:
                try:
                    examples.append((place, format.tokens_of(example, gold)))
                except BadRecord as bad:
                    self._skip(place, DataError(str(bad)), on_error)
            if examples:
                yield format.block_of(NAME, examples)

    def _read_matrix(self, reader: ValueReader, on_error: OnError) -> Iterator[Block]:
        matrix, count = self.items, self.count
        cells = matrix.size  # Of a sparse matrix, those that it stores.
        at_once = max(_BLOCK_SIZE * count // (cells + 8 * count + 1), 1)
        for first in range(0, count, at_once):
            part = slice(first, first + at_once)
            rows, beside = matrix[part], [None if one is None else one[part] for one in (self.labels, self.weights)]
            if reader.add_matrix(first, rows, *beside):
                yield self._block(reader, on_error)
            else:
                each = [itertools.repeat(None) if one is None else one for one in beside]
                yield from self._read(reader, zip(itertools.count(first), rows, *each), on_error)

    def _block(self, reader: ValueReader, on_error: OnError) -> Block:
        """The examples that have been listed."""
        block, cursor = reader.new_block(NAME), Cursor()
        while error := reader.fill(cursor, block):
            self._skip(cursor.line - 1, error, on_error)
        return block

    def _skip(self, place: int, error: DataError, on_error: OnError) -> None:
        on_error(DataError(f"X[{place}]: {error}"))
        self._unanswered[place] = False

    def aligned(self, answers: list[Any], after_markers: Callable[[int, Any], Any]) -> list[Any]:
        """An answer for each example that was given and not skipped. The model saw no empty one, and no marker."""
        if not (self._unanswered or self._markers):
            return answers
        rest, aligned = iter(answers), []
        for place in range(self.count):
            if self._unanswered.get(place, True):
                answer = [] if place in self._unanswered else next(rest)
                aligned.append(after_markers(self._markers[place], answer) if place in self._markers else answer)
        return aligned


def _items_of(X: Any) -> Any:
    """The data as something to iterate over: files, lines, examples, or the rows of a matrix."""
    if isinstance(X, str) and ("|" in X or "\n" in X) and not os.path.exists(X):  # noqa: PTH110
        raise DataError("a string alone names a file; give text as a list of lines, or to predict_single")
    if isinstance(X, str | os.PathLike):
        return [PurePath(X)]
    if hasattr(X, "tocsr") or hasattr(X, "__array__"):
        return as_array(X)
    if isinstance(X, Mapping | bytes) or not isinstance(X, Iterable):
        raise DataError("data is a file's name, or a list of lines or examples")
    return X


class Input:
    """One call's data, which is `files` or else `values`."""

    def __init__(self, X: Any, y: Any = None, weights: Any = None, is_flat: bool = False) -> None:
        """If the learner `is_flat`, each example is one line, so that lists of numbers are the rows of a table."""
        items = _items_of(X)
        self.is_matrix = is_numeric(items) and items.ndim == 2  # As the caller gave it.
        if is_flat:
            items = rows_as_array(items)
        y, weights = (np.asarray(one) if hasattr(one, "__array__") else one for one in (y, weights))
        if isinstance(weights, list | np.ndarray) and len(weights) and not np.any(np.asarray(weights) != 0):
            raise DataError("every weight in sample_weight is zero")
        self.values = Values(items, y, weights)
        self.files: tuple[str, ...] = ()
        self.format: str | None = None  # That of its values, where the model's own may be another.
        self.texts: list[str] | None = None  # For a treebank's model, those that its values stand for.
        if len(self.values.head) and isinstance(self.values.head[0], os.PathLike):
            if y is not None or weights is not None:
                raise DataError("a file holds its own labels and weights; leave out y and sample_weight")
            self.files = tuple(map(os.fspath, self.values.items))
        # These are all that the choice of a format can depend on.
        self.suffixes = tuple(sorted({"".join(PurePath(path).suffixes[-2:]) for path in self.files}))
        names = list(X.columns) if hasattr(X, "columns") else None
        self.columns = Columns(items.shape[1], names) if self.values.is_matrix else None

    def read_as(self, format: str) -> None:
        self.format, self.suffixes = format, (format,)

    def read_as_texts(self) -> None:
        """Take each example as a whole text, and its label as the spans in it."""
        if self.values.weights is not None:
            raise DataError("texts have no weights; leave out sample_weight")
        self.values = Values(as_json_lines(self.values.items, self.values.labels))
        self.read_as("jsonl")

    def sources(self, stage: HasNotes) -> list[Any]:
        """The data as a job on this stage takes it."""
        self.values.stage = stage
        return list(self.files) or [self.values]
