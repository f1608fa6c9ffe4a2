"""A block of parsed examples: what every reader makes and every learner takes.

An example is a run of lines; a line has spans of features, one for each namespace that it opens. Each
`first` and `stop` pair is a half-open range into the block's vector of that kind, and each `start` and
`stop` pair a range of its text.
"""

from typing import Any

from l2s_cli.native import Byte, Float32, Int32, Struct, UInt32, Vector, inline

MISSING = -1  # The class of a line that has none.
UNKNOWN_COST = 3.0e38  # The cost of a class that is listed without one.
DEFAULT_NAMESPACE = ord(" ")


class Span(Struct):
    namespace: Int32  # The first byte of its name, by which options address it.
    first: Int32
    stop: Int32


class Cost(Struct):
    action: Int32
    cost: Float32


class Field(Struct):
    """A column of a line, in formats that have columns."""

    start: Int32
    stop: Int32


class Annotation(Struct):
    """A named whole number that a reader attaches to a line, such as its speaker."""

    name: UInt32  # A hash of the name.
    value: Int32


class Line(Struct):
    number: int  # In its file, from 1.
    start: Int32
    stop: Int32
    first_span: Int32
    stop_span: Int32
    first_cost: Int32
    stop_cost: Int32
    first_field: Int32
    stop_field: Int32
    first_annotation: Int32
    stop_annotation: Int32
    word_start: Int32
    word_stop: Int32
    tag_start: Int32
    tag_stop: Int32
    action: Int32  # The class, from 1, or MISSING. In a tree, the relation.
    head: Int32  # In a tree, the number of its head from 1, with 0 for the root; or MISSING.
    label: Float32
    weight: Float32
    base: Float32
    labelled: bool
    shared: bool  # It holds the features common to an example's candidates.
    zero_based: bool  # By this line the data had shown classes to start at 0; class 0 is stored as the last.


class Example(Struct):
    first: Int32
    stop: Int32
    text_start: Int32  # Its text includes any comments before its first line.
    text_stop: Int32


class Block(Struct):
    text: Vector[Byte]
    examples: Vector[Example]
    lines: Vector[Line]
    spans: Vector[Span]
    costs: Vector[Cost]
    fields: Vector[Field]
    annotations: Vector[Annotation]
    index: Vector[UInt32]
    value: Vector[Float32]
    scratch: Vector[UInt32]  # For the reader.
    original: Vector[Byte]  # The text as it was written, if `text` has had its accents composed; otherwise empty.
    original_at: Vector[Int32]  # Then, for each place in `text` where a column starts or stops, that place there.

    def __init__(self, source: str = "<input>") -> None:
        super().__init__()
        self.source = source
        self.steps: Any = None  # Those of the builder, if it was built and its features are to be named.
        self.objects: list[Any] = []  # For each line, if the examples are Python objects.
        self.arguments: Any = None  # The Python values that a decoder is given, once they have been made.

    @inline
    def clear(self) -> None:
        """Forget all that was read from the text."""
        self.examples.size = self.lines.size = self.spans.size = self.costs.size = 0
        self.fields.size = self.annotations.size = self.index.size = self.value.size = 0

    @inline
    def add_line(self, number: int, start: int) -> Line:
        """Begin a line with no label. Its ranges stay empty until `end_line`."""
        line = self.lines.add()
        line.number, line.start, line.weight = number, start, 1.0
        line.action = line.head = MISSING
        line.first_span, line.first_cost, line.first_field = len(self.spans), len(self.costs), len(self.fields)
        return line

    @inline
    def end_line(self, line: Line, stop: int) -> None:
        line.stop = stop
        line.stop_span, line.stop_cost, line.stop_field = len(self.spans), len(self.costs), len(self.fields)

    @inline
    def add_feature(self, index: int, value: float) -> None:
        self.index.push(index)
        self.value.push(value)

    @inline
    def end_span(self, namespace: int, first: int) -> None:
        """Put the features from `first` on into a namespace."""
        if len(self.index) > first:
            span = self.spans.add()
            span.namespace, span.first, span.stop = namespace, first, len(self.index)

    @inline
    def ended_lines(self) -> int:
        """How many lines belong to complete examples."""
        return self.examples[len(self.examples) - 1].stop if len(self.examples) else 0

    @inline
    def end_example(self, text_start: int, text_stop: int) -> None:
        """Make an example of the lines since the last one, if there are any."""
        first = self.ended_lines()
        if len(self.lines) > first:
            example = self.examples.add()
            example.first, example.stop = first, len(self.lines)
            example.text_start, example.text_stop = text_start, text_stop

    def footprint(self) -> int:
        """The bytes that it holds. Python only."""
        return sum(vector.array().nbytes for vector in self.vectors().values())

    def text_of(self, start: int, stop: int) -> str:
        """Some of the text, for a message or a report. Python only."""
        return self.text.array()[start:stop].tobytes().decode(errors="backslashreplace")
