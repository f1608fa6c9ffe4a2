"""A task's own options, declared by a dictionary and handed to its decoder as a struct."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

from l2s_cli.errors import TaskError
from l2s_cli.native import Struct
from l2s_cli.options import Option, Saved, Section, Settings


def section_of(declared: Mapping[str, Any]) -> type[Section]:
    """Each value is an `Option`, a default, or a default and its help."""
    options = {}
    for name, value in declared.items():
        if not isinstance(value, Option):
            default, help = value if isinstance(value, tuple) else (value, "")
            value = Option(default, help, saved=Saved.DEFAULT)
        if type(value.default) not in (bool, int, float) or hasattr(Struct, name):
            raise TaskError(f"the option {name} needs a number, True or False as its default, and a name of its own")
        options[name] = value
    return type("Options", (Section,), options)


@functools.cache
def _struct(fields: tuple[tuple[str, Any], ...]) -> type[Struct]:
    return type("Options", (Struct,), {"__annotations__": dict(fields)})


def struct_of(sections: Iterable[type[Section]], settings: Settings) -> Struct:
    """A struct with a field for each option."""
    declared = [(section(settings), option) for section in sections for option in section.declared()]
    kinds: dict[str, Any] = {option.name: type(option.default) for _, option in declared}
    return _struct(tuple(kinds.items()))(**{option.name: getattr(section, option.name) for section, option in declared})
