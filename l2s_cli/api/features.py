"""Feature dictionaries as VW text, so that they reach the learner through the same reader as files do."""

import functools
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.formats.numbers import LARGEST

# What the reader would take for syntax, the escape itself, and the zero that alone tells 007 from 7.
_SYNTAX = re.compile(r"[\x00-\x20|:%]|^0(?=[0-9]+$)")


def percent(found: re.Match[str]) -> str:
    return f"%{ord(found[0]):02X}"


@functools.lru_cache(maxsize=1 << 17)
def _escaped(name: str) -> str:
    return _SYNTAX.sub(percent, name) or "%"


def number(value: Any, what: object) -> str:
    if not isinstance(value, Real | np.bool_):
        raise DataError(f"{what} is {value!r}, where a number belongs")
    if not abs(real := float(value)) <= LARGEST:
        raise DataError(f"{what} is {value}, which is not a finite number within ±1e18")
    return repr(real)


def _add(words: list[str], name: str, value: Any) -> None:
    if isinstance(value, str):
        words.append(_escaped(f"{name}={value}"))
    elif value is True:
        words.append(_escaped(name))
    elif value is False or value is None:
        pass
    elif isinstance(value, float | int | Real | np.bool_):
        words.append(f"{_escaped(name)}:{number(value, name)}")
    elif isinstance(value, Mapping):
        for inner, part in value.items():
            _add(words, f"{name}.{inner}", part)
    elif isinstance(value, list | tuple | set | frozenset | np.ndarray):
        _add_all(words, name, value)
    else:
        raise DataError(f"{name} is a {type(value).__name__}; a value is a string, a number or a collection of them")


def _add_all(words: list[str], name: str, values: Iterable[Any]) -> None:
    """Strings name features, and numbers are named by their places. A set's order must not follow Python's hash."""
    for place, value in enumerate(sorted(values, key=str) if isinstance(values, set | frozenset) else values):
        if not isinstance(value, str):
            _add(words, f"{name}.{place}" if name else str(place), value)
        else:
            words.append(_escaped(f"{name}={value}" if name else value))


def feature_text(features: Any) -> str:
    """A line from its first bar on. A dictionary within a dictionary is a namespace."""
    words, namespaces = ["|"], []
    if isinstance(features, dict | Mapping):
        for name, value in features.items():
            if isinstance(value, dict):
                namespaces.append(f"|{_escaped(str(name))}")
                for inner, part in value.items():
                    _add(namespaces, str(inner), part)
            else:
                _add(words, str(name), value)
    elif isinstance(features, Iterable) and not isinstance(features, bytes):
        _add_all(words, "", features)
    else:
        raise DataError(f"features are a dictionary or a list, not {features!r}")
    return " ".join(words + namespaces if len(words) > 1 or not namespaces else namespaces)
