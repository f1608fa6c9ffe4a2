"""CoNLL-U with a column of free text as the answer, such as the lemma, which has too many values to be a class."""

from collections.abc import Sequence

import numpy as np

from l2s_cli.errors import TaskError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.accents import put_input
from l2s_cli.formats.conllu import FORM, UPOS, Conllu, Layout, put_others
from l2s_cli.formats.cursor import NEWLINE, Cursor
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import put_text
from l2s_cli.formats.rows import bounds, is_filled
from l2s_cli.formats.text import append_text
from l2s_cli.native import Byte, Vector, entry
from l2s_cli.native.primitives import find


@entry
def _mark_labelled(block: Block, column: int) -> None:
    for line in block.lines:
        line.labelled = is_filled(block, line, column)


@entry
def _write_texts(layout: Layout, batch: Batch, column: int, texts: Vector[Byte], out: Vector[Byte]) -> None:
    """`texts` has a line for each word of the examples that were answered, in the order of the input."""
    answer = 0
    for visit in batch.visits:
        if visit.stop_output > visit.first_output:
            block, example = visit.block, visit.example()
            at = example.text_start
            for number in range(example.first, example.stop):
                if answer == len(texts):
                    raise TaskError("the task must output a text and a newline for each word")
                line, end = block.lines[number], find(texts, answer, (NEWLINE,))
                start, stop = bounds(block, line, column)
                put_others(out, layout, block, line, at, line.start)
                put_input(out, block, line.start, start)
                put_text(out, texts, answer, end)
                put_input(out, block, stop, line.stop)
                out.push(NEWLINE)
                at, answer = line.stop, end + 1
            put_others(out, layout, block, visit.first_line(), at, example.text_stop)
            out.push(NEWLINE)


class ConlluText(Conllu):
    """A word is labelled if it fills the column. For each, a task outputs the code points of a text and a newline."""

    def __init__(self, column: int) -> None:
        super().__init__(Labels(1))
        self.gold = [column]
        self.unlabelled_hint = f"no word has its {self.names[column].upper()} filled"

    @staticmethod
    def texts(outputs: Sequence[int]) -> list[str]:
        """Each word's text, from an example's outputs."""
        return "".join(map(chr, outputs)).split("\n")[:-1]

    def used_columns(self) -> dict[str, int]:
        return {"the words": FORM, "UPOS": UPOS}

    def parse(self, cursor: Cursor, block: Block) -> None:
        super().parse(cursor, block)
        _mark_labelled(block, self.gold[0])

    def write(self, batch: Batch, out: Vector[Byte]) -> None:
        outputs, texts = batch.outputs.array().astype(np.uint32), Vector[int](Byte)
        spans = batch.visits.array()[["first_output", "stop_output"]].tolist()
        lines = b"".join(outputs[first:stop].tobytes() for first, stop in spans).decode("utf-32-le")
        append_text(texts, lines + "\n")
        _write_texts(self.layout, batch, self.gold[0], texts, out)
        self.write_closing(batch, out)
