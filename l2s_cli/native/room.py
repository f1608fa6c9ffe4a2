"""How much memory there is. Knowing it gives a message, where running out would have the system kill the process."""

import contextlib
import functools
import os
import resource
from pathlib import Path

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
AMPLE = 1 << 27  # Less than this needs no asking.


@functools.cache
def room() -> int:
    """The bytes that one table may take: three quarters of what the machine, the container and `ulimit` allow."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    for path in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limit for limit in limits if limit > 0) * 3 // 4
