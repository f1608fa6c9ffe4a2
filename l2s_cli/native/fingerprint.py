"""A digest of everything that decides a function's machine code.

Numba freezes the globals that a function reads, so the digest follows them: helpers, constants, arrays,
struct layouts, and those methods of the structs whose names some function reached has used.
"""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args

import numpy as np

from l2s_cli.native.structs import Vector, VectorOf, is_struct, kind_of

_IMPLICIT_METHODS = {"following", "__len__", "__getitem__", "__setitem__"}
_LIBRARIES = {"numpy", "numba", *sys.stdlib_module_names}


def checks_bounds() -> bool:
    return bool(os.environ.get("L2S_BOUNDS_CHECK"))


@functools.cache
def _toolchain() -> bytes:
    """Our compiler's source and the versions of what it stands on, read without importing numba."""
    import llvmlite.binding as llvm

    files = sorted(Path(__file__).parent.rglob("*.py"))
    for package in ("numba", "llvmlite"):
        spec = importlib.util.find_spec(package)
        assert spec is not None
        files.append(Path(str(spec.origin)).with_name("_version.py"))
    host = (sys.version, np.__version__, llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())
    return hashlib.sha256(b"".join(map(Path.read_bytes, files)) + repr(host).encode()).digest()


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


class _Walk:
    def __init__(self) -> None:
        self.facts: list[Any] = []
        self.seen: dict[int, int] = {}
        self.names = set(_IMPLICIT_METHODS)
        self.unreached: list[tuple[str, Any]] = []  # Attributes of structs and modules, until one is named.

    def value(self, value: Any) -> None:
        if isinstance(value, int | float | str | bytes | None):
            self.facts.append(value)
        elif isinstance(value, tuple | list):
            self.facts.append((getattr(value, "_fields", None), len(value)))
            for item in value:
                self.value(item)
        elif isinstance(value, frozenset):
            self.facts.append(sorted(map(repr, value)))
        elif isinstance(value, np.ndarray | np.generic):
            self.facts.append((value.dtype.descr, value.shape, hashlib.sha256(value.tobytes()).digest()))
        elif id(value) in self.seen:
            self.facts.append(self.seen[id(value)])
        else:
            self.seen[id(value)] = len(self.seen)
            self.definition(value)

    def definition(self, value: Any) -> None:
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        self.facts.append(getattr(value, "__qualname__", home))
        if isinstance(value, property):
            self.value(value.fget)
        elif str(home).partition(".")[0] in _LIBRARIES:
            self.facts.append(home)
        elif isinstance(value, ModuleType):
            self.unreached += vars(value).items()
        elif isinstance(value, FunctionType):
            self.function(value)
        elif hasattr(value, "py_func"):  # An entry, or a function that the user gave to numba.
            self.value(value.py_func)
        elif is_struct(value):
            self.value(list(value._kinds.items()))
            for base in value.__mro__[:-1]:
                self.unreached += [item for item in vars(base).items() if item[0] not in value._kinds]
        elif isinstance(value, type):  # A named tuple or an enumeration.
            self.value(getattr(value, "_fields", None))
            self.value([(name, item.value) for name, item in getattr(value, "__members__", {}).items()])
        else:
            self.value(getattr(value, "_value_", None))

    def function(self, function: FunctionType) -> None:
        self.facts.append(sorted(mark for mark in vars(function) if mark.startswith("is_")))
        if hasattr(function, "is_primitive"):
            return
        self.value((function.__defaults__, list((function.__kwdefaults__ or {}).items())))
        self.value([cell.cell_contents for cell in function.__closure__ or ()])
        for annotation in function.__annotations__.values():
            self.annotation(annotation)
        for code in _codes(function.__code__):
            self.facts += (code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames)
            self.value([constant for constant in code.co_consts if not isinstance(constant, CodeType)])
            self.names.update(code.co_names)
            self.value([function.__globals__[name] for name in code.co_names if name in function.__globals__])

    def annotation(self, annotation: Any) -> None:
        if is_struct(annotation) or (get_args(annotation) and isinstance(kind_of(annotation), VectorOf)):
            self.value(kind_of(annotation))

    def attributes(self) -> None:
        while named := [value for name, value in self.unreached if name in self.names]:
            self.unreached = [item for item in self.unreached if item[0] not in self.names]
            self.value(named)


def fingerprint(function: Callable[..., Any], arguments: list[Any]) -> str:
    walk = _Walk()
    walk.value((function, arguments, Vector, checks_bounds()))
    walk.attributes()
    return hashlib.sha256(_toolchain() + repr(walk.facts).encode()).hexdigest()[:32]
