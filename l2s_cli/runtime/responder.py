"""Answer examples as they come, one or a few at a time, where making a block and a batch would cost more than
the answer. One of each is kept and filled again."""

from collections.abc import Callable, Iterator

from l2s_cli.errors import DataError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.features.block import Block
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.format import LineFormat, stop_at
from l2s_cli.formats.labels import Labels
from l2s_cli.native import Struct, entry, kernel
from l2s_cli.runtime.stage import Stage

Fill = Callable[[Cursor, Block], DataError | None]


class _Request(Struct):
    """The text being answered, and all that kernels need to fill the batch for it."""

    block: Block
    batch: Batch
    cursor: Cursor
    labels: Labels
    learns: bool
    serial: int  # Of the block's first example.


@kernel
def _plan(request: _Request, first: int, stop: int) -> None:
    batch = request.batch
    batch.visits.size = batch.outputs.size = batch.scores.size = batch.done = 0
    for example in range(first, stop):
        visit = batch.visits.add()
        visit.block, visit.example_index = request.block, example
        visit.learn, visit.serial = request.learns, request.serial + example


@entry
def _visit(request: _Request, first: int) -> None:
    """Have the batch visit the block's examples from this one on."""
    _plan(request, first, len(request.block.examples))


@entry
def _clear(request: _Request, size: int, at: int, line: int) -> None:
    """Empty all but so many bytes of text, place the cursor, and plan for one example."""
    request.block.clear()
    request.labels.unseen.clear()  # Or a long-lived server would remember every unknown label.
    request.labels.unseen_spelling.size = 0
    request.block.text.size, request.cursor.at, request.cursor.line = size, at, line
    _plan(request, 0, 1)


def not_one(count: int) -> DataError:
    return DataError(f"the text holds {count} examples, where one belongs")


class Responder:
    """Serves one thread at a time. A batch that it gives is good until the next is asked for."""

    def __init__(self, stage: Stage, format: LineFormat, learns: bool, source: str) -> None:
        self.stage, self.format, self.learns = stage, format, learns
        self.block, self.batch, self.cursor = Block(source), Batch([]), Cursor()
        self._request = _Request(
            block=self.block, batch=self.batch, cursor=self.cursor, labels=format.labels, learns=learns
        )
        self._prepares = type(format).prepare is not LineFormat.prepare  # Even an idle call would show in the delay.
        self._room = memoryview(b"")
        self._first: Visit | None = None  # Good until the batch grows.

    def _load(self, text: bytes | bytearray, line: int) -> None:
        size = len(text)
        if size > len(self._room):
            self.block.text.resize(2 * size)
            self._room = self.block.text.array().data
        self._room[:size] = text
        if self.learns:
            self._request.serial = self.stage.examples
        _clear(self._request, size, 0, line)

    def _prepare(self) -> None:
        self.format.prepare(self.cursor, self.block)
        if self.block.original.size:  # Its text was replaced, and so may have moved.
            self._room = memoryview(b"")

    def read_one(self, text: bytes, fill: Fill | None = None) -> tuple[Batch, Visit]:
        """The batch and its visit, not yet run, of text that holds one example and ends in a newline.

        With `fill`, the text holds the names of Python values, and `fill` makes the example in the format's stead.
        """
        self._load(text, 1)
        if fill is None and self._prepares:
            self._prepare()
        if error := (fill or self.format.parse_until_error)(self.cursor, self.block):
            raise error
        if self.block.examples.size != 1:
            raise not_one(self.block.examples.size)
        if self.learns:
            self.stage.examples += 1
        if self._first is None:
            self._first = self.batch.visits[0]
        return self.batch, self._first

    def answer(self, text: bytearray, line: int) -> Iterator[Batch | DataError]:
        """Run the whole examples of some text that starts at this line. A bad one gives an error in its place."""
        try:
            self._load(text, line)
            self._prepare()
        except DataError as refusal:
            yield refusal
            return
        while True:
            error = self.format.parse_until_error(self.cursor, self.block)
            yield from self._run()
            if error is None:
                return
            yield error
            self.format.skip(self.cursor, self.block)
            _clear(self._request, len(self.block.text), self.cursor.at, self.cursor.line)

    def _run(self) -> Iterator[Batch | DataError]:
        batch, first, count = self.batch, 0, self.block.examples.size
        while first < count:
            if count > 1:
                _visit(self._request, first)
                self._first = None
            try:
                self.stage.learner.run(batch, stop_at)
            except DataError as error:
                batch.visits.size = batch.done
                first += batch.done + 1
                yield from (batch, error)
            else:
                first = count
                yield batch
        if self.learns:
            self._request.serial = self.stage.examples = self.stage.examples + count
