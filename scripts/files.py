"""Where the scripts keep their files, and how they write them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

CHECKOUT = Path(__file__).resolve().parent.parent
DOWNLOADS = CHECKOUT / "corpora"


def corpora_folder() -> Path:
    """`$L2S_SHARED/corpora`, or else the folder that `make corpora` fills."""
    shared = os.environ.get("L2S_SHARED")
    return Path(shared, "corpora") if shared else DOWNLOADS


@contextmanager
def written_atomically(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the name `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
