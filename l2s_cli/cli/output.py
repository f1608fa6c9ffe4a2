"""A stream of predictions."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from l2s_cli.cli.files import STDOUT
from l2s_cli.features.batch import Batch
from l2s_cli.native import Byte, Vector


class Output:
    """Writes each batch as soon as it has run. The file is opened, and so emptied, only when there is one."""

    def __init__(self, path: str, write: Callable[[Batch, Vector[Byte]], None]) -> None:
        self.path, self.write = path, write
        self.buffer = Vector[int](Byte)

    @functools.cached_property
    def _file(self) -> BinaryIO:
        standard = {"/dev/stderr": sys.stderr} | dict.fromkeys(STDOUT, sys.stdout)
        if self.path in standard:  # Opening it again by name would empty a file that it is appending to.
            return open(standard[self.path].fileno(), "wb", closefd=False)
        return Path(self.path).open("wb")

    def __call__(self, batch: Batch) -> None:
        self.buffer.size = 0
        self.write(batch, self.buffer)
        try:
            self._file.write(self.buffer.tobytes())
            self._file.flush()
        except OSError as error:
            error.filename = self.path
            raise

    def finish(self) -> None:
        self._file.flush()
