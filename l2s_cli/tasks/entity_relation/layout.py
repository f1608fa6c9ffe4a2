"""How an example is laid out for the decoder, and VW's text in that layout.

An example has a line for each entity and then one for each pair to be judged. A line's three labels are its kind
and two numbers: an entity's first word and the word after its last, or a pair's two entities, counted from 0.
"""

from l2s_cli.features.block import Block, Line
from l2s_cli.features.digits import is_digit
from l2s_cli.formats import vw_labels
from l2s_cli.formats.labels import Labels
from l2s_cli.native import Byte, Vector, entry, kernel
from l2s_cli.options import Settings
from l2s_cli.tasks._revised import RevisedText

KIND, FIRST, SECOND = range(3)
ENTITY, PAIR = range(2)
NOTHING = 2  # The only line of a sentence without entities.
MISTAGGED = 3
_E, _R, _UNDERSCORE = b"ER_"


@kernel
def _number_after_underscore(text: Vector[Byte], at: int, stop: int) -> tuple[int, int]:
    """The number, or -1, and where it ends."""
    number, end = 0, at + 1
    while end < min(stop, at + 9) and is_digit(text[end]):
        number, end = 10 * number + text[end] - ord("0"), end + 1
    return (number if end > at + 1 and text[at] == _UNDERSCORE else -1), end


@kernel
def _read_tag(text: Vector[Byte], line: Line, place: int, entities: int) -> tuple[int, int, int]:
    first, end = _number_after_underscore(text, line.tag_start + 1, line.tag_stop)
    if text[line.tag_start] == _E and end == line.tag_stop and first == place == entities:
        return ENTITY, place, place + 1
    second, end = _number_after_underscore(text, end, line.tag_stop)
    if text[line.tag_start] == _R and end == line.tag_stop and 0 <= min(first, second) < max(first, second) < entities:
        return PAIR, first, second
    return MISTAGGED, 0, 0


@entry
def _read_tags(block: Block, first: int) -> None:
    for number in range(first, len(block.examples)):
        example = block.examples[number]
        entities = 0
        for at in range(example.first, example.stop):
            line = block.lines[at]
            labels = _read_tag(block.text, line, at - example.first, entities)
            entities += labels[KIND] == ENTITY
            line.first_cost = len(block.costs)
            for label in labels:
                block.costs.add().action = label
            line.stop_cost = len(block.costs)


class TaggedLines(RevisedText):
    """Entities are tagged E_0, E_1… and pairs such as R_0_1."""

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, vw_labels.CLASS, labels, multiline=True)

    def revise(self, block: Block, first: int) -> None:
        _read_tags(block, first)
