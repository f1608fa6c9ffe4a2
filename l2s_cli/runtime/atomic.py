"""Writing a file so that, whatever happens, its path holds the old one or the new one, whole."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path


def is_device(path: str) -> bool:
    """Whether it is something to write into, such as a pipe, and never to replace."""
    return Path(path).exists() and not Path(path).is_file()


@contextlib.contextmanager
def replacing(path: str, like: str | None = None, syncs: bool = True) -> Iterator[Path]:
    """A draft to fill, which then takes the path's place. A link stays one.

    The file gets the permissions of the file `like`, if there is one; otherwise it keeps its own.
    Unless it `syncs`, a power cut may leave the new file short.
    """
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:200]}.{os.urandom(4).hex()}")
    example = Path(like) if like and Path(like).is_file() else target
    try:
        draft.touch(0o600 if example.exists() else 0o666, exist_ok=False)
        mode = (example if example.exists() else draft).stat().st_mode
        yield draft
        if syncs:
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        draft.chmod(mode)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: str, data: bytes | Iterable[bytes], like: str | None = None) -> None:
    place = contextlib.nullcontext(Path(path)) if is_device(path) else replacing(path, like)
    with place as draft, draft.open("wb") as file:
        file.writelines([data] if isinstance(data, bytes) else data)
