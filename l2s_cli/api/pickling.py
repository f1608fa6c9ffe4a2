"""Pickle a task that was defined in a notebook, which pickle alone could only name."""

import inspect
import io
import sys
from typing import Any

import cloudpickle

from l2s_cli.native.structs import is_struct
from l2s_cli.search.task import Task

_GENERATED = {"_kinds", "_layout", "_dtype", "__annotations__", "__dict__", "__weakref__"}


def _fill(kind: type, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(kind, name, value)


def _is_importable(kind: type) -> bool:
    return kind.__module__ != "__main__" and getattr(sys.modules.get(kind.__module__), kind.__qualname__, None) is kind


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """Structs and tasks are declared again. A struct's layout cannot be pickled; and cloudpickle would load a task
        into the notebook's own class, which would then see no later change to a helper or a constant."""
        is_task = isinstance(value, type) and issubclass(value, Task)
        if not (is_task or is_struct(value)) or _is_importable(value):
            return super().reducer_override(value)
        declaration = {"__annotations__": inspect.get_annotations(value), "__qualname__": value.__qualname__}
        generated = _GENERATED.union(() if is_task else value._kinds)
        own = {name: one for name, one in vars(value).items() if name not in generated}
        return type, (value.__name__, value.__bases__, declaration), own, None, None, _fill


def dumps(value: Any) -> bytes:
    with io.BytesIO() as out:
        _Pickler(out).dump(value)
        return out.getvalue()
