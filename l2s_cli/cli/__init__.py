"""The `l2s` command. Each verb is a module of `cli.commands` that holds a click command named `command`."""

import gc
import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    """Run the command line, with the savings that suit a short process."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Or importing numpy starts threads that nothing uses.
    gc.disable()
    from l2s_cli.cli.dispatch import run

    status = run(sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)  # All files are closed; this skips the teardown, and a reader still waiting on a pipe.
