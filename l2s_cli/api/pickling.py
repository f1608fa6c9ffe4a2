"""Pickle a task that was defined in a notebook, which pickle alone could only name."""

import inspect
import io
import sys
from typing import Any

import cloudpickle

from l2s_cli.native.structs import is_struct

_GENERATED = {"_kinds", "_layout", "_dtype", "__annotations__", "__dict__", "__weakref__"}


def _fill(struct: type, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(struct, name, value)


def _is_importable(kind: type) -> bool:
    return kind.__module__ != "__main__" and getattr(sys.modules.get(kind.__module__), kind.__qualname__, None) is kind


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """A struct's layout cannot be pickled, so the class is declared again from its annotations."""
        if not is_struct(value) or _is_importable(value):
            return super().reducer_override(value)
        declaration = {"__annotations__": inspect.get_annotations(value), "__qualname__": value.__qualname__}
        own = {name: one for name, one in vars(value).items() if name not in _GENERATED and name not in value._kinds}
        return type, (value.__name__, value.__bases__, declaration), own, None, None, _fill


def dumps(value: Any) -> bytes:
    with io.BytesIO() as out:
        _Pickler(out).dump(value)
        return out.getvalue()
