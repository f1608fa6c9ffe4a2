"""The files that a run reads and writes, checked before any work starts."""

import os
from pathlib import Path

from l2s_cli.errors import OptionError
from l2s_cli.formats.source import STDIN, Source
from l2s_cli.runtime.dataset import AnySource

STDOUT = ("-", "stdout", "/dev/stdout")


def open_source(source: AnySource | str, encoding: str | None) -> AnySource:
    """A source as it is, or the one at a path. Raises if its file is missing or the encoding is unknown."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise OptionError(f"--encoding {encoding} is not an encoding that Python knows") from None
    if isinstance(source, str):
        source = Source(source, encoding)
    if isinstance(source, Source):
        source.size()
    return source


def _identity(path: str) -> object:
    """What two names of one regular file share; None for a device or a pipe."""
    target = Path("/dev/stdin" if path in STDIN else path)
    if not target.exists():
        return target.resolve()
    return (target.stat().st_dev, target.stat().st_ino) if target.is_file() else None


def check_outputs(inputs: list[str], outputs: dict[str, str], initial_model: str | None) -> None:
    """Refuse an output, named by its option, that cannot be written or would erase another of the run's files.

    Only -f may replace the model that the run starts from.
    """
    _check_outputs(inputs, outputs)
    if initial_model:
        _check_outputs([initial_model], {option: path for option, path in outputs.items() if option != "-f"})


def _check_outputs(inputs: list[str], outputs: dict[str, str]) -> None:
    taken = {_identity(path): "an input" for path in inputs}
    for option, path in outputs.items():
        if path in STDOUT and option != "-f":
            if (identity := _identity("/dev/stdout")) is not None and taken.get(identity) == "an input":
                raise OptionError("standard output is also an input, which would grow as it is read; redirect it")
            continue
        target = Path(path)
        if not target.parent.is_dir():
            raise OptionError(f"{option} {path}: the folder {target.parent} does not exist; make it first")
        if target.is_dir() or not os.access(target if target.exists() else target.parent, os.W_OK):
            raise OptionError(f"{option} {path}: cannot be written; choose another place")
        identity = _identity(path)
        if identity is not None and identity in taken:
            raise OptionError(f"{option} {path}: that file is also {taken[identity]}; choose another name")
        taken[identity] = f"the output of {option}"
