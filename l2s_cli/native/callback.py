"""Ordinary Python that compiled code can call."""

import ctypes
from collections.abc import Callable

from l2s_cli.native.entries import entry
from l2s_cli.native.marks import inline, interpreted
from l2s_cli.native.primitives import attempt
from l2s_cli.native.structs import Struct

# Numba's calling convention: a status, from places for the result and the exception, and the arguments.
_Function = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 5)


class Callback(Struct):
    """A function of no arguments. Held in a task's `data`, it lets the decoder call a solver, say."""

    code: int  # Its address, for `attempt`.

    def __init__(self, function: Callable[[], object]) -> None:
        self.failure: BaseException | None = None  # What it last raised.

        def call(*_: int) -> int:
            try:
                function()
            except BaseException as error:
                self.failure = error
                return 1
            return 0

        self._function = _Function(call)
        super().__init__(code=ctypes.cast(self._function, ctypes.c_void_p).value)

    @inline
    def call(self) -> None:
        if not _succeeds(self):
            self._raise_failure()

    @interpreted
    def _raise_failure(self) -> None:
        assert self.failure
        raise self.failure


@entry
def _succeeds(callback: Callback) -> bool:
    return attempt(callback.code, callback, callback, 0)
