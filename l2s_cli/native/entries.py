"""Entries: the compiled functions that Python calls, each built and cached on its own.

An entry's annotations give its signature: structs, vectors, `int`, `float` and `bool`. Compiled code
reaches another entry by symbol, so a task compiles without compiling the engine again. An exception that
compiled code raises with constant arguments is raised again in Python. Calls release the GIL.
"""

import ctypes
import functools
import importlib
import inspect
import pickle
import sys
import threading
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from l2s_cli.native import cache
from l2s_cli.native.fingerprint import fingerprint
from l2s_cli.native.marks import kernel
from l2s_cli.native.structs import Vector, VectorOf, is_struct, kind_of

P = ParamSpec("P")
R = TypeVar("R")

ENLARGE_SYMBOL = "l2s_enlarge"
RETURNED = (0, -2)  # Numba's statuses for a value and for None.
_RAISED = 1
_lock = threading.RLock()
_addresses: dict[str, int] = {}


class CompileError(Exception):
    """Numba cannot compile the function; the message is one line that says where and why."""


class _Raised(ctypes.Structure):
    """The start of numba's record of an exception: a pickle of its class, arguments and place."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


class _Returned(ctypes.Structure):
    _fields_ = (("value", ctypes.c_int64), ("raised", ctypes.POINTER(_Raised)))


class _PerThread(threading.local):
    """Where a call leaves its result. It is written last of all, so nested calls can share it."""

    def __init__(self) -> None:
        self.returned = _Returned()
        self.places = ctypes.byref(self.returned), ctypes.byref(self.returned, _Returned.raised.offset)


_thread = _PerThread()


@ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.py_object, ctypes.c_int64)  # type: ignore[untyped-decorator]
def _enlarge(vector: Vector[Any], capacity: int) -> bool:
    try:
        vector.enlarge(capacity)
    except (MemoryError, ValueError):
        return False
    return True


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    features = llvm.get_host_cpu_features().flatten()
    return target.create_target_machine(llvm.get_host_cpu_name(), features, opt=3, jit=True)


@functools.cache
def _linker() -> Any:
    import llvmlite.binding as llvm

    llvm.add_symbol(ENLARGE_SYMBOL, ctypes.cast(_enlarge, ctypes.c_void_p).value)
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


@functools.cache
def _announce() -> None:
    print("l2s: compiling for this machine; later runs start at once", file=sys.stderr, flush=True)


def _link(symbol: str, compiled: cache.Compiled) -> int:
    import llvmlite.binding as llvm

    for module, name in compiled.imports:
        getattr(importlib.import_module(module), name).load()
    if compiled.needs_numba:
        importlib.import_module("l2s_cli.native.compiler.build").start_runtime()
    _linker().add_object_file(llvm.ObjectFileRef.from_data(compiled.code))
    _linker().finalize_object()
    return int(_linker().get_function_address(symbol))


def _is_pointer(kind: Any) -> bool:
    return is_struct(kind) or isinstance(kind, VectorOf)


class Entry(Generic[P, R]):
    def __init__(self, function: Callable[P, R], arguments: list[Any] | None = None) -> None:
        """`arguments` stands in for the annotations of a function that has none; its result is dropped."""
        self.py_func = function
        self.result = None
        if arguments is None:
            annotations = inspect.get_annotations(function)
            self.result = kind_of(annotations.pop("return"))
            arguments = list(annotations.values())
        self.arguments = [kind_of(argument) for argument in arguments]
        self._numbers = [(at, kind) for at, kind in enumerate(self.arguments) if not _is_pointer(kind)]
        self.__doc__, self.__module__ = function.__doc__, function.__module__

    @functools.cached_property
    def symbol(self) -> str:
        return f"l2s_{fingerprint(self.py_func, [*self.arguments, self.result])}"

    def load(self) -> int:
        """The address of the machine code, which is compiled first unless the cache has it."""
        with _lock:
            if self.symbol not in _addresses:
                _addresses[self.symbol] = _link(self.symbol, cache.read(self.symbol) or self._compile())
            return _addresses[self.symbol]

    def _compile(self) -> cache.Compiled:
        _announce()
        from l2s_cli.native.compiler.build import build

        compiled = build(self)
        if compiled.relocatable:
            cache.write(self.symbol, compiled)
        return compiled

    @functools.cached_property
    def _native(self) -> Any:
        """Declaring the arguments to ctypes would double the cost of a call."""
        return ctypes.CFUNCTYPE(ctypes.c_int32)(self.load())

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if kwargs or len(args) != len(self.arguments):
            raise TypeError(f"{self.py_func.__name__} takes {len(self.arguments)} positional arguments")
        passed = [*_thread.places, *args]
        for at, kind in self._numbers:
            passed[at + 2] = kind(args[at])
        status = self._native(*passed)
        if status in RETURNED:
            return self.result.from_buffer(_thread.returned).value if self.result else None  # type: ignore[return-value]
        if status != _RAISED:
            raise RuntimeError(f"{self.py_func.__name__} failed in compiled code")
        raised = _thread.returned.raised.contents
        kind, arguments, _ = pickle.loads(ctypes.string_at(raised.pickled, raised.size))
        raise kind(*arguments)


def entry(function: Callable[P, R]) -> Entry[P, R]:
    """Make a module-level kernel callable from Python."""
    return Entry(kernel(function))
