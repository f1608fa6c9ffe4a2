"""A task's decoder as code that the engine can call: compiled if numba can, otherwise interpreted."""

import ctypes
import inspect
import sys
import traceback
from pathlib import Path
from typing import NoReturn

from l2s_cli.errors import DataError, TaskError
from l2s_cli.native import Entry, Struct
from l2s_cli.native.entries import CompileError
from l2s_cli.search.interface import Search
from l2s_cli.search.run import Halt
from l2s_cli.search.task import Task

# Numba's calling convention: a status, from places for the result and the exception, and the arguments.
_Callback = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 5)
_PACKAGE = Path(__file__).parents[1]


class Decoder:
    def __init__(self, task: Task, search: Search) -> None:
        self.function, self.name = type(task).decoder, type(task).__name__
        self.arguments: list[Struct] = [search, search.run.policy.sentence]
        if task.data is not None:
            self.arguments.append(task.data)
        try:
            inspect.signature(self.function).bind(*self.arguments)
        except TypeError:
            wanted = "search, sentence" + ", data" * (task.data is not None)
            raise TaskError(f"{self.place()}: the decoder must take ({wanted})") from None
        self.failure: BaseException | None = None
        self._callback = _Callback(self._interpret)
        self.interpreted = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def compiled(self) -> int:
        """The address of the fastest form that there is."""
        try:
            return Entry(self.function, [type(argument) for argument in self.arguments]).load()
        except CompileError as error:
            print(f"l2s: {self.name} runs in the interpreter, which is slower: {error}", file=sys.stderr)
            return self.interpreted

    def _interpret(self, *_: int) -> int:
        try:
            self.function(*self.arguments)
        except Halt:
            return 1
        except BaseException as error:
            self.failure = error
            return 1
        return 0

    def place(self) -> str:
        return f"{self.function.__code__.co_filename}:{self.function.__code__.co_firstlineno}"

    def raise_failure(self) -> NoReturn:
        """Raise what the interpreted decoder raised; for a bug, with the traceback of the task's own lines."""
        error, self.failure = self.failure, None
        assert error is not None
        if isinstance(error, DataError | MemoryError) or not isinstance(error, Exception):
            raise error
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if not Path(frame.filename).is_relative_to(_PACKAGE)
            or Path(frame.filename).is_relative_to(_PACKAGE / "tasks")
        ]
        lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
        raise TaskError(f"the task {self.name} failed:\n{''.join(lines).rstrip()}") from error
