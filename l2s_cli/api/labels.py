"""Python's labels as VW text, and back."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from l2s_cli.api.features import number, percent
from l2s_cli.errors import DataError
from l2s_cli.formats import vw_labels
from l2s_cli.formats.labels import Labels

# Only what would be misread is escaped, so that an ordinary name is the same class as it is in a file.
_SYNTAX = r"[\x00-\x20|]|^'|%(?=[0-9A-F]{2})"
_MISREAD = {
    kind: re.compile(_SYNTAX + more)
    for kind, more in ((vw_labels.CLASS, ""), (vw_labels.COSTS, "|:"), (vw_labels.NODE_OR_EDGE, "|,"))
}


class Spellings:
    """`originals` has each label that differs from its name in the model: a number, say, or one with a space."""

    def __init__(self, originals: Mapping[str, Any] | None = None) -> None:
        self.originals = dict(originals or {})

    def name(self, label: Any, kind: int) -> str:
        label = label.item() if isinstance(label, np.generic) else label
        if not isinstance(label, str | int | float) or label != label or label == "":
            raise DataError(f"a class is a number or some text, not {label!r}")
        text = str(int(label) if isinstance(label, float) and label.is_integer() else label)  # 2.0 is the class 2.
        name = _MISREAD.get(kind, _MISREAD[vw_labels.CLASS]).sub(percent, text)
        if name != label:
            self.originals.setdefault(name, label)
        return name

    def text(self, label: Any, kind: int, place: int) -> str:
        """What stands before the bar of the line at this place in its example."""
        if label is None:
            return ""
        if kind in (vw_labels.CLASS, vw_labels.NODE_OR_EDGE):
            return self.name(label, kind)
        if kind == vw_labels.COSTS:
            if not isinstance(label, Mapping):
                raise DataError(f"a cost-sensitive label is a dictionary from classes to costs, not {label!r}")
            return " ".join(f"{self.name(one, kind)}:{number(cost, 'a cost')}" for one, cost in label.items())
        if kind == vw_labels.CANDIDATE:
            return f"{place + 1}:{number(label, 'a cost')}"
        if kind == vw_labels.NUMBERS and isinstance(label, list | tuple | np.ndarray):
            return " ".join(number(part, "a label") for part in label)
        return number(label, "the label")

    def classes(self, labels: Labels) -> list[Any]:
        """The label of each action, from action 1 on."""
        return [self.originals.get(name, name) if labels.named else int(name) for name in labels.names()]

    def state(self, labels: Labels) -> dict[str, Any]:
        names = labels.names() if labels.named and self.originals else []
        return {name: self.originals[name] for name in names if name in self.originals}
