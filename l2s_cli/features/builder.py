"""The builder, which makes blocks of Python values: dictionaries, lists, arrays, labels, costs and weights.

Python walks the values and lists what it finds: names in one list, numbers in others, and steps that say what they are.
A format's kernel then follows the steps, hashes the names and fills the block, so no Python runs for an array's cells.
"""

import functools
import re
from array import array
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError
from l2s_cli.native import Byte, Struct, Vector, inline
from l2s_cli.native.primitives import find

LARGEST = 1e18  # The learner squares values in 32-bit floats.
_NUMBERS = (float, int, Real, np.bool_)  # The first two are quicker to test for.
_ONLY_STRINGS = {str}
_NEWLINE, _COLON = b"\n:"

# The kinds of step. Each has one number, which the comment describes.
STOP = 0  # No example is left.
EXAMPLE = 1  # Begins an example: its place in the data, from 0.
ROWS = 2  # This many rows of columns. Each cell is a name, which may hold anything, so its value is its length.
LINE = 3  # Begins a line.
TEXT = 4  # The next name is a line of text, for the format's reader.
NAMESPACE = 5  # The next name opens a namespace.
NAMED = 6  # This many features, each with a name. If a colon marks the name it has a value too, and otherwise 1.
DENSE = 7  # This many values, of the columns from 0 on.
SPARSE = 8  # This many values, each with its column.
CLASS = 9  # The next name is the line's class.
COST = 10  # The cost of the class that the next name gives.
CANDIDATE = 11  # The cost of the line, which is a candidate.
NUMBER = 12  # The label of a regression, or one part of a label that is several numbers.
WEIGHT = 13  # The line's importance.

# A name is hashed as VW text has to spell it. These cannot stand there: blanks, bars, colons, the escape itself, and
# the zero that alone tells 007 from 7.
_UNWRITABLE = re.compile(r"[\x00-\x20|:%]|^0(?=[0-9]+$)")


def percent(found: re.Match[str]) -> str:
    """A character as %20 and the like."""
    return f"%{ord(found[0]):02X}"


def encoded(text: str) -> bytes:
    """UTF-8, in which bytes that `decoded` could not read are themselves again."""
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:  # Half of a surrogate pair, as JSON may hold.
        return text.encode(errors="surrogatepass")


def decoded(name: object) -> str:
    return name.decode(errors="surrogateescape") if isinstance(name, bytes) else str(name)


@functools.lru_cache(maxsize=1 << 17)
def _spelled(name: str) -> bytes:
    return encoded(_UNWRITABLE.sub(percent, name) or "%")


@functools.lru_cache(maxsize=64)
def _numbered(prefix: str, count: int) -> list[bytes]:
    return [_spelled(f"{prefix}{place}") + b":" for place in range(count)]


def number(value: Any, what: str) -> float:
    """A value as a float that the learner can use."""
    if not isinstance(value, _NUMBERS):
        raise DataError(f"{what} is {value!r}, where a number belongs")
    if not abs(cast(float, value)) <= LARGEST:
        raise DataError(f"{what} is {value}; NaN, inf and numbers beyond ±1e18 cannot be used")
    return float(value)


def is_numeric(values: object) -> bool:
    """Whether it is an array or a sparse matrix of real numbers."""
    return hasattr(values, "ndim") and hasattr(values, "dtype") and values.dtype.kind in "biuf"


def are_usable(values: NDArray[Any]) -> bool:
    """Whether `number` would take every cell."""
    if not is_numeric(values):
        return False
    return not values.size or max(float(values.max()), -float(values.min())) <= LARGEST


def sparse_rows(matrix: Any) -> Any:
    """A SciPy matrix in rows, with each cell once and in order. The caller's own is left as it is."""
    rows = (matrix if matrix.ndim == 2 else matrix.reshape(1, -1)).tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


