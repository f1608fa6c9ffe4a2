"""scikit-learn's conventions for tables of numbers. Its checks fix the wording of these messages."""

import contextlib
import sys
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError
from l2s_cli.features.builder import is_numeric, sparse_rows

_FEWEST_TO_JUDGE = 20  # So many labels can show that they are measurements rather than classes.


class Columns(NamedTuple):
    """The columns of a table. A feature is known by its column's place, so later tables must have the same."""

    width: int
    names: list[Any] | None

    def check(self, other: "Columns") -> None:
        if other.width != self.width:
            raise DataError(f"X has {other.width} features, but Estimator is expecting {self.width} features as input")
        if self.names and other.names and other.names != self.names:
            raise DataError("the table's columns differ from those of training; give the same, in the same order")


def as_array(X: Any) -> Any:
    """A sparse matrix in rows, or else an array."""
    array = X if hasattr(X, "tocsr") else np.asarray(X)
    if hasattr(X, "columns") and not is_numeric(array):
        try:
            array = array.astype(float)  # Columns of several types, such as flags and counts, make an array of objects.
        except (TypeError, ValueError):
            raise DataError("a table must hold only numbers; otherwise give its rows as dictionaries") from None
    if array.dtype.kind == "c":
        raise DataError("Complex data not supported")
    if is_numeric(array) and array.ndim < 2:
        raise DataError("Reshape your data: an array of numbers needs a row for each example")
    if is_numeric(array) and not array.shape[1]:
        raise DataError(f"the array has 0 feature(s) (shape={array.shape}) while a minimum of 1 is required.")
    return sparse_rows(array) if hasattr(X, "tocsr") else array


def rows_as_array(X: Any) -> Any:
    """A list of equally long lists of numbers as an array, and any other data as it is."""
    first = X[0] if isinstance(X, list) and X else None
    if isinstance(first, list | tuple) and first and all(isinstance(cell, int | float) for cell in first):
        with contextlib.suppress(ValueError):  # The rows differ in length.
            if is_numeric(array := np.array(X)):
                return array
    return X


def one_label_each(y: Any, are_classes: bool) -> Any:
    """The labels of a classifier or a regressor. An array must be a vector, or else a single column."""
    if not hasattr(y, "__array__"):
        return y
    labels = np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        category = getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", UserWarning)
        warnings.warn("A column-vector y was passed when a 1d array was expected", category, stacklevel=4)
        labels = labels[:, 0]
    if are_classes and labels.dtype.kind == "f" and len(labels) >= _FEWEST_TO_JUDGE:
        fractions = np.unique(labels[labels != np.floor(labels)])
        if 2 * len(fractions) > len(labels):
            raise DataError("y is continuous, with a new fraction for most examples; for regression, leave out oaa")
    return labels


def label_array(labels: list[Any], classes: list[Any]) -> NDArray[Any]:
    """Labels as an array. Classes of several types stay as they are, where numpy would make text of them all."""
    return np.array(labels, object if len(set(map(type, classes))) > 1 else None)


def in_order(classes: list[Any]) -> list[Any]:
    """Sorted, numbers first."""
    return sorted(classes, key=lambda label: (isinstance(label, str), label))
