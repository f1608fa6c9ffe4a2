"""Writing parsed sentences as VW text."""

from l2s_cli.features.block import Block
from l2s_cli.features.hashing import MASK, hash_name
from l2s_cli.formats.cursor import BAR, COLON, NEWLINE, SPACE
from l2s_cli.formats.printing import put_integer, put_significant
from l2s_cli.native import Byte, Vector, entry


@entry
def write_as_vw(block: Block, numbers: Vector[int], out: Vector[Byte]) -> None:
    """`numbers` has a label for each line. A feature's name is the number that VW hashes to its index."""
    for example in block.examples:
        for at in range(example.first, example.stop):
            line = block.lines[at]
            if line.labelled:
                put_integer(out, numbers[at])
                out.push(SPACE)
            for place in range(line.first_span, line.stop_span):
                span = block.spans[place]
                out.push(BAR)
                out.push(span.namespace)
                seed = hash_name(out, len(out) - 1, len(out), 0, False)
                for feature in range(span.first, span.stop):
                    out.push(SPACE)
                    put_integer(out, block.index[feature] - seed & MASK)
                    if block.value[feature] != 1:
                        out.push(COLON)
                        put_significant(out, block.value[feature])
                out.push(SPACE if place + 1 < line.stop_span else NEWLINE)
        out.push(NEWLINE)