class Steps(Struct):
    """What a builder has listed, and how far a kernel has followed it. The names are the block's text, a line each."""

    steps: Vector[float]  # A kind and a number by turns.
    values: Vector[float]
    columns: Vector[int]
    step: int
    value: int
    column: int
    name: int

    @inline
    def kind(self) -> int:
        return int(self.steps[self.step])

    @inline
    def take(self) -> float:
        """Pass a step, and return its number."""
        self.step += 2
        return self.steps[self.step - 1]

    @inline
    def take_value(self) -> float:
        self.value += 1
        return self.values[self.value - 1]

    @inline
    def take_name(self, text: Vector[Byte]) -> tuple[int, int]:
        """Pass a name, and return where it starts and stops."""
        start = self.name
        self.name = find(text, start, (_NEWLINE,)) + 1
        return start, self.name - 1

    @inline
    def take_feature(self, text: Vector[Byte]) -> tuple[int, int, float]:
        """Pass a named feature, and return where its name starts and stops, and its value."""
        start, stop = self.take_name(text)
        if text[stop - 1] == _COLON:
            return start, stop - 1, self.take_value()
        return start, stop, 1.0

    @inline
    def rewind(self) -> None:
        self.step = self.value = self.column = self.name = 0

    def skip_example(self, text: Vector[Byte]) -> None:
        """Pass the steps that are left of a bad example. Python only."""
        while (kind := self.kind()) not in (EXAMPLE, STOP):
            count = int(self.take())
            if kind in (TEXT, NAMESPACE, CLASS, COST):
                self.take_name(text)
            if kind == NAMED:
                for _ in range(count):
                    self.take_feature(text)
            if kind in (DENSE, SPARSE):
                self.value += count
            if kind == SPARSE:
                self.column += count


