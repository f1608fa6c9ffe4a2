"""The `l2s` command. Each verb is a module of `cli.commands` that holds a click command named `command`."""

import gc
import os
import sys
from typing import NoReturn

_INTERRUPTED = 130  # What a shell reports after Ctrl-C.


def main() -> NoReturn:
    """Run the command line, with the savings that suit a short process."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Or importing numpy starts threads that nothing uses.
    gc.disable()
    try:
        from l2s_cli.cli.dispatch import run
        from l2s_cli.system import keep_freed_memory

        keep_freed_memory()
        status = run(sys.argv[1:])
    except KeyboardInterrupt:  # It came during the imports, before `run` could word it.
        print("l2s: interrupted", file=sys.stderr)
        status = _INTERRUPTED
    try:
        sys.stderr.flush()
    finally:
        os._exit(status)  # All files are closed; this skips the teardown, and a reader still waiting on a pipe.
