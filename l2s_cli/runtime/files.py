"""The files that a run reads and writes, checked before any work starts."""

import contextlib
import itertools
import os
import re
from pathlib import Path

from l2s_cli.errors import DataError, OptionError
from l2s_cli.formats.source import COMPRESSED, STDIN, Source
from l2s_cli.runtime.dataset import AnySource

STDOUT = ("-", "stdout", "/dev/stdout")
_MODEL_OPTIONS = ("-f", "--save_per_pass")
# How our models start, and VW's: with the length of its version, and the version.
_MODEL = re.compile(rb'.{8}\{"__metadata__":\{"l2s"|.\0{3}\d+\.\d+\.\d+', re.DOTALL)
_VW_TEXT = re.compile(rb"\s*[^\t\n|#]*\|[^\t\n]*[^\s|][^\t\n]*(?:\n|\Z)")  # No answer has a bar but between tabs.
_OBJECTS_CHECKED = 1000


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


def _start_of(path: str) -> bytes:
    """The first bytes of a regular file; none if there is no such file."""
    if not Path(path).is_file():
        return b""
    with Path(path).open("rb") as file:
        return file.read(4096)


def check_model_output(path: str) -> None:
    """A model may replace only a model or an empty file. `-f part-*.vw` names data, by way of the shell."""
    if (start := _start_of(path)) and not _MODEL.match(start):
        raise OptionError(f"{path} is not a model, and saving one there would erase it; choose another name")


def _holds_labelled_texts(path: str) -> bool:
    """Whether a file starts as JSON with spans or tags that are no model's answers."""
    from l2s_cli.formats.json_layouts import has_gold_labels
    from l2s_cli.formats.records import Record, decoded_pieces, json_records

    with contextlib.suppress(DataError):
        found = itertools.islice(json_records(decoded_pieces(Source(path)), path), _OBJECTS_CHECKED)
        return any(isinstance(record, Record) and has_gold_labels(record.value) for record in found)
    return False


def _check_other_output(option: str, path: str, inputs: list[str]) -> None:
    """Refuse to erase what no earlier run can have written there: a model, data, or one of the inputs' series."""
    start, series = _start_of(path), {re.sub(r"\d+", "0", name) for name in inputs}
    if _MODEL.match(start):
        raise OptionError(f"{option} {path}: that file is a model, and would be erased; choose another name")
    is_data = start.startswith(COMPRESSED) or _VW_TEXT.match(start) or (b"{" in start and _holds_labelled_texts(path))
    if start and (is_data or re.sub(r"\d+", "0", path) in series):
        raise OptionError(f"{option} {path}: that file looks like data; choose another name, or remove it first")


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
        if option in _MODEL_OPTIONS:
            check_model_output(path)
        elif option != "--cache_file" and not path.startswith("/dev/"):  # A cache has a check of its own.
            _check_other_output(option, path, inputs)
