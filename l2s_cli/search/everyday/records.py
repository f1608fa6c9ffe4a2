"""Dataclasses that a decoder makes, as numba's records on the heap."""

import dataclasses
import functools
from typing import Any

from l2s_cli.native.marks import by_type

_CONSTRUCTOR = """
def {name}({parameters}):
    return _new({values})
"""
_NEW = """
def new({names}):
    record = allocate(kind)
    {assignments}
    return record
"""


@functools.cache
def _record_type() -> Any:
    from numba import types
    from numba.experimental import structref

    return structref.register(type("Record", (types.StructRef,), {}))


def _allocator(names: tuple[str, ...]) -> Any:
    @by_type
    def choose(values: Any) -> Any:
        from numba.experimental import structref

        scope = {"__name__": __name__, "allocate": structref.new, "kind": _record_type()(list(zip(names, values)))}
        assignments = "; ".join(f"record.{name} = values[{place}]" for place, name in enumerate(names))
        exec(_NEW.format(names="values", assignments=assignments), scope)
        return scope["new"]

    return choose


def constructor_of(kind: type) -> Any:
    """A function to call in place of a dataclass; None if it does more than take its fields and keep them."""
    fields = dataclasses.fields(kind)
    has_own_ways = any(hasattr(kind, name) for name in ("__post_init__", "__len__", "__bool__"))
    is_generated = kind.__init__.__code__.co_filename == "<string>"  # type: ignore[misc]
    is_plain = all(
        field.init and field.default_factory is dataclasses.MISSING and not field.kw_only for field in fields
    )
    if has_own_ways or not (fields and is_generated and is_plain):
        return None
    names = tuple(field.name for field in fields)
    values = "".join(
        f"{field.name} * 1.0, " if field.type in (float, "float") else f"{field.name}, " for field in fields
    )
    scope: dict[str, Any] = {"__name__": __name__, "_new": _allocator(names)}
    exec(_CONSTRUCTOR.format(name=kind.__name__, parameters=", ".join(names), values=f"({values})"), scope)
    constructor = scope[kind.__name__]
    constructor.__defaults__ = kind.__init__.__defaults__  # type: ignore[misc]
    return constructor
