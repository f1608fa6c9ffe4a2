"""The hottest loop of reading VW text: a run of features that have no value.

The blanks of a whole window are found at once, so that finding a word does not wait on the one before it.
Hashes are only begun word by word, and then ended several at a time.
"""

from l2s_cli.features.block import Block
from l2s_cli.features.digits import is_digit
from l2s_cli.features.hashing import begin_murmur, end_murmur, hash_name
from l2s_cli.formats.cursor import BAR, COLON, NEWLINE, SPACE, TAB
from l2s_cli.native import UInt32, Vector, inline, kernel
from l2s_cli.native.lanes import WIDE, load, store, where, wide
from l2s_cli.native.primitives import WINDOW, lowest_bit, matches

_AT_ONCE = 512
_ROOM = _AT_ONCE + WINDOW + WIDE
# The scratch has a row for each argument of `end_murmur`. A length of 0 marks a hash that is already ended.
_STATE, _LOW, _HIGH, _LENGTH = range(0, 4 * _ROOM, _ROOM)


@inline
def _add_features(block: Block, begun: Vector[UInt32], count: int, value: float) -> None:
    first = len(block.index)
    block.index.resize(first + count + WIDE)
    block.value.resize(first + count + WIDE)
    for i in range(0, count, WIDE):
        state, length = load(begun, _STATE + i, wide()), load(begun, _LENGTH + i, wide())
        ended = end_murmur(state, load(begun, _LOW + i, wide()), load(begun, _HIGH + i, wide()), length)
        store(block.index, first + i, where(length != 0, ended, state))
        store(block.value, first + i, wide() + value)
    block.index.size = block.value.size = first + count


@kernel
def read_plain_words(block: Block, at: int, seed: int, hash_all: bool, value: float) -> int:
    """Add the words from `at` as features, and return where the first starts that a colon, bar or newline ends."""
    text, begun, window, others = block.text, block.scratch, at, 0
    begun.resize(4 * _ROOM)
    while not others:
        count = 0
        while not others and count < _AT_ONCE:
            blanks, others = matches(text, window, (SPACE, TAB)), matches(text, window, (COLON, BAR, NEWLINE))
            blanks &= (others & -others) - 1
            while blanks:
                end = window + lowest_bit(blanks)
                begun[_STATE + count], left = begin_murmur(text, at, end, seed)
                begun[_LOW + count], begun[_HIGH + count], begun[_LENGTH + count] = left, left >> 32, end - at
                if is_digit(text[at]):
                    begun[_STATE + count], begun[_LENGTH + count] = hash_name(text, at, end, seed, hash_all), 0
                count += end > at
                at, blanks = end + 1, blanks & (blanks - 1)
            window += WINDOW
        if count and value:
            _add_features(block, begun, count, value)
    return at
