"""Object code kept in the user's cache folder. A missing, damaged or unwritable cache only costs time."""

import contextlib
import hashlib
import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

_DIGEST_SIZE = hashlib.sha256().digest_size


class Compiled(NamedTuple):
    code: bytes
    imports: list[list[str]]  # The module and name of each entry that the code calls.
    needs_numba: bool  # It calls numba's runtime, as code that allocates does.
    relocatable: bool = True  # False when it holds addresses that are good in this process only.


def folder() -> Path:
    if chosen := os.environ.get("L2S_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("l2s")


def read(symbol: str) -> Compiled | None:
    try:
        stored = (folder() / f"{symbol}.o").read_bytes()
    except OSError:
        return None
    digest, body = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    if hashlib.sha256(symbol.encode() + body).digest() != digest:
        return None
    header, _, code = body.partition(b"\n")
    return Compiled(code, *json.loads(header))


def write(symbol: str, compiled: Compiled) -> None:
    body = json.dumps([compiled.imports, compiled.needs_numba]).encode() + b"\n" + compiled.code
    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder()) as scratch:
            draft = Path(scratch, symbol)
            draft.write_bytes(hashlib.sha256(symbol.encode() + body).digest() + body)
            draft.replace(folder() / f"{symbol}.o")
