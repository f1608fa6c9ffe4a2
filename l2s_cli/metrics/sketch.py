"""An example as the report draws it: its words, with the gold and the predicted structure over them."""

from collections.abc import Sequence
from typing import NamedTuple

from l2s_cli.features.batch import Visit

ROOT = -1


class Mark(NamedTuple):
    """A label on the words from `first` to `last`, both included; or on an arc from `first` to `last`."""

    first: int
    last: int
    label: str


class Structure(NamedTuple):
    spans: Sequence[Mark] = ()
    arcs: Sequence[Mark] = ()  # One may start at ROOT.


class Sketch(NamedTuple):
    words: Sequence[str]
    gold: Structure
    predicted: Structure


def words_of(visit: Visit) -> list[str]:
    block, example = visit.block, visit.example()
    lines = block.lines.array()[example.first : example.stop]
    return [block.text_of(start, stop) for start, stop in zip(lines["word_start"], lines["word_stop"])]
