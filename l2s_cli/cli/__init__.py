"""The `l2s` command. Each verb is a module of `cli.commands` that holds a click command named `command`."""

import ctypes
import gc
import os
import sys
from typing import NoReturn

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # From glibc's malloc.h.


def main() -> NoReturn:
    """Run the command line, with the savings that suit a short process."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Or importing numpy starts threads that nothing uses.
    gc.disable()
    if sys.platform == "linux":  # Keep freed blocks for the next ones, which would otherwise fault in new pages.
        set_option = getattr(ctypes.CDLL(None), "mallopt", lambda *_: 0)
        set_option(_M_MMAP_THRESHOLD, 4 << 20)
        set_option(_M_TRIM_THRESHOLD, 64 << 20)
        set_option(_M_ARENA_MAX, 1)  # Whichever thread they are for.
    from l2s_cli.cli.dispatch import run

    status = run(sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)  # All files are closed; this skips the teardown, and a reader still waiting on a pipe.
