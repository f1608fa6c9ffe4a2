"""Standard error, made safe: it shows control codes as text, and losing it stops nothing."""

import contextlib
import io
import os
import re
import sys
from collections.abc import Iterator
from typing import Any, TextIO, cast

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Forgiving(io.TextIOBase):
    """A stream that drops what it cannot write, as once its reader has gone or its terminal has closed."""

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream or open(os.devnull, "w")  # noqa: PTH123, SIM115

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self.stream.encoding

    def write(self, text: str) -> int:
        with contextlib.suppress(OSError):
            self.stream.write(text)
            self.stream.flush()
        return len(text)

    def fileno(self) -> int:
        return self.stream.fileno()

    def isatty(self) -> bool:
        return self.stream.isatty()


class Escaping(Forgiving):
    """The same, for text that may quote the data: a label's escape code must not steer the terminal."""

    def write(self, text: str) -> int:
        super().write(without_control_codes(text))
        return len(text)


def without_control_codes(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


class _BytesOnly:
    """Standard output for the bytes that l2s writes. Text, as `print` writes it, goes to standard error."""

    def __init__(self, stdout: TextIO) -> None:
        self._stdout = stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if name in ("write", "writelines") else self._stdout, name)


@contextlib.contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Keep what a user's task prints from mixing with the predictions."""
    with contextlib.redirect_stdout(cast(TextIO, _BytesOnly(sys.stdout))):
        yield


def say(line: str) -> None:
    sys.stderr.write(f"{line}\n")


def warn(line: str) -> None:
    say(f"l2s: {line}")
