"""Object code kept in the user's cache folder. A missing, damaged or unwritable cache only costs time."""

import contextlib
import hashlib
import json
import os
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from l2s_cli import system

_DIGEST_SIZE = hashlib.sha256().digest_size
_DAY = 24 * 3600
_KEPT_UNUSED = 30 * _DAY
_LONGEST_WAIT = 60  # Seconds. The process that is waited for may have been suspended.


class Compiled(NamedTuple):
    code: bytes
    imports: list[str]  # The names of the entries that the code calls.
    helpers: list[str]  # What it calls of numba's runtime, as code that allocates does.
    relocatable: bool = True  # False when it holds addresses that are good in this process only.


def folder() -> Path:
    if chosen := os.environ.get("L2S_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("l2s")


def is_writable() -> bool:
    """Whether the folder takes new files. It is made if it is missing."""
    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return os.access(folder(), os.W_OK | os.X_OK)
    return False


def read(symbol: str) -> Compiled | None:
    path = folder() / f"{symbol}.o"
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    digest, body = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    if hashlib.sha256(symbol.encode() + body).digest() != digest:
        return None
    with contextlib.suppress(OSError):
        if path.stat().st_mtime < time.time() - _DAY:
            path.touch()  # So that `prune` knows that it is in use.
    header, _, code = body.partition(b"\n")
    return Compiled(code, *json.loads(header))


def write(symbol: str, compiled: Compiled) -> None:
    body = json.dumps([compiled.imports, compiled.helpers]).encode() + b"\n" + compiled.code
    draft = folder() / f"{symbol}.{os.getpid()}.o"
    with contextlib.suppress(OSError):
        draft.write_bytes(hashlib.sha256(symbol.encode() + body).digest() + body)
        draft.replace(folder() / f"{symbol}.o")


def prune() -> None:
    """Delete the objects that no run has used for a month."""
    for path in folder().glob("l2s_" + "[0-9a-f]" * 32 + "*.o"):
        with contextlib.suppress(OSError):
            if path.stat().st_mtime < time.time() - _KEPT_UNUSED:
                path.unlink()


@contextlib.contextmanager
def claim(symbol: str) -> Iterator[None]:
    """Wait until no other process is compiling this symbol, and make the others wait meanwhile."""
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):
            locks = held.enter_context((folder() / "locks").open("ab"))
            deadline = time.monotonic() + _LONGEST_WAIT
            while not system.try_lock(locks, zlib.crc32(symbol.encode())) and time.monotonic() < deadline:
                time.sleep(0.05)
        yield
