"""What a Python caller may give as data: files, lines, or examples made of feature dictionaries."""

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from l2s_cli.api.features import feature_text, number
from l2s_cli.api.labels import Spellings
from l2s_cli.errors import DataError
from l2s_cli.formats import vw_labels
from l2s_cli.formats.conll import Conll
from l2s_cli.formats.format import Format, LineFormat
from l2s_cli.formats.source import Source
from l2s_cli.formats.templates import Templated
from l2s_cli.formats.vw_text import VwText

File: TypeAlias = str | os.PathLike[str]
Features: TypeAlias = Mapping[Any, Any] | Iterable[Any]
Example: TypeAlias = str | Features | Sequence[str | Features]
Data: TypeAlias = File | Iterable[os.PathLike[str]] | Iterable[Example]

NAME = "<data>"


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class Writer:
    """Writes examples as the text of a format."""

    def __init__(self, format: Format, spellings: Spellings) -> None:
        self.spellings = spellings
        self.multiline = not isinstance(format, LineFormat) or format.multiline
        self.kind = format.grammar.label.kind if isinstance(format, VwText) else None
        self.in_columns = isinstance(format, Templated) and isinstance(format.rows, Conll)

    def _row(self, word: str, label: Any) -> str:
        return f"{word}\t{'_' if label is None else self.spellings.name(label, vw_labels.CLASS)}"

    def _line(self, features: Any, label: Any, place: int) -> str:
        if isinstance(features, str):
            text = features.rstrip("\r\n")
            if not text.strip() or "\n" in text or "\r" in text:
                raise DataError(f"{features!r} is not one line of text")
            if label is None:
                return text
            if self.kind is None:
                raise DataError("this model's lines hold their own labels; leave out y")
            if not text.lstrip().startswith("|"):
                remedy = "; for plain words, give format='conll'" * self.multiline
                raise DataError(f"a line that takes its label from y starts with '|', unlike {features!r}{remedy}")
        else:
            text = feature_text(features)
        if self.kind is None:
            raise DataError("this model does not read VW text, so it takes files or lines, not features")
        return f"{self.spellings.text(label, self.kind, place)} {text}"

    def example(self, example: Any, label: Any = None, weight: Any = None) -> str:
        """Its lines, each with its newline; nothing for an empty sequence."""
        if weight is not None and (self.multiline or self.kind == vw_labels.COSTS or label is None):
            raise DataError("sample_weight needs y, and a learner that is regression or oaa")
        if isinstance(example, str) and label is None:
            return (example.replace("\r\n", "\n").replace("\r", "\n") if "\r" in example else example) + "\n"
        if not self.multiline:
            line = self._line(example, label, 0)
            return (line if weight is None else line.replace(" ", f" {number(weight, 'the weight')} ", 1)) + "\n"
        if isinstance(example, Mapping | str) or not isinstance(example, Iterable):
            raise DataError("this learner's example is a list, with the features of each token or candidate")
        tokens = list(example)
        if label is not None and (isinstance(label, str) or not isinstance(label, Iterable)):
            raise DataError(f"this learner's label is a list, with an entry for each token, not {label!r}")
        labels = [None] * len(tokens) if label is None else list(label)
        if len(labels) != len(tokens):
            raise DataError(f"there are {len(labels)} labels for {len(tokens)} tokens")
        if self.in_columns and label is not None:
            return "".join([self._row(self._line(word, None, 0), tag) + "\n" for word, tag in zip(tokens, labels)])
        shared = bool(tokens) and isinstance(tokens[0], str) and tokens[0].startswith("shared")
        return "".join([self._line(token, labels[at], at - shared) + "\n" for at, token in enumerate(tokens)])


def _sparse_rows(matrix: Any) -> list[dict[int, float]]:
    """The rows of a SciPy matrix, with their features named as those of a dense row are."""
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    columns, values, edges = rows.indices.tolist(), rows.data.tolist(), itertools.pairwise(rows.indptr.tolist())
    return [dict(zip(columns[start:stop], values[start:stop])) for start, stop in edges]


class Input:
    """One call's data. Nothing is turned into text until the format is known, which may depend on the `paths`."""

    def __init__(self, data: Data, y: Iterable[Any] | None = None, weights: Iterable[float] | None = None) -> None:
        if hasattr(data, "tocsr"):
            data = _sparse_rows(data)
        if isinstance(data, Mapping | bytes) or hasattr(data, "columns"):
            raise DataError("data is a file's name, or a list of lines or examples; of a table, give its rows")
        if isinstance(data, str) and ("|" in data or "\n" in data) and not os.path.exists(data):  # noqa: PTH110
            raise DataError("a string alone names a file; give text as a list of lines, or to predict_single")
        self.items: list[Any] = [data] if isinstance(data, str | os.PathLike) else list(data)
        files = isinstance(data, str) or all(isinstance(item, os.PathLike) for item in self.items)
        self.paths: tuple[str, ...] = tuple(map(os.fspath, self.items)) if files else ()
        if self.paths and not (y is None and weights is None):
            raise DataError("a file holds its own labels and weights; leave out y and sample_weight")
        self.are_lines = y is None and weights is None and all(isinstance(item, str) for item in self.items)
        self.labels, self.weights = self._beside(y, "y"), self._beside(weights, "sample_weight")
        self.empty: list[int] = []  # The places of examples with no lines, which the reader never sees.

    def _beside(self, values: Iterable[Any] | None, name: str) -> list[Any]:
        listed = [None] * len(self.items) if values is None else list(values)
        if len(listed) != len(self.items):
            raise DataError(f"{name} has {len(listed)} entries for {len(self.items)} examples")
        return listed

    def sources(self, writer: Writer, encoding: str | None) -> list[Source]:
        if self.paths:
            return [Source(path, encoding) for path in self.paths]
        gap = "\n" * writer.multiline
        if self.are_lines:
            lines = [line.rstrip("\r\n") for line in self.items]
            text = ("\n\n" if gap and any("\n" in line for line in lines) else "\n").join(lines) + "\n"
        else:
            text = gap.join(self._examples(writer))
        return [Source(NAME, content=encoded(text))]

    def _examples(self, writer: Writer) -> list[str]:
        texts: list[str] = []
        try:
            for parts in zip(self.items, self.labels, self.weights):
                texts.append(writer.example(*parts))
        except DataError as error:
            raise DataError(f"X[{len(texts)}]: {error}") from None
        self.empty = [place for place, text in enumerate(texts) if not text]
        return texts

    def aligned(self, answers: list[Any]) -> list[Any]:
        """One answer for each example that was given, the empty ones included."""
        if self.paths or self.are_lines:
            return answers
        if len(answers) + len(self.empty) != len(self.items):
            raise DataError(f"the {len(self.items)} examples were read as {len(answers) + len(self.empty)}")
        empty, rest = set(self.empty), iter(answers)
        return [[] if place in empty else next(rest) for place in range(len(self.items))]
