"""What the compiler and the loaders know of an entry: its function, its signature, and the calling convention."""

import abc
import ctypes
import functools
import inspect
import zlib
from collections.abc import Callable
from typing import Any

from l2s_cli.native.structs import Vector, is_struct, kind_of

Rewrite = Callable[[Any], Any]  # From a function to one that means the same and that numba can compile.
RETURNED = (0, -2)  # Numba's statuses for a value and for None.
ENLARGE_SYMBOL = "l2s_enlarge"


class CompileError(Exception):
    """Numba cannot compile the function; the message is one line that says where and why."""


@ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.py_object, ctypes.c_int64)  # type: ignore[untyped-decorator]
def _enlarge(vector: Vector[Any], capacity: int) -> bool:
    try:
        vector.enlarge(capacity)
    except (MemoryError, ValueError):
        return False
    return True


# The addresses of the Python functions that compiled code calls by name.
CALLBACKS = {ENLARGE_SYMBOL: ctypes.cast(_enlarge, ctypes.c_void_p).value or 0}


def _identity(value: Any) -> Any:
    """What tells a function, a type or a constant from others, in terms that hold under every version of Python."""
    if isinstance(value, Declaration):
        return value.name
    if inspect.isfunction(value):
        closed_over = [_identity(cell.cell_contents) for cell in value.__closure__ or ()]
        return value.__globals__.get("__name__"), value.__code__.co_qualname, closed_over
    if is_struct(value):
        return value.__module__, value.__qualname__, list(value._kinds)
    if isinstance(value, tuple | list):
        return [_identity(item) for item in value]
    return value.__name__ if isinstance(value, type) else value


class Declaration(abc.ABC):
    is_indirect = False  # It has no code of its own: a call goes to the address that is the first argument.

    def __init__(
        self, function: Callable[..., Any], arguments: list[Any] | None = None, rewrite: Rewrite | None = None
    ) -> None:
        """`arguments` stands in for the annotations of a function that has none; its result is dropped.

        `rewrite` is applied to each unmarked function that the entry reaches, before it is compiled.
        """
        self.py_func, self.rewrite = function, rewrite
        self.result = None
        if arguments is None:
            annotations = inspect.get_annotations(function)
            self.result = kind_of(annotations.pop("return"))
            arguments = list(annotations.values())
        self.arguments = [kind_of(argument) for argument in arguments]

    @functools.cached_property
    def name(self) -> str:
        """What other compiled code calls it by. It depends on the signature, and not on the body."""
        identity = repr(_identity([self.py_func, self.arguments, self.result]))
        return f"l2s_{zlib.crc32(identity.encode()):08x}_{self.py_func.__name__}"

    def compiled_form(self, function: Any) -> Any:
        """The function that is compiled in place of one that this entry reaches."""
        is_marked = hasattr(function, "is_kernel") or hasattr(function, "is_primitive")
        return function if is_marked or self.rewrite is None else self.rewrite(function)

    @abc.abstractmethod
    def load(self) -> int:
        """The address of the machine code."""
