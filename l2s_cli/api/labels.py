"""Python's labels as the names of a model's classes, and back."""

import functools
import math
import re
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.builder import encoded, percent
from l2s_cli.formats.labels import MOST_CLASSES, Labels

NOTE = "python_labels"  # Under this key a model notes each label that differs from its name, such as a number.
# Only what a file could not hold is escaped, so that an ordinary label is the same class as it is in a file.
_UNWRITABLE = re.compile(r"[\x00-\x20|]|^'|%(?=[0-9A-F]{2})")
_EMPTY = "%FF"  # The name of "". No other label has it, since 0xFF is never escaped.


def _text_of(label: str | float) -> str:
    """2.0 is the class 2."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


class HasNotes(Protocol):
    notes: dict[str, Any]


class ClassNames:
    """Translates between a model's classes and the labels that were given for them, which its stage's notes keep."""

    def __init__(self, labels: Labels, stage: HasNotes) -> None:
        self._labels, self._stage = labels, stage
        self._noted = {_text_of(label): name for name, label in stage.notes.get(NOTE, {}).items()}
        self._names: dict[tuple[type, Any], bytes] = {}  # By a label's type too, since True equals 1.
        self._by_action: dict[int, Any] = {}

    def name(self, label: Any) -> bytes:
        try:
            return self._names[type(label), label]
        except (KeyError, TypeError):
            name = encoded(self._name(label))
        if len(self._names) < MOST_CLASSES:
            self._names[type(label), label] = name
        return name

    def _name(self, label: Any) -> str:
        label = label.item() if isinstance(label, np.generic) else label
        if not isinstance(label, str | int | float) or (isinstance(label, float) and not math.isfinite(label)):
            raise DataError(f"a class is a finite number or some text, not {label!r}")
        text = _text_of(label)
        name = self._noted.get(text) or _UNWRITABLE.sub(percent, text) or _EMPTY
        if name != text and text in self._from_files:
            name = text
        if name != label and self._labels.named and not self._labels.lenient:  # A test set renames no class.
            self._stage.notes.setdefault(NOTE, {}).setdefault(name, label)
            self.refresh()
        return name

    @functools.cached_property
    def _from_files(self) -> set[str]:
        """The classes that came from files, where one may well hold a space."""
        return set(self._labels.names()).difference(self._stage.notes.get(NOTE, {}))

    def are_new(self, labels: Sequence[Any]) -> bool:
        """Whether `add` would add any."""
        return bool(labels and self._labels.collected and set(map(self._name, labels)) - set(self._labels.names()))

    def add(self, labels: Sequence[Any]) -> None:
        """Make classes of these, in a model that collects its classes and has not started."""
        if self._labels.collecting:
            for label in labels:
                self._labels.add(self._name(label))

    def classes(self) -> list[Any]:
        """The label of each action, from action 1 on."""
        if not self._labels.named:
            return list(map(int, self._labels.names()))
        noted = self._stage.notes.get(NOTE, {})
        # A task of spans makes tags that the data may lack, such as I-x beside B-x.
        kinds = {name[2:]: label[2:] for name, label in noted.items() if isinstance(label, str) and name[1:2] == "-"}
        return [noted.get(name, name[:2] + kinds.get(name[2:], name[2:])) for name in self._labels.names()]

    def label(self, action: int) -> Any:
        if not self._by_action:
            self._by_action = dict(enumerate(self.classes(), 1))
        return self._by_action.get(action, action)

    def refresh(self) -> None:
        """Look at the classes anew, since training may have changed them."""
        self._by_action = {}
