"""How much memory there is. Knowing it gives a message, where running out would have the system kill the process."""

import contextlib
import functools
import os
import resource
from pathlib import Path

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
AMPLE = 1 << 27  # Less than this needs no asking.
_SPARE = 16  # Beyond this part of the room a vector grows by halves, since `ulimit -v` counts untouched pages.


@functools.cache
def room() -> int:
    """The bytes that one table may take: three quarters of what the machine, the container and `ulimit` allow."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    for path in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limit for limit in limits if limit > 0) * 3 // 4


def affordable(held: int, needed: int, liked: int, item_bytes: int) -> int:
    """The capacity for a vector to move to. While it moves, the items that it has `held` are in memory twice."""
    most = room() // item_bytes
    if held + needed > most:
        raise MemoryError
    return min(liked, max(needed + needed // 2, most // _SPARE), most - held)
