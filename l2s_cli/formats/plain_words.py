"""The hottest loop of reading VW text: a run of features that have no value."""

from l2s_cli.features.block import Block
from l2s_cli.features.hashing import hash_name
from l2s_cli.formats.cursor import BAR, COLON, NEWLINE, SPACE, TAB
from l2s_cli.native import kernel
from l2s_cli.native.primitives import WINDOW, lowest_bit, matches


@kernel
def read_plain_words(block: Block, at: int, seed: int, hash_all: bool, value: float) -> int:
    """Add the words from `at` as features, and return where the first starts that a colon, bar or newline ends.

    The blanks of a whole window are found at once, so that finding a word does not wait on the one before it.
    """
    text, window, first, count = block.text, at, len(block.index), len(block.index)
    while True:
        blanks, others = matches(text, window, (SPACE, TAB)), matches(text, window, (COLON, BAR, NEWLINE))
        blanks &= (others & -others) - 1
        block.index.resize(count + WINDOW)
        while blanks:
            end = window + lowest_bit(blanks)
            block.index[count] = hash_name(text, at, end, seed, hash_all)
            count += end > at
            at, blanks = end + 1, blanks & (blanks - 1)
        if others:
            break
        window += WINDOW
    block.index.size = count = count if value else first
    block.value.resize(count)
    for i in range(first, count):
        block.value[i] = value
    return at
