"""VW text in which a task gives some lines a meaning of its own."""

import abc

from l2s_cli.features.block import Block
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.vw_text import VwText


class RevisedText(VwText):
    @abc.abstractmethod
    def revise(self, block: Block, first: int) -> None:
        """Go over the examples that have just been read, from this one on."""

    def parse(self, cursor: Cursor, block: Block) -> None:
        first = len(block.examples)
        try:
            super().parse(cursor, block)
        finally:  # The examples before a bad line are still used.
            self.revise(block, first)
