"""Graphs in VW text: a line for each node, then one for each edge, whose label area lists its nodes from 1."""

from l2s_cli.features.block import MISSING, Block
from l2s_cli.formats import vw_labels
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.vw_text import VwText
from l2s_cli.native import entry
from l2s_cli.options import Settings


@entry
def _mark_edges(block: Block, first: int) -> None:
    """An edge's numbers are no label: it counts as labelled only beside a node that is."""
    for number in range(first, len(block.examples)):
        example = block.examples[number]
        labelled = False
        for at in range(example.first, example.stop):
            line = block.lines[at]
            if line.stop_cost > line.first_cost:
                line.labelled, line.action = labelled, MISSING
            labelled |= line.labelled


class VwGraphs(VwText):
    """A node's token has a `label`. An edge's has `label_count` numbers, which `label_at` gives."""

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, vw_labels.NODE_OR_EDGE, labels, multiline=True)

    def parse(self, cursor: Cursor, block: Block) -> None:
        first = len(block.examples)
        try:
            super().parse(cursor, block)
        finally:  # The examples before a bad line are still used.
            _mark_edges(block, first)
