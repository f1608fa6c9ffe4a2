"""Every call that only some operating systems have, each with a plain stand-in for the others."""

import contextlib
import ctypes
import functools
import math
import os
import select
import signal
import sys
import time
from collections.abc import Callable
from typing import IO, Any, BinaryIO

# The signals that ask a run to stop: Ctrl-C, `kill`, and the closing of the terminal.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
BROKEN_PIPE_STATUS = 141  # What a shell reports for a process that SIGPIPE ended.

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # From glibc's malloc.h.
_CGROUP = "/sys/fs/cgroup"
_SPIN_SECONDS = 50e-6


def _container_limit(*names: str) -> list[int]:
    """The numbers in these files of the process's control group; none if they set no limit."""
    words = []
    try:
        for name in names:
            with open(f"{_CGROUP}/{name}") as file:  # noqa: PTH123
                words += file.read().split()
    except OSError:
        return []
    return [int(word) for word in words] if all(word.isdigit() for word in words) else []


@functools.cache
def cores() -> int:
    """How many threads can run at once, given the machine, the process's affinity and a container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if limit := _container_limit("cpu.max") or _container_limit("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"):
        quota, period = limit
        return min(count, math.ceil(quota / period))
    return count


def memory_limit() -> int:
    """The bytes that the machine, the container and `ulimit` allow, as far as the system tells."""
    limits = [sys.maxsize, *_container_limit("memory.max"), *_container_limit("memory/memory.limit_in_bytes")]
    if hasattr(os, "sysconf"):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with contextlib.suppress(ImportError):
        import resource

        limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(limit for limit in limits if limit > 0)


@functools.cache
def processor_flags() -> frozenset[str]:
    """The processor's extensions, by Linux's names for them; none on another system."""
    with contextlib.suppress(OSError), open("/proc/cpuinfo") as lines:  # noqa: PTH123
        for line in lines:
            if line.startswith("flags"):
                return frozenset(line.split())
    return frozenset()


def keep_freed_memory() -> None:
    """Have glibc keep freed blocks for the next ones, on any thread, which would otherwise fault in new pages."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_MMAP_THRESHOLD, 4 << 20)
        set_option(_M_TRIM_THRESHOLD, 64 << 20)
        set_option(_M_ARENA_MAX, 1)


def unnamed_file(folder: str | None) -> BinaryIO:
    """A new file that vanishes with the process, however that ends, unless `give_name` has named it."""
    import tempfile

    with contextlib.suppress(AttributeError, OSError):
        return os.fdopen(os.open(folder or tempfile.gettempdir(), os.O_TMPFILE | os.O_RDWR, 0o600), "r+b")
    return tempfile.TemporaryFile(dir=folder)


def give_name(file: BinaryIO, path: str) -> None:
    """Link an `unnamed_file` into its file system. Raises `OSError` where that cannot be done."""
    if sys.platform != "linux":
        raise OSError("only Linux can name an open file")
    os.link(f"/proc/self/fd/{file.fileno()}", path, src_dir_fd=file.fileno())  # With that, it follows the link.


def enlarge_pipe(pipe: IO[bytes], size: int) -> None:
    """Let a pipe hold this many bytes, so that its writer can run further ahead."""
    with contextlib.suppress(ImportError, OSError, AttributeError):
        import fcntl

        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, size)


class InputPoller:
    """Tells whether a pipe or a socket has input waiting. Where the system cannot tell, it never has."""

    def __init__(self, stream: Any) -> None:
        self._poll = select.poll() if hasattr(select, "poll") else None
        if self._poll:
            self._poll.register(stream, select.POLLIN)

    def has_input(self) -> bool:
        return bool(self._poll and self._poll.poll(0))

    def spin(self) -> None:
        """Stay awake until there is input, but only for a moment, and giving way to any other work.

        A client that has just been answered often asks again at once, and waking from sleep would double its wait.
        """
        if self._poll and hasattr(os, "sched_yield"):
            deadline = time.perf_counter() + _SPIN_SECONDS
            while not self._poll.poll(0) and time.perf_counter() < deadline:
                os.sched_yield()


def fork_session() -> int:
    """Fork a child that has no terminal. The result is its process id, or 0 in the child."""
    if not hasattr(os, "fork"):
        raise OSError("this system cannot send a process to the background; give --foreground")
    child = os.fork()
    if child == 0:
        os.setsid()
    return child


def around_fork(before: Callable[[], object], after: Callable[[], object]) -> None:
    """Call `before` ahead of every fork, and `after` in both processes, as to hold a lock across it."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=before, after_in_parent=after, after_in_child=after)


def in_forked_child(action: Callable[[], object]) -> None:
    """Call `action` in the child after every fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=action)


def try_lock(file: IO[bytes], position: int) -> bool:
    """Lock one byte of a file until it is closed. False if another process holds it; true where nothing locks."""
    try:
        import fcntl

        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, position)
    except (BlockingIOError, PermissionError):
        return False
    except (ImportError, OSError):
        pass
    return True
