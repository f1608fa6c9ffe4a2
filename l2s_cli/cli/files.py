"""The files that a run reads and writes, checked before any work starts."""

import os
from pathlib import Path

from l2s_cli.errors import OptionError
from l2s_cli.formats.source import STDIN, Source
from l2s_cli.options import Option, Section

STDOUT = ("-", "stdout", "/dev/stdout")


class FileOptions(Section):
    title = "Files"
    data = Option[tuple[str, ...]](
        (), "Read this file, which may be compressed. Standard input by default.", short="-d", metavar="FILE"
    )
    final_regressor = Option[str | None](None, "Save the model here.", short="-f", metavar="FILE")
    initial_regressor = Option[str | None](None, "Start from this model and its options.", short="-i", metavar="FILE")
    testonly = Option(False, "Predict without learning.", short="-t")
    predictions = Option[str | None](None, "Write predictions here; - for standard output.", short="-p", metavar="FILE")
    raw_predictions = Option[str | None](None, "Write the scores behind them here.", short="-r", metavar="FILE")
    predict_only_model = Option(False, "Save a smaller model, without the state that resuming needs.")
    encoding = Option[str | None](None, "The input's encoding, if it is not UTF-8.")
    skip_bad_lines = Option(False, "Go on past bad examples, and report how many there were.")

    def sources(self) -> list[Source]:
        if self.encoding:
            try:
                "".encode(self.encoding)
            except LookupError:
                raise OptionError(f"--encoding {self.encoding} is not an encoding that Python knows") from None
        sources = [Source(path, self.encoding) for path in self.data or ["-"]]
        for source in sources:
            source.size()  # Raises if it is missing.
        return sources


def _identity(path: str) -> object:
    """What two names of one regular file share; None for a device or a pipe."""
    target = Path("/dev/stdin" if path in STDIN else path)
    if not target.exists():
        return target.resolve()
    return (target.stat().st_dev, target.stat().st_ino) if target.is_file() else None


def check_outputs(inputs: list[str], outputs: dict[str, str | None]) -> None:
    """Refuse an output, named by its option, that cannot be written or would erase another of the run's files."""
    taken = {_identity(path): "an input" for path in inputs}
    for option, path in outputs.items():
        if path is None:
            continue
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
