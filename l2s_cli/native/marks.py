"""Decorators that tell the compiler how to treat a function. They leave it a plain Python function.

Any function that compiled code calls is compiled with it. An unmarked one is taken for a user's: its
indexing is bounds-checked and its division by zero raises, as in the interpreter.
"""

import os
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def checks_bounds() -> bool:
    return bool(os.environ.get("L2S_BOUNDS_CHECK"))


def kernel(function: F) -> F:
    """Mark our own compiled code, which runs unchecked unless L2S_BOUNDS_CHECK is set."""
    function.__dict__["is_kernel"] = True
    return function


def inline(function: F) -> F:
    """Mark a kernel that is always expanded into its callers."""
    function.__dict__["is_inline"] = True
    return kernel(function)


def primitive(function: F) -> F:
    """Mark a function whose compiled form is written out in `compiler`; its body serves the interpreter."""
    function.__dict__["is_primitive"] = True
    return function


def by_type(function: F) -> F:
    """Mark a function that is given numba's types of a call's arguments, and returns the function to compile for them.

    It refuses them by raising `TypeError`. Only compiled code calls it.
    """
    function.__dict__["is_by_type"] = True
    return function


def interpreted(function: F) -> F:
    """Mark a function that only raises. Compiled code raises at once instead, without the wording."""
    function.__dict__["is_interpreted"] = True
    return primitive(function)
