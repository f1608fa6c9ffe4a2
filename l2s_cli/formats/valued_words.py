"""Reading a run of features written `name:1.5`, with a whole window's colons and blanks found at once."""

import math

from l2s_cli.features.block import Block
from l2s_cli.features.hashing import hash_name
from l2s_cli.formats.cursor import BAR, COLON, NEWLINE, SPACE, TAB, Cursor
from l2s_cli.formats.numbers import read_number
from l2s_cli.native import kernel
from l2s_cli.native.primitives import WINDOW, lowest_bit, matches


@kernel
def read_valued_words(cursor: Cursor, block: Block, at: int, seed: int, hash_all: bool, scale: float) -> int:
    """Add such words from `at`, and return where anything else starts, such as a namespace's last word."""
    text, index, values = block.text, block.index, block.value
    while True:
        window, count = at, len(index)
        blanks, colons = matches(text, at, (SPACE, TAB)), matches(text, at, (COLON,))
        others = matches(text, at, (BAR, NEWLINE))
        blanks &= (others & -others) - 1
        index.resize(count + WINDOW)
        values.resize(count + WINDOW)  # A bad number leaves this room in the block, but in no span.
        while blanks and colons:
            colon, end = window + lowest_bit(colons), window + lowest_bit(blanks)
            if not at < colon < end:
                break
            value = read_number(cursor, text, colon + 1, end) * scale
            if math.isnan(value):
                break
            index[count], values[count] = hash_name(text, at, colon, seed, hash_all), value
            count += value != 0
            at, blanks, colons = end + 1, blanks & blanks - 1, colons & colons - 1
        index.size = values.size = count
        if blanks or at == window:
            return at
