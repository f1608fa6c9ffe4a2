"""A file, a pipe or some text, read as pieces of UTF-8 with LF line ends."""

import codecs
import contextlib
import io
import os
import select
import stat
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO

from l2s_cli.errors import DataError

if TYPE_CHECKING:
    import socket

PIECE = 1 << 20
TRICKLE = 1 << 13  # A pipe that holds less than this has a writer who may be waiting for the answer.
_PARSED_PIECE = 6 << 20  # Large enough that Python's share of the time is small.
_MOMENT = 50e-6  # Seconds.
STDIN = ("-", "/dev/stdin")
COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


class Lingerer:
    """A client that has just been answered often asks again at once, and waking from sleep would double its wait."""

    def __init__(self, stream: "io.BufferedReader | socket.socket") -> None:
        self._poll = select.poll()
        self._poll.register(stream, select.POLLIN)

    def linger(self) -> None:
        """Stay awake until there is input, but only for a moment, and giving way to any other work."""
        deadline = time.perf_counter() + _MOMENT
        while not self._poll.poll(0) and time.perf_counter() < deadline:
            os.sched_yield()


class Source:
    def __init__(self, path: str, encoding: str | None = None, content: bytes | None = None) -> None:
        """With `content`, the path only names it in messages."""
        self.path, self.encoding, self.content = path, encoding, content
        self.name = "<stdin>" if path in STDIN else path
        self.position = 0  # Of the file itself, compressed or not, for a progress bar.
        self.piece = max(PIECE // 8, 4)  # How much to read at once: little at first, so that learning starts early.

    def pace(self, expansion: float) -> None:
        """Size the next pieces, given how many bytes each byte of the last one became once parsed."""
        self.piece = min(2 * self.piece, 2 * PIECE, max(int(_PARSED_PIECE / expansion), TRICKLE))

    def size(self) -> int | None:
        """The length in bytes; None for a stream, which can be read only once."""
        if self.content is not None:
            return len(self.content)
        status = os.fstat(sys.stdin.fileno()) if self.path in STDIN else os.stat(self.path)  # noqa: PTH116
        return status.st_size if stat.S_ISREG(status.st_mode) else None

    def pieces(self) -> Iterator[bytes]:
        """The text as it arrives: on a pipe, a piece ends where the writer pauses."""
        pieces = self._bytes()
        if self.encoding:
            pieces = map(str.encode, codecs.iterdecode(pieces, self.encoding))
        after_return, first = False, True
        try:
            for piece in pieces:
                if first and (piece.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in piece[:2]):
                    raise DataError.at(self.name, 1, "the text is UTF-16; give --encoding utf-16")
                if first or after_return:
                    piece = piece.removeprefix(codecs.BOM_UTF8 if first else b"\n")
                after_return, first = piece.endswith(b"\r"), False
                yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in piece else piece
        except UnicodeError as error:
            raise DataError(f"{self.name}: not {self.encoding} text ({error}); mend --encoding") from error

    def _open(self) -> io.BufferedReader:
        if self.content is not None:
            return io.BufferedReader(io.BytesIO(self.content))
        if self.path in STDIN:
            return open(sys.stdin.fileno(), "rb", closefd=False)
        return open(self.path, "rb")  # noqa: PTH123

    def _bytes(self) -> Iterator[bytes]:
        with self._open() as raw:
            if raw.peek(8).startswith(COMPRESSED):  # Looking first spares plain input the import of xopen.
                pieces = self._decompressed(raw)
            else:
                pieces = iter(lambda: raw.read(self.piece), b"") if raw.seekable() else self._arrivals(raw)
            if not raw.seekable():
                yield from pieces
                return
            for piece in pieces:
                self.position = raw.tell()
                yield piece

    def _decompressed(self, raw: BinaryIO) -> Iterator[bytes]:
        from xopen import xopen

        try:
            with xopen(raw, "rb", threads=0) as stream:
                yield from iter(lambda: stream.read(self.piece), b"")
        except Exception as error:  # Each codec has exceptions of its own.
            raise DataError(f"{self.name}: the compressed data is damaged or cut short ({error})") from error

    def _arrivals(self, pipe: io.BufferedReader) -> Iterator[bytes]:
        """All that is waiting in a pipe, each time something is."""
        import fcntl

        with contextlib.suppress(OSError, AttributeError):  # A larger pipe lets the writer run further ahead.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIECE)
        lingerer = Lingerer(pipe)
        while piece := pipe.read1(TRICKLE):
            while TRICKLE <= len(piece) < self.piece and select.select([pipe], [], [], 0)[0]:
                if not (more := pipe.read1(self.piece)):
                    yield piece
                    return
                piece += more
            yield piece
            if len(piece) < TRICKLE:
                lingerer.linger()
