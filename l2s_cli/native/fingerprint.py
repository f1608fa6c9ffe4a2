"""A digest of everything that decides a function's machine code.

Numba freezes the globals that a function reads, so the digest follows them: helpers, constants, arrays,
struct layouts, and those methods of the structs whose names some function reached has used.
"""

import functools
import hashlib
import importlib.util
import marshal
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_origin

import numpy as np

from l2s_cli.native.structs import Vector, VectorOf, is_struct, kind_of

_IMPLICIT_METHODS = {"following", "__len__", "__getitem__", "__setitem__"}
_STABLE = 0  # The version of marshal whose output does not depend on which objects happen to be shared.
_PLAIN = (int, float, str, bytes, type(None))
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


@functools.cache
def _describe(code: CodeType) -> tuple[bytes, tuple[str, ...]]:
    """A digest of some code with the functions nested in it, and the names that they use."""
    facts: list[Any] = [code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames]
    names = code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            digest, more = _describe(constant)
            constant, names = digest, names + more
        facts.append(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant)
    return hashlib.sha256(marshal.dumps(facts, _STABLE)).digest(), names


@functools.cache
def _structs_in(function: FunctionType) -> list[Any]:
    """The structs that a function's annotations name."""
    kinds = [kind_of(one) for one in function.__annotations__.values() if is_struct(get_origin(one) or one)]
    return [kind.element if isinstance(kind, VectorOf) else kind for kind in kinds]


class _Walk:
    def __init__(self) -> None:
        self.facts: list[Any] = []
        self.seen: dict[int, int] = {}
        self.names = set(_IMPLICIT_METHODS)
        self.unreached: list[tuple[str, Any]] = []  # Attributes of structs and modules, until one is named.

    def value(self, value: Any) -> None:
        if (place := self.seen.get(id(value))) is not None:
            self.facts.append(place)
        elif isinstance(value, _PLAIN):
            self.facts.append(repr(value))
        elif isinstance(value, (tuple, list)):
            self.facts += getattr(value, "_fields", None), len(value)
            for item in value:
                self.value(item)
        elif isinstance(value, frozenset):
            self.facts.append(sorted(map(repr, value)))
        elif isinstance(value, (np.ndarray, np.generic)):
            self.facts += value.dtype.descr, value.shape, hashlib.sha256(value.tobytes()).digest()
        else:
            self.seen[id(value)] = len(self.seen)
            self.definition(value)

    def definition(self, value: Any) -> None:
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        self.facts.append(str(getattr(value, "__qualname__", home)))
        if str(home).partition(".")[0] in _LIBRARIES and not isinstance(value, property):
            self.facts.append(str(home))
        elif isinstance(value, FunctionType):
            self.function(value)
        elif isinstance(value, property):
            self.value(value.fget)
        elif isinstance(value, ModuleType):
            self.unreached += vars(value).items()
        elif is_struct(value):
            self.facts.append(tuple(value._kinds))
            self.value(list(value._kinds.values()))
            for base in value.__mro__[:-1]:
                self.unreached += [item for item in vars(base).items() if item[0] not in value._kinds]
        elif hasattr(value, "py_func"):  # An entry, or a function that the user gave to numba.
            self.value(value.py_func)
        elif isinstance(value, type):  # A named tuple or an enumeration.
            self.value(getattr(value, "_fields", None))
            self.value([(name, item.value) for name, item in getattr(value, "__members__", {}).items()])
        else:
            self.value(getattr(value, "_value_", None))

    def function(self, function: FunctionType) -> None:
        self.facts.append(tuple(vars(function)))  # Its marks.
        if hasattr(function, "is_primitive"):
            return
        digest, names = _describe(function.__code__)
        self.facts.append(digest)
        self.names.update(names)
        scope = function.__globals__
        self.value([scope[name] for name in names if name in scope] + _structs_in(function))
        if function.__defaults__ or function.__kwdefaults__ or function.__closure__:
            closed_over = [cell.cell_contents for cell in function.__closure__ or ()]
            self.value((function.__defaults__, list((function.__kwdefaults__ or {}).items()), closed_over))

    def attributes(self) -> None:
        while named := [value for name, value in self.unreached if name in self.names]:
            self.unreached = [item for item in self.unreached if item[0] not in self.names]
            self.value(named)


def fingerprint(function: Callable[..., Any], arguments: list[Any]) -> str:
    walk = _Walk()
    walk.value((function, arguments, Vector, checks_bounds()))
    walk.attributes()
    return hashlib.sha256(_toolchain() + marshal.dumps(walk.facts, _STABLE)).hexdigest()[:32]
