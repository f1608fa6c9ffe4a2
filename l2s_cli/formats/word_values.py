"""Lists of words, or of rows of columns, for a model whose features come from templates."""

import itertools
import unicodedata
from numbers import Real
from typing import Any

from l2s_cli.errors import DataError
from l2s_cli.features import builder as step
from l2s_cli.features.block import Block
from l2s_cli.features.builder import Builder, Steps, decoded, encoded
from l2s_cli.formats.conllu import NAMES, Conllu
from l2s_cli.formats.cursor import TAB, Cursor
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.own_features import Named, add_own_features, has_own_features, listed
from l2s_cli.formats.templates import NEEDS_OWN_FEATURES, Templated
from l2s_cli.formats.values import NameClass, ValueReader, tokens_and_labels
from l2s_cli.native import Struct, entry, kernel


class RowShape(Struct):
    width: int
    word: int  # The word's column, from 0.
    labels: Labels


@kernel
def _add_row(shape: RowShape, steps: Steps, block: Block, number: int) -> None:
    line = block.add_line(number, steps.name)
    for column in range(shape.width):
        field = block.fields.add()
        field.start, field.stop = steps.name, steps.name + int(steps.take_value())
        steps.name = field.stop + 1
        if column == shape.word:
            line.word_start, line.word_stop = field.start, field.stop
        if column + 1 < shape.width:
            block.text[field.stop] = TAB  # A writer then shows the row as a file would have it.
    line.zero_based = shape.labels.base == 0
    block.end_line(line, steps.name - 1)


@entry
def add_sentences(shape: RowShape, steps: Steps, cursor: Cursor, block: Block) -> None:
    while steps.kind() == step.EXAMPLE:
        opening, row = steps.name, len(block.lines)
        cursor.line = int(steps.take()) + 1
        for _ in range(int(steps.take())):
            _add_row(shape, steps, block, cursor.line)
        while steps.kind() == step.CLASS:
            steps.take()
            start, stop = steps.take_name(block.text)
            if stop > start:
                line = block.lines[row]
                line.action, line.labelled = shape.labels.read(cursor, block.text, start, stop), True
            row += 1
        block.end_example(opening, steps.name)
    steps.rewind()


def _is_document_start(token: Any) -> bool:
    word = token[0] if isinstance(token, (tuple, list)) and token else token
    return isinstance(word, str) and word == "-DOCSTART-"


class WordReader(ValueReader):
    """A token is a word, or a tuple of the word and the other columns that the model reads.

    The tuple may end in a dictionary of the user's own features. Then every token's must, now and in prediction.
    """

    format: Templated

    def __init__(self, format: Templated, name_class: NameClass) -> None:
        super().__init__(format, Builder(), name_class)
        self._shape = RowShape(labels=format.labels)
        self._places: list[int] = []  # The column of each of a token's values. The first token settles them.
        self._width = 0
        self._own: dict[int, list[Named]] = {}  # By the place of each example that is listed, its tokens' own features.

    def add(self, place: int, example: Any, label: Any, weight: Any) -> bool:
        if weight is not None:
            raise DataError("sample_weight needs y, and a learner that is regression or oaa")
        tokens, labels = tokens_and_labels(example, label)
        if not tokens:
            return False
        if not self.format.templates and not self._places:
            self.format.takes_own_features = has_own_features(tokens[0])
        if self.format.takes_own_features:
            if not all(map(has_own_features, tokens)):
                raise DataError(NEEDS_OWN_FEATURES)
            self._own[place] = [listed(token[-1]) for token in tokens]
            tokens = [token[:-1] for token in tokens]
        if not self._places:
            self._lay_out(len(tokens[0]) if isinstance(tokens[0], tuple | list) else 1)
        cells = self._cells(tokens) if self._width == 1 else self._rows(tokens)
        classes = [] if label is None else [b"" if one is None else self.name_class(one) for one in labels]
        self.builder.steps += (step.EXAMPLE, place)
        self.builder.add_rows(len(tokens), cells, classes)
        return True

    def sample(self) -> Any:
        row = ["a"] * len(self.format.places(1))
        return [[*row, {}] if self.format.takes_own_features else row]

    def _lay_out(self, count: int) -> None:
        self._places = self.format.places(count)
        rows = self.format.rows
        self._width = len(rows.names) if isinstance(rows, Conllu) else max(self._places) + 1
        self._shape.set(width=self._width, word=self._places[0])

    def _cells(self, values: Any) -> list[bytes]:
        try:
            if unicodedata.is_normalized("NFC", "".join(values)):
                return list(map(str.encode, values))
        except (TypeError, UnicodeEncodeError):  # Not all are ordinary strings.
            pass
        return list(map(self._cell, values))

    def _cell(self, value: Any) -> bytes:
        if isinstance(value, tuple | list) and len(value) == 1:
            return self._cell(value[0])
        if not isinstance(value, str | bytes | Real):
            raise DataError(f"this model reads words, not {value!r}")
        text = decoded(value)
        return encoded(unicodedata.normalize("NFC", text) if self.format.composes else text)

    def _rows(self, tokens: list[Any]) -> list[bytes]:
        """The cells of each row in turn. The columns that the model does not read hold `_`, or the word's number."""
        columns = [[b"_"] * len(tokens)] * self._width
        columns[0] = [b"%d" % number for number in range(1, len(tokens) + 1)]
        for place, values in zip(self._places, zip(*map(self._values, tokens))):
            columns[place] = self._cells(values)
        return list(itertools.chain.from_iterable(zip(*columns)))

    def _values(self, token: Any) -> Any:
        count = len(self._places)
        values = token if isinstance(token, tuple | list) else [token]
        if count > 1 and isinstance(token, str):  # It cannot be a word alone, so it is a row of text.
            values = token.split("\t" if "\t" in token else None)
        if len(values) != count:
            wanted = "words" if count == 1 else f"a word and its other columns, {count} values in all"
            raise DataError(f"this model reads {wanted}, not {token!r}")
        return values

    def is_text(self, example: Any) -> bool:
        if self.format.name != "conllu" or not isinstance(example, list):
            return False
        return any(isinstance(line, str) and line.count("\t") == len(NAMES) - 1 for line in example)

    def markers(self, example: Any) -> int:
        """CoNLL-2003 opens each document with -DOCSTART-, which the command answers with O."""
        if not isinstance(example, (list, tuple)):
            return 0
        count = 0
        while count < len(example) and _is_document_start(example[count]):
            count += 1
        return count if count and "O" in self.format.labels.names() else 0

    def follow(self, cursor: Cursor, block: Block) -> None:
        first = block.examples.size
        try:
            add_sentences(self._shape, self.builder.listed, cursor, block)
        finally:  # The examples before a bad one are used too.
            self.format.add_features(block, first, with_own=True)
            if self.format.takes_own_features and block.examples.size > first:
                numbers = block.lines.array()["number"][block.examples.array()["first"][first:]].tolist()
                features = [one for number in numbers for one in self._own.pop(number - 1)]
                add_own_features(block, features, self.format.own_names)
