"""Run a command, and write its seconds and peak bytes to a file: `stopwatch.py FILE PROGRAM ARGUMENT ...`.

A child's peak resident size starts at its parent's, even across exec. So the harness, which can be
large, leaves the spawning to this process, which is smaller than any Python program that it measures.
"""

import os
import sys
import time

if __name__ == "__main__":
    report, *command = sys.argv[1:]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - start
    with open(report, "w") as file:  # noqa: PTH123 (pathlib would make this process larger)
        print(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=file)
    sys.exit(os.waitstatus_to_exitcode(status))
