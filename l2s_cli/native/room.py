"""How much memory there is. Knowing it gives a message, where running out would have the system kill the process."""

import functools

from l2s_cli.system import memory_limit

AMPLE = 1 << 27  # Less than this needs no asking.
_SPARE = 16  # Beyond this part of the room a vector grows by halves, since `ulimit -v` counts untouched pages.


@functools.cache
def room() -> int:
    """The bytes that one table may take: three quarters of what the machine, the container and `ulimit` allow."""
    return memory_limit() * 3 // 4


def affordable(held: int, needed: int, liked: int, item_bytes: int) -> int:
    """The capacity for a vector to move to. While it moves, the items that it has `held` are in memory twice.

    It stops growing while there is still room to save it, which for a table of weights takes a third more than a copy.
    """
    most = room() // item_bytes
    savable = most * 2 // 5
    if held + needed > most or held >= savable:
        raise MemoryError
    return min(liked, max(needed + needed // 2, most // _SPARE), most - held, max(needed, savable))
