"""A task's decoder as code that the engine can call: compiled if numba can, otherwise interpreted.

Compiled code cannot say where it failed, so an example on which it does is run again in the interpreter.
"""

import ctypes
import inspect
import marshal
import re
import sys
import traceback
import zlib
from collections.abc import Callable
from pathlib import Path

from l2s_cli.errors import DataError, TaskError
from l2s_cli.features.batch import Batch
from l2s_cli.formats.cursor import BadLine
from l2s_cli.formats.format import OnError
from l2s_cli.native import Entry, Struct, cache
from l2s_cli.native.entries import CompileError
from l2s_cli.search.engine import MOST_WORK, DecoderFailed, Engine, TaskBug, TooLong
from l2s_cli.search.run import Halt, Restart
from l2s_cli.search.task import Task

# Numba's calling convention: a status, from places for the result and the exception, and the arguments.
_Callback = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 5)
_PACKAGE = Path(__file__).parents[1]
_LONGEST_REASON = 200
_TOO_LONG = (
    f"this example's roll-outs would make more than {MOST_WORK:,} decisions, which is the limit; "
    "split it, or give --search_subsample_time or --search_rollout_num_steps"
)


def task_error(name: str, error: BaseException) -> TaskError:
    """A bug in a task, with the traceback of the task's own lines."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<frozen")
        and (
            not Path(frame.filename).is_relative_to(_PACKAGE) or Path(frame.filename).is_relative_to(_PACKAGE / "tasks")
        )
    ]
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    return TaskError(f"the task {name} failed:\n{''.join(lines).rstrip()}")


def _briefly(error: CompileError) -> str:
    reason = re.sub(r"<built-in function (\w+)>|<class '(\w+)'>", r"\1\2", " ".join(str(error).split()))
    reason = re.sub(r"Untyped global name ('\w+').*", r"numba cannot use \1", reason)
    reason = re.sub(r"No implementation of function Function\((.*?)\) found.*", r"numba cannot do this \1", reason)
    return reason if len(reason) <= _LONGEST_REASON else reason[: _LONGEST_REASON - 1] + "…"


class Decoder:
    """Puts a task's code in an engine, runs the engine's kernels, and words what goes wrong in them."""

    def __init__(self, task: Task, engine: Engine) -> None:
        self.function, self.name, self.engine = type(task).decoder, type(task).__name__, engine
        self.place = f"{self.function.__code__.co_filename}:{self.function.__code__.co_firstlineno}"
        self.final_loss, self.sentence = task.final_loss, engine.run.policy.sentence
        self.arguments: list[Struct] = [engine.search, self.sentence]
        if task.data is not None:
            self.arguments.append(task.data)
            engine.task_data = task.data.address
        try:
            inspect.signature(self.function).bind(*self.arguments)
        except TypeError:
            wanted = "search, sentence" + ", data" * (task.data is not None)
            raise TaskError(f"{self.place}: the decoder must take ({wanted})") from None
        self._failure: BaseException | None = None
        self._callbacks: list[object] = []
        self._said_disagreement = False
        self.interpreted = self._address(lambda: self.function(*self.arguments))
        engine.judge = self._address(self._judge) if self.final_loss else 0
        engine.decoder = engine.usual_decoder = self._compiled()

    def _address(self, function: Callable[[], object]) -> int:
        def call(*_: int) -> int:
            try:
                function()
            except (Halt, Restart):
                return 1
            except BaseException as error:
                self._failure = error
                return 1
            return 0

        callback = _Callback(call)
        self._callbacks.append(callback)
        return ctypes.cast(callback, ctypes.c_void_p).value or 0

    def _judge(self) -> None:
        assert self.final_loss
        run = self.engine.run
        self.engine.search.loss(
            float(self.final_loss(self.sentence, run.batch.outputs.array()[run.first_output :].tolist()))
        )

    def _compiled(self) -> int:
        """The address of the fastest form that there is. A refusal is cached too, since finding it out is slow."""
        entry = Entry(self.function, [type(argument) for argument in self.arguments])
        code = self.function.__code__  # The reason names a line, so it holds only while the lines stay put.
        verdict = f"{entry.symbol}_{zlib.crc32(marshal.dumps((self.place, code.co_linetable), 0)):x}"
        if refusal := cache.read(verdict):
            reason = refusal.code.decode(errors="replace")
        else:
            try:
                return entry.load()
            except CompileError as error:
                reason = _briefly(error)
                cache.write(verdict, cache.Compiled(reason.encode(errors="replace"), [], needs_numba=False))
        print(f"l2s: {self.name} runs in the interpreter, which is slower: {reason}", file=sys.stderr)
        return self.interpreted

    def drive(self, kernel: Callable[[], None], batch: Batch, on_error: OnError) -> None:
        """Call a kernel that visits the batch's remaining examples, until none is left."""
        engine, retried = self.engine, False
        engine.decoder = engine.usual_decoder
        while True:
            start, read_scores = batch.done, engine.run.reads_scores
            finished = self._attempt(kernel)
            if retried and batch.done > start:
                self._say_disagreement(batch, start)
            if finished or batch.interrupted:
                self._failure = None
                return
            batch.outputs.size, batch.scores.size = engine.earlier_outputs, engine.earlier_scores
            retried = self._failure is None and engine.run.reads_scores == read_scores
            if retried:
                engine.decoder = self.interpreted
            elif self._failure is not None:
                on_error(self._bad_data(batch))
                batch[batch.done].set(labelled=False, weight=0, loss=0, first_output=0, stop_output=0, stop_score=0)
                batch[batch.done].first_score = 0
                batch.done += 1
                engine.decoder = engine.usual_decoder

    def _attempt(self, kernel: Callable[[], None]) -> bool:
        try:
            kernel()
        except DecoderFailed:
            return False
        except TooLong as error:
            self._failure = error
            return False
        except TaskBug as bug:
            raise TaskError(f"{self.place}: {bug}") from None
        return True

    def _bad_data(self, batch: Batch) -> DataError:
        """What was wrong with the example. If the fault is the task's, that is raised."""
        error, self._failure, visit = self._failure, None, batch[batch.done]
        assert error is not None
        if isinstance(error, DataError):
            return error
        if isinstance(error, TooLong):
            return DataError.at(visit.block.source, visit.first_line().number, _TOO_LONG)
        if isinstance(error, BadLine):
            cursor = self.sentence.strings.cursor
            text = visit.block.text_of(cursor.mark_start, cursor.mark_stop)
            return DataError.at(visit.block.source, cursor.line, str(error).format(text=text))
        if isinstance(error, MemoryError) or not isinstance(error, Exception):
            raise error
        where = f"{visit.block.source}:{visit.first_line().number}"
        raise task_error(f"{self.name}, on the example at {where},", error) from error

    def _say_disagreement(self, batch: Batch, position: int) -> None:
        if not self._said_disagreement:
            visit, self._said_disagreement = batch[position], True
            print(
                f"l2s: {visit.block.source}:{visit.first_line().number}: {self.name} fails when compiled but not in "
                "the interpreter, which takes each such example; look for whole numbers beyond 64 bits",
                file=sys.stderr,
            )
