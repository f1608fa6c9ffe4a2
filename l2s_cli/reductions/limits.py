"""Sizes that a learner refuses, since going on would take all the memory or all day."""

from l2s_cli.errors import OptionError
from l2s_cli.native.room import AMPLE, room
from l2s_cli.scorers.linear.weights import Weights

_FEWEST_FEATURES = 20_000  # A few hundred sentences have this many.


def check_room(weights: Weights) -> None:
    """Refuse to train a table whose rows are so wide that even small data would fill memory."""
    row = 4 * weights.stride()
    needed = row * min(weights.mask + 1, _FEWEST_FEATURES)
    if needed > AMPLE and needed > room():
        bits = (room() // (8 * weights.planes)).bit_length() - 1
        raise OptionError(
            f"with {weights.classes:,} classes, memory has room for only {room() // row:,} features, which is the "
            f"limit; use fewer classes, or -b {bits} to make features share weights"
        )
