"""Entries: the compiled functions that Python calls, each compiled on its own.

An entry's annotations give its signature: structs, vectors, `int`, `float` and `bool`. Compiled code
reaches another entry by name, so a task compiles without compiling the engine again. An exception that
compiled code raises with constant arguments is raised again in Python. Calls release the GIL.
"""

import ctypes
import functools
import pickle
import threading
import weakref
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from l2s_cli import system
from l2s_cli.native import shipped
from l2s_cli.native.declaration import RETURNED, Declaration, Rewrite
from l2s_cli.native.marks import checks_bounds, kernel
from l2s_cli.native.structs import VectorOf, is_struct

P = ParamSpec("P")
R = TypeVar("R")

_RAISED = 1  # Numba's status for an exception.
_lock = threading.RLock()
system.around_fork(_lock.acquire, _lock.release)
DECLARED: "weakref.WeakSet[Entry[..., Any]]" = weakref.WeakSet()  # Every entry that this process has made.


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


def _is_pointer(kind: Any) -> bool:
    return is_struct(kind) or isinstance(kind, VectorOf)


class Entry(Declaration, Generic[P, R]):
    def __init__(
        self, function: Callable[P, R], arguments: list[Any] | None = None, rewrite: Rewrite | None = None
    ) -> None:
        super().__init__(function, arguments, rewrite)
        self._address: int | None = None
        self._numbers = [(at, kind) for at, kind in enumerate(self.arguments) if not _is_pointer(kind)]
        self.__doc__, self.__module__ = function.__doc__, function.__module__
        DECLARED.add(self)

    def __getstate__(self) -> dict[str, Any]:
        """An address means nothing in another process."""
        return {name: value for name, value in vars(self).items() if name != "_native"} | {"_address": None}

    def load(self) -> int:
        """The address of the machine code, which is compiled first unless the package or the cache has it."""
        if self._address is None:
            with _lock:
                self._address = None if checks_bounds() else shipped.address(self.name)
                if self._address is None:
                    from l2s_cli.native import on_demand

                    self._address = on_demand.load(self)
        return self._address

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


class Indirect(Entry[P, R]):
    """A signature with no code: a call goes to the entry whose address is the first argument."""

    is_indirect = True

    def __init__(self, function: Callable[P, R]) -> None:
        super().__init__(function)
        DECLARED.remove(self)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        address, *others = args
        callee: Entry[..., R] = next(known for known in DECLARED if known._address == address)
        return callee(*others, **kwargs)


def indirect(function: Callable[P, R]) -> Entry[P, R]:
    """Declare a call by address, so that a job compiles only the alternative that it has chosen.

    The function's first parameter is what `Entry.load` gave. The rest must be annotated as that entry's are.
    """
    return Indirect(function)
