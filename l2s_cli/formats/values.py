"""Python values as the examples of a format: what every such reader of values offers."""

import abc
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from l2s_cli.errors import DataError
from l2s_cli.features.block import Block
from l2s_cli.features.builder import NUMBER, Builder
from l2s_cli.formats.cursor import BadLine, Cursor
from l2s_cli.formats.format import LineFormat

NameClass = Callable[[Any], bytes]  # Gives the name that a label has in the model.


def tokens_and_labels(example: Any, label: Any) -> tuple[list[Any], list[Any]]:
    """An example that is a sequence, and a label or None for each of its tokens."""
    if not isinstance(example, list):
        if isinstance(example, Mapping | str | bytes) or not isinstance(example, Iterable):
            raise DataError("this learner's example is a list, with an entry for each token or candidate")
        example = list(example)
    if label is None:
        return example, [None] * len(example)
    if isinstance(label, Mapping | str | bytes) or not isinstance(label, Iterable):
        raise DataError(f"this learner's label is a list, with an entry for each token, not {label!r}")
    labels = list(label)
    if len(labels) != len(example):
        raise DataError(f"there are {len(labels)} labels for {len(example)} tokens")
    return example, labels


class ValueReader(abc.ABC):
    """Lists examples with a builder, and then fills a block with them. It serves one thread at a time."""

    def __init__(self, format: LineFormat, builder: Builder, name_class: NameClass) -> None:
        self.format, self.builder, self.name_class = format, builder, name_class

    @abc.abstractmethod
    def add(self, place: int, example: Any, label: Any, weight: Any) -> bool:
        """List an example unless it is empty, and say which. Raises `DataError` if it has the wrong shape."""

    @abc.abstractmethod
    def sample(self) -> Any:
        """Some example that it can read."""

    def new_block(self, source: str) -> Block:
        """A block with the text of the examples that have been listed, ready for `fill`."""
        block = Block(source)
        block.text.assign(np.frombuffer(self.builder.hand_over(), np.uint8))
        return block

    def list_one(self, example: Any, label: Any) -> bytes:
        """List one example alone, and return the text of its block; nothing if the example is empty."""
        try:
            return self.builder.hand_over() if self.add(0, example, label, None) else b""
        except BaseException:
            self.builder.truncate()
            raise

    def add_matrix(self, first: int, rows: Any, labels: Any, weights: Any) -> bool:
        """List each row of a matrix as an example. False if they have to be added one at a time instead."""
        return False

    def is_text(self, example: Any) -> bool:
        """Whether an example is the lines of the format's own text after all."""
        return False

    def markers(self, example: Any) -> int:
        """How many tokens at the head of an example to predict are no words. Each is answered with O."""
        return 0

    @abc.abstractmethod
    def follow(self, cursor: Cursor, block: Block) -> None:
        """Run the kernel that follows the builder's steps. May raise `BadLine`."""

    def fill(self, cursor: Cursor, block: Block) -> DataError | None:
        """Add the listed examples to a block that has the builder's text, as far as the first bad one.

        The cursor's line is then that example's place, counted from 1, and another call goes on after it.
        """
        try:
            self.follow(cursor, block)
        except BadLine as bad:
            block.lines.size = block.ended_lines()
            steps = self.builder.listed
            text = block.text_of(cursor.mark_start, cursor.mark_stop)[:60]
            if steps.steps[steps.step - 2] == NUMBER:
                text = f"{steps.steps[steps.step - 1]:g}"
            steps.skip_example(block.text)
            return DataError(self.format.labels.cause(bad, text))
        return None
