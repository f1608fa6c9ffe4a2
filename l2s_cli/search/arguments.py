"""A decoder's arguments where they are Python values: an example that is an object, `gold` and `prepared`.

The interpreter is given the values themselves. Compiled code reads a packed copy, which a block keeps for later passes.
"""

import inspect
import threading
from collections.abc import Callable
from typing import Any

from l2s_cli.errors import TaskError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.native import Struct, Vector, packing
from l2s_cli.native.packing import Packer, Shape, unpack
from l2s_cli.search.failures import task_error
from l2s_cli.search.interface import Search
from l2s_cli.search.plain_answers import sentences
from l2s_cli.search.sentence import Sentence, hide_gold
from l2s_cli.search.task import GOLD, Task, value_parameters

_EXAMPLE, _PREPARED = "example", "prepared"


def parameters_of(task: Task, has_data: bool) -> list[str]:
    """The names of those of the decoder's parameters that are given Python values, in order."""
    decoder, first = type(task).decoder, [_EXAMPLE] if task.format.holds_objects else []
    given = value_parameters(decoder, has_data)
    wanted = [*([GOLD] if first and GOLD in given else []), *([_PREPARED] if task.prepare else [])]
    if sorted(given) != wanted or len(inspect.signature(decoder).parameters) != 2 + len(given) + has_data:
        listed = ", ".join(["search", *(first or ["sentence"]), *wanted, *(["data"] if has_data else [])])
        code = decoder.__code__
        raise TaskError(f"{code.co_filename}:{code.co_firstlineno}: the decoder must take ({listed})")
    return first + given


def values_of(task: Task, sentence: Any, names: list[str]) -> list[Any]:
    """What one example gives the parameters of these names."""
    values = {}
    if task.format.holds_objects:
        values[_EXAMPLE], _, values[GOLD] = sentence.strings.block.objects[sentence.tokens[0].line_index]
    if task.prepare:
        sentence.strings.set_gold_columns(task.format.gold_columns())
        hide_gold(sentence, True)
        try:
            values[_PREPARED] = task.prepare(sentence.current())
        except Exception as error:
            raise task_error(f"{sentence.strings.block.source}:{sentence[0].line().number}: prepare", error) from error
        hide_gold(sentence, False)
    return [values[name] for name in names]


class Tables(Struct):
    """For each visit of a batch, the column of its block's arguments."""

    columns: Vector[int]


class _Values:
    """For each parameter, its value in each example of a block."""

    def __init__(self, task: Task, block: Block, names: list[str]) -> None:
        self.listed = block.examples.tobytes()  # A worker lists only some of a block's examples at a time.
        if task.prepare:
            rows = [values_of(task, sentence, names) for sentence in sentences([block], task.labels)]
            self.by_name = {name: [row[place] for row in rows] for place, name in enumerate(names)}
        else:
            cases = [block.objects[first] for first in block.examples.array()["first"].tolist()]
            self.by_name = {_EXAMPLE: [case.example for case in cases], GOLD: [case.prepared_gold for case in cases]}
        self.packer = Packer()
        self.columns: dict[tuple[str, Shape], int] = {}

    def shape(self, name: str, known: Shape) -> Shape:
        if (name, known) in self.columns:
            return known
        if name != GOLD:
            return packing.shape_of(self.by_name[name], known)
        present = [gold for gold in self.by_name[name] if gold is not None]
        return packing.HIDDEN, packing.shape_of(present, known[1] if known[0] == packing.HIDDEN else known)

    def column(self, name: str, shape: Shape) -> int:
        if (name, shape) not in self.columns:
            self.columns[name, shape] = self.packer.pack(self.by_name[name], shape)
        return self.columns[name, shape]


class Arguments:
    """Gives one engine's decoder the values of each example that it visits."""

    _lock = threading.Lock()  # Threads may share a block.

    def __init__(self, task: Task, search: Search, sentence: Sentence, data: Struct | None) -> None:
        self.task, self.search, self.decoder, self.tables = task, search, type(task).decoder, Tables()
        self.names = parameters_of(task, data is not None)
        self.before = [] if task.format.holds_objects else [sentence]
        self.after = [] if data is None else [data]
        self.has_gold = GOLD in self.names or not task.format.holds_objects
        self._current: dict[int, _Values] = {}  # By the address of each block of the batch.

    def known_shapes(self) -> tuple[Shape, ...]:
        """The shapes that the arguments had in training, if the model has been trained."""
        shapes = self.task.shapes
        return tuple(shapes[name] for name in self.names) if shapes.keys() >= set(self.names) else ()

    def load(self, batch: Batch) -> tuple[Shape, ...]:
        """Make ready for a batch, and return the shapes of its arguments."""
        visits, names, shapes = batch.visits.array(), self.names, self.task.shapes
        with self._lock:
            for block in batch.blocks:
                if block.arguments is None or block.arguments.listed != block.examples.tobytes():
                    block.arguments = _Values(self.task, block, names)
            self._current = {block.address: block.arguments for block in batch.blocks}
            if not batch.blocks:  # Its block is filled anew for each request.
                block = batch.visits[0].block
                self._current = {block.address: _Values(self.task, block, names)}
            found = tuple(self._common_shape(name, shapes.get(name, (packing.UNSEEN,))) for name in names)
            shapes.update(zip(names, found))
            packed = {address: list(map(one.column, names, found)) for address, one in self._current.items()}
        self._packer, before, after = Packer(), *([one.address for one in some] for some in (self.before, self.after))
        tables = {address: self._packer.store([*before, *columns, *after]) for address, columns in packed.items()}
        self.tables.columns.assign([tables[address] for address in visits["block"].tolist()])
        return found

    def _common_shape(self, name: str, known: Shape) -> Shape:
        """The shape that a parameter has in all the blocks of the batch, if they agree."""
        for values in self._current.values():
            known = values.shape(name, known)
        if all(values.shape(name, known) == known for values in self._current.values()):
            return known
        return packing.HIDDEN if name == GOLD else packing.OPTIONAL, (packing.OBJECT,)

    def for_the_compiler(self, shapes: tuple[Shape, ...]) -> Callable[[Search, Sentence, Tables], None]:
        """A function for the engine to call, which calls the decoder with values of these shapes."""
        before, after = ([(packing.STRUCT, type(one)) for one in some] for some in (self.before, self.after))
        fields = (*before, *shapes, *after)
        decoder, layout = self.decoder, packing.layout((packing.TUPLE, tuple(range(len(fields))), fields))

        def run(search: Search, sentence: Sentence, tables: Tables) -> None:
            episode = search.run.episode
            column, index = tables.columns[episode.place], episode.visit.example_index
            decoder(search, *unpack(layout, column, index, sentence.strings.hides_gold))

        return run

    def for_the_interpreter(self, decoder: Callable[..., Any]) -> Callable[..., None]:
        """The same for the interpreter, which passes its own stand-ins for `search` and the sentence."""
        episode = self.search.run.episode

        def run(search: Search, sentence: Sentence, tables: Tables) -> None:
            visit = episode.batch.visits[episode.place]
            by_name, index = self._current[visit.block.address].by_name, visit.example_index
            hidden = GOLD if sentence.strings.hides_gold else None
            values = [None if name == hidden else by_name[name][index] for name in self.names]
            decoder(search, *([sentence] if self.before else []), *values, *self.after)

        return run
