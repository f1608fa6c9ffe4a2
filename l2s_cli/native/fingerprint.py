"""A digest of everything that decides a function's machine code.

Numba freezes the globals that a function reads, so the digest follows them: helpers, constants, arrays, struct
layouts, and those fields and methods whose names some function reached has used. Of another entry, which is
compiled apart, only the name counts.
"""

import functools
import hashlib
import importlib.util
import marshal
import sys
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, get_origin

import numpy as np

from l2s_cli.native.declaration import Declaration
from l2s_cli.native.marks import checks_bounds
from l2s_cli.native.structs import Struct, Vector, VectorOf, is_struct, kind_of
from l2s_cli.native.target import processor

_IMPLICIT_METHODS = {
    "following",
    "__len__",
    "__getitem__",
    "__setitem__",
    "__shape__",
    "__contains__",
    "_sliced",
    "_visited",
}
_STABLE = 0  # The version of marshal whose output does not depend on which objects happen to be shared.
_PLAIN = (int, float, str, bytes, type(None))
_LIBRARIES = {"numpy", "numba", *sys.stdlib_module_names}


class Fingerprint(NamedTuple):
    symbol: str
    callees: dict[str, Declaration]  # By name, the other entries that the code may call.
    places: list[tuple[str, int, bytes]]  # Where the lines of its functions stand, which does not affect the code.
    constants: list[Struct]  # The structs that it reads as globals. Their classes count, and their contents do not.


@functools.cache
def _toolchain() -> bytes:
    """Our compiler's source and the versions of what it stands on, read without importing numba."""
    native = Path(__file__).parent
    files = [*sorted(native.glob("compiler/*.py")), native / "lanes.py", native / "primitives.py", native / "target.py"]
    for package in ("numba", "llvmlite"):
        spec = importlib.util.find_spec(package)
        assert spec is not None
        files.append(Path(str(spec.origin)).with_name("_version.py"))
    host = sys.platform, importlib.util.MAGIC_NUMBER, np.__version__.split(".")[:2], processor()
    return hashlib.sha256(b"".join(map(Path.read_bytes, files)) + repr(host).encode()).digest()


@functools.cache
def _checks() -> bytes:
    """The part of our compiler that guards a user's functions."""
    return hashlib.sha256(
        b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("compiler/checks/*.py"))))
    ).digest()


def constant_symbol(place: int) -> str:
    """The name by which compiled code finds one of a fingerprint's `constants`."""
    return f"l2s_constant_{place}"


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
    return hashlib.sha256(repr(facts).encode()).digest(), names


@functools.cache
def _structs_in(function: FunctionType) -> list[Any]:
    """The structs that a function's annotations name."""
    kinds = [kind_of(one) for one in function.__annotations__.values() if is_struct(get_origin(one) or one)]
    return [kind.element if isinstance(kind, VectorOf) else kind for kind in kinds]


class _Walk:
    def __init__(self, entry: Declaration) -> None:
        self.entry = entry
        self.callees: dict[str, Declaration] = {}
        self.places: list[tuple[str, int, bytes]] = []
        self.constants: list[Struct] = []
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
            self.function(self.entry.compiled_form(value))
        elif isinstance(value, property):
            self.value(value.fget)
        elif isinstance(value, ModuleType):
            self.unreached += vars(value).items()
        elif is_struct(value):
            self.struct(value)
        elif isinstance(value, Struct):
            self.constants.append(value)
            self.value(type(value))
        elif isinstance(value, Declaration):
            self.facts += value.name, value.is_indirect
            self.callees[value.name] = value
        elif hasattr(value, "py_func"):  # A function that the user gave to numba.
            self.value(value.py_func)
        elif isinstance(value, type):  # A named tuple or an enumeration.
            self.value(getattr(value, "_fields", None))
            self.value([(name, item.value) for name, item in getattr(value, "__members__", {}).items()])
        else:
            self.value(getattr(value, "_value_", None))

    def struct(self, struct: Any) -> None:
        self.facts += [(name, kind.__name__) for name, kind in struct._layout._fields_]
        self.unreached += struct._kinds.items()
        for base in struct.__mro__[:-1]:
            self.unreached += [item for item in vars(base).items() if item[0] not in struct._kinds]

    def function(self, function: FunctionType) -> None:
        self.facts.append(tuple(vars(function)))  # Its marks.
        if hasattr(function, "is_primitive"):
            return
        if not (hasattr(function, "is_kernel") or str(function.__module__).startswith("l2s_cli.")):
            self.facts.append(_checks())
        code = function.__code__
        digest, names = _describe(code)
        self.facts.append(digest)
        self.places.append((code.co_filename, code.co_firstlineno, code.co_linetable))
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


def fingerprint(entry: Declaration) -> Fingerprint:
    walk = _Walk(entry)
    walk.value((entry.py_func, entry.arguments, entry.result, Vector, checks_bounds()))
    walk.attributes()
    digest = hashlib.sha256(_toolchain() + marshal.dumps(walk.facts, _STABLE)).hexdigest()
    return Fingerprint(f"l2s_{digest[:32]}", walk.callees, walk.places, walk.constants)
