"""A task's decoder as code that the engine can call: compiled if numba can, otherwise interpreted.

Compiled code cannot say where it failed, so an example on which it does is run again in the interpreter.
"""

import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Any

from l2s_cli.errors import DataError, TaskError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.hashing import key
from l2s_cli.features.interactions import TOO_MANY
from l2s_cli.formats.cursor import BadLine
from l2s_cli.formats.format import OnError
from l2s_cli.formats.printing import printable
from l2s_cli.native import Struct
from l2s_cli.native.callback import Callback
from l2s_cli.search.compiling import Compiler
from l2s_cli.search.engine import DecoderFailed, Engine, TaskBug, TooLong
from l2s_cli.search.failures import task_error
from l2s_cli.search.interpreter import PlainSentence, interpreter
from l2s_cli.search.run import Halt, Restart
from l2s_cli.search.task import Task


class Decoder:
    """Gives the engine a task's code, runs the engine's kernels, and turns their failures into messages."""

    def __init__(self, task: Task, engine: Engine) -> None:
        self.function, self.name, self.engine = type(task).decoder, type(task).__name__, engine
        self.place = f"{self.function.__code__.co_filename}:{self.function.__code__.co_firstlineno}"
        self.final_loss, self.sentence = task.final_loss, PlainSentence(engine.run.policy.sentence)
        self.arguments: list[Struct] = [engine.search, engine.run.policy.sentence]
        self.format, self.values, data = task.format, None, task.make_data()
        if task.format.holds_objects or task.prepare:
            from l2s_cli.search.arguments import Arguments

            self.values = Arguments(task, engine.search, engine.run.policy.sentence, data)
            data = self.values.tables
        if data is not None:
            self.arguments.append(data)
            engine.task_data = data.address
        if self.values is None:
            self._check_parameters()
        # The built-in decoders are tested not to read the gold answer, which spares them a replay.
        is_built_in = self.function.__module__.startswith("l2s_cli.")
        has_gold = not task.labels_are_input and (self.values is None or self.values.has_gold)
        engine.run.setup.hides_gold = has_gold and not is_built_in
        if isinstance(learners := task.actions(), Mapping):
            engine.search.set(learner_names=[key(name) for name in learners])
        self._said_disagreement = False
        self.interpret(self.function)
        self.compiler = Compiler(task)
        # The code for each shape of its arguments; None when it is to stay interpreted.
        self._codes: dict[tuple[Any, ...], int] | None = {}
        self._final_loss = Callback(self._add_final_loss)
        engine.final_loss = self._final_loss.code if self.final_loss else 0
        if self.values is None:
            self._choose_code()
        elif shapes := self.values.known_shapes():
            self._choose_code(shapes)

    def _check_parameters(self) -> None:
        try:
            inspect.signature(self.function).bind(*self.arguments)
        except TypeError:
            wanted = ", ".join(["search", "sentence", "data"][: len(self.arguments)])
            raise TaskError(f"{self.place}: the decoder must take ({wanted})") from None

    def _choose_code(self, shapes: tuple[Any, ...] = ()) -> None:
        """Use the fastest code that there is for its arguments, of which any Python values have these shapes."""
        if self._codes is None:
            return
        if self.compiler.is_stale():
            self.compiler, self._codes = Compiler(self.compiler.task), {}
        if shapes not in self._codes:
            function = self.values.for_the_compiler(shapes) if self.values else self.function
            address = self.compiler.address(function, [type(argument) for argument in self.arguments])
            self._codes[shapes] = address or self._interpreter.code
        self.engine.decoder = self.engine.usual_decoder = self._codes[shapes]

    @property
    def is_compiled(self) -> bool:
        """Whether running it needs no Python."""
        return self.engine.usual_decoder != self._interpreter.code and not self.final_loss

    def interpret(self, function: Callable[..., object]) -> None:
        """From now on, run this in the interpreter in place of the decoder."""
        if self.values:
            function = self.values.for_the_interpreter(function)
        self._codes = None
        self._interpreter = Callback(interpreter(function, self.engine.search, self.sentence, *self.arguments[2:]))
        self.engine.decoder = self.engine.usual_decoder = self._interpreter.code

    def _add_final_loss(self) -> None:
        assert self.final_loss
        run = self.engine.run
        outputs = run.episode.batch.outputs.array()[run.first_output :].tolist()
        self.engine.search.loss(float(self.final_loss(self.sentence.current(), outputs)))

    def drive(self, kernel: Callable[[], None], batch: Batch, on_error: OnError) -> None:
        """Call a kernel that visits the batch's remaining examples, until none is left."""
        engine, episode, retrying = self.engine, self.engine.run.episode, False
        if engine.run.setup.hides_gold:
            self.sentence.strings.set_gold_columns(self.format.gold_columns())
        if len(batch.visits):
            self._choose_code(self.values.load(batch) if self.values else ())
        while True:
            start, read_scores = batch.done, engine.run.setup.reads_scores
            engine.decoder = self._interpreter.code if retrying else engine.usual_decoder
            failure = self._attempt(kernel, batch)
            if retrying and batch.done > start:
                self._say_disagreement(batch, start)
            if failure is None or batch.interrupted:
                return
            batch.outputs.size, batch.scores.size = episode.earlier_outputs, episode.earlier_scores
            unexplained = isinstance(failure, DecoderFailed)
            retrying = unexplained and engine.run.setup.reads_scores == read_scores
            if not unexplained:
                visit = batch[batch.done]
                on_error(self._bad_data(failure, visit))
                visit.set(labelled=False, weight=0, loss=0, first_output=0, stop_output=0, first_score=0, stop_score=0)
                batch.done += 1

    def _attempt(self, kernel: Callable[[], None], batch: Batch) -> BaseException | None:
        """What stopped the kernel, as far as is known."""
        self._interpreter.failure = self._final_loss.failure = None
        try:
            kernel()
        except DecoderFailed as failed:
            causes = (self._interpreter.failure, self._final_loss.failure)
            return next((cause for cause in causes if not isinstance(cause, Halt | Restart | None)), failed)
        except TooLong as error:
            return error
        except DataError as error:
            raise batch.located(error) from None
        except TaskBug as bug:
            raise TaskError(f"{self.place}: {bug}") from None
        return None

    def _bad_data(self, error: BaseException, visit: Visit) -> DataError:
        """What was wrong with the example. If the fault is the task's, that is raised."""
        if isinstance(error, TooLong) or (isinstance(error, DataError) and str(error) == TOO_MANY):
            return visit.error(str(error))
        if isinstance(error, DataError):
            return error
        if isinstance(error, BadLine):
            cursor = self.sentence.strings.cursor
            text = visit.block.text_of(cursor.mark_start, cursor.mark_stop)
            return DataError.at(visit.block.source, cursor.line, str(error).format(text=printable(text)))
        if isinstance(error, MemoryError) or not isinstance(error, Exception):
            raise error
        where = f"{visit.block.source}:{visit.first_line().number}"
        raise task_error(f"{where}: the task {self.name}", error) from error

    def _say_disagreement(self, batch: Batch, position: int) -> None:
        if not self._said_disagreement:
            visit, self._said_disagreement = batch[position], True
            print(
                f"l2s: {visit.block.source}:{visit.first_line().number}: {self.name} fails when compiled but not in "
                "the interpreter, which takes each such example; look for numbers beyond 64 bits or a missing key",
                file=sys.stderr,
            )