class Builder:
    """Lists the examples of one block after another."""

    def __init__(self, names_columns: bool = False) -> None:
        """With `names_columns`, an array's columns get their numbers as names, to be hashed as text or shown."""
        self.names_columns = names_columns
        self.names: list[bytes] = []
        self.steps: list[float] = []  # A kind and a number by turns.
        self.values, self.columns = array("d"), array("q")
        self.listed = Steps()
        self._rooms: dict[str, Any] = dict.fromkeys(("steps", "values", "columns"), memoryview(bytearray()))

    def position(self) -> tuple[int, int, int, int]:
        return len(self.steps), len(self.values), len(self.columns), len(self.names)

    def truncate(self, steps: int = 0, values: int = 0, columns: int = 0, names: int = 0) -> None:
        """Forget all that was listed after a `position`."""
        del self.steps[steps:], self.values[values:], self.columns[columns:], self.names[names:]

    def hand_over(self) -> bytes:
        """Move the numbers to `listed` for a kernel, and return the text that its block must have."""
        self.steps.append(STOP)
        self._copy("steps", array("d", self.steps))
        self.steps.clear()
        if self.values:
            self._copy("values", self.values)
            del self.values[:]
        if self.columns:
            self._copy("columns", self.columns)
            del self.columns[:]
        text = b"\n".join(self.names) + b"\n"
        self.names.clear()
        return text

    def _copy(self, field: str, numbers: "array[Any]") -> None:
        """The view of each vector is kept, since making it would take longer than a small example's answer."""
        try:
            self._rooms[field][: len(numbers)] = numbers
        except ValueError:  # It is too short.
            vector = getattr(self.listed, field)
            vector.resize(2 * len(numbers))
            self._rooms[field] = vector.array().data.cast("B").cast(numbers.typecode)
            self._rooms[field][: len(numbers)] = numbers

    def add_line(self, features: Any) -> None:
        """A line with these features: a dictionary, a list or an array. A dictionary in a dictionary is a namespace."""
        first = len(self.names)
        if type(features) is dict or isinstance(features, Mapping):
            namespaces = self.add_dictionary(features, True)
            self.steps += (LINE, 0, NAMED, len(self.names) - first)
            for name, inner in namespaces:
                self.names.append(_spelled(decoded(name)))
                first = len(self.names)
                self.add_dictionary(inner, False)
                self.steps += (NAMESPACE, 0, NAMED, len(self.names) - first)
        elif type(features) is list or not self._add_array(features):
            self._add_collection("", features)
            self.steps += (LINE, 0, NAMED, len(self.names) - first)

    def _add_array(self, features: Any) -> bool:
        """Add a line for an array whose columns need no names, or for a sparse row, and say whether it was one."""
        if is_numeric(features) and hasattr(features, "tocsr"):
            self._add_sparse(sparse_rows(features))
            return True
        if is_numeric(features) and features.ndim == 1 and not self.names_columns:
            self._add_values("", np.asarray(features))
            self.steps += (LINE, 0, DENSE, len(features))
            return True
        if isinstance(features, bytes) or not isinstance(features, Iterable):
            raise DataError(f"features are a dictionary, a list or an array, not {features!r}")
        return False

    def add_dictionary(self, features: Mapping[Any, Any], has_namespaces: bool) -> list[tuple[Any, Any]]:
        """Add its features, and return its namespaces. The commonest cases come first, and call nothing else."""
        names, namespaces = self.names, []
        for name, value in features.items():
            if type(name) is not str:
                name = decoded(name)
            if type(value) is str:
                names.append(_spelled(f"{name}={value}"))
            elif value is True:
                names.append(_spelled(name))
            elif has_namespaces and isinstance(value, dict):
                namespaces.append((name, value))
            else:
                self._add_feature(name, value)
        return namespaces

    def _add_feature(self, name: str, value: Any) -> None:
        if value is False or value is None:
            pass
        elif isinstance(value, str | bytes):
            self.names.append(_spelled(f"{name}={value if isinstance(value, str) else decoded(value)}"))
        elif isinstance(value, _NUMBERS):
            self.values.append(number(value, name))
            self.names.append(_spelled(name) + b":")
        elif isinstance(value, Mapping):
            for inner, part in value.items():
                self._add_feature(f"{name}.{decoded(inner)}", part)
        elif isinstance(value, list | tuple | set | frozenset | np.ndarray):
            self._add_collection(name, value)
        else:
            raise DataError(
                f"{name} is a {type(value).__name__}; a value is a string, a number or a collection of them"
            )

    def _add_collection(self, name: str, values: Any) -> None:
        """Strings name features, and numbers are named by their places. A set's order must not follow Python's hash."""
        if not name and type(values) is list and set(map(type, values)) == _ONLY_STRINGS:
            self.names += map(_spelled, values)
            return
        prefix = f"{name}." if name else ""
        if is_numeric(values) and values.ndim == 1:
            self.names += _numbered(prefix, len(values))
            self._add_values(prefix, np.asarray(values))
            return
        for place, value in enumerate(sorted(values, key=str) if isinstance(values, set | frozenset) else values):
            if not isinstance(value, str | bytes):
                self._add_feature(f"{prefix}{place}", value)
            elif name:
                self._add_feature(name, value)
            else:
                self.names.append(_spelled(value if isinstance(value, str) else decoded(value)))

    def _add_values(self, prefix: str, values: NDArray[Any], columns: NDArray[Any] | None = None) -> None:
        if not are_usable(values):
            place = int(np.argmin(np.abs(values.astype(float)) <= LARGEST))
            number(float(values[place]), f"column {prefix}{place if columns is None else columns[place]}")
        self.values.frombytes(values.astype(float, copy=False).tobytes())

    def _add_sparse(self, row: Any) -> None:
        if row.shape[0] != 1:
            raise DataError(f"a sparse matrix of {row.shape[0]} rows stands where one row belongs")
        self._add_values("", row.data, row.indices)
        if self.names_columns:
            self.names += map(b"%d:".__mod__, row.indices.tolist())
            self.steps += (LINE, 0, NAMED, row.nnz)
        else:
            self.columns.frombytes(row.indices.astype(np.int64).tobytes())
            self.steps += (LINE, 0, SPARSE, row.nnz)

    def add_rows(self, count: int, cells: list[bytes], classes: list[bytes]) -> None:
        """So many rows of columns, and a class for each or for none. A row whose class is empty has no label."""
        self.names += cells
        self.values.fromlist(list(map(len, cells)))
        self.steps += (ROWS, count)
        if classes:
            self.names += classes
            self.steps += (CLASS, 0) * count

    def add_matrix(self, rows: Any, first: int, labelling: Mapping[int, Any]) -> None:
        """An example for each row of an array or of `sparse_rows`, which is at the place `first` in the data.

        `labelling` has, for each kind of step that follows the features, its number in each row.
        """
        steps: dict[int, Any] = {EXAMPLE: np.arange(first, first + rows.shape[0]), LINE: 0}
        if isinstance(rows, np.ndarray):
            steps[DENSE], cells = rows.shape[1], rows
        else:
            steps[SPARSE], cells = np.diff(rows.indptr), rows.data
            self.columns.frombytes(rows.indices.astype(np.int64).tobytes())
        self.values.frombytes(cells.astype(float, copy=False).tobytes())
        steps.update(labelling)
        table = np.empty((rows.shape[0], len(steps), 2))
        for place, (kind, amounts) in enumerate(steps.items()):
            table[:, place, 0], table[:, place, 1] = kind, amounts
        self.steps += table.ravel().tolist()
