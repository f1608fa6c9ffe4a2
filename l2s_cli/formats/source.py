"""A file, a pipe or some text, read as pieces of UTF-8 with LF line ends."""

import codecs
import io
import os
import re
import stat
import sys
from collections.abc import Iterator
from typing import BinaryIO

from l2s_cli.errors import DataError
from l2s_cli.system import InputPoller, enlarge_pipe

PIECE = 1 << 20
SMALL_PIECE = 1 << 13  # A pipe that holds less than this has a writer who may be waiting for the answer.
_PARSED_PIECE = 6 << 20  # Large enough that Python's share of the time is small.
STDIN = ("-", "/dev/stdin")
# How each compressed format starts. Zstandard may open with a skippable frame, as pzstd's output does.
_CODECS = {b"\x1f\x8b": "gz", b"BZh": "bz2", b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zst"}
_CODECS |= {bytes([first]) + b"\x2a\x4d\x18": "zst" for first in range(0x50, 0x60)}
COMPRESSED = tuple(_CODECS)
_RETURNS_AND_NEWLINE = re.compile(rb"(?<!\r)\r++\n")
# A byte-order mark opens a line where files were joined, unless it is itself the word in a row of columns.
_LATER_MARK = re.compile(rb"\n(?:\xef\xbb\xbf)+(?![ \t][^\s|])")
_MARK_AND_AFTER = len(codecs.BOM_UTF8) + 2


def _with_newlines(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Make each line end an LF. It may be a CR alone, or an LF after any number of them."""
    returns = b""  # Those that ended the last piece. One LF has been given for them.
    for piece in pieces:
        if returns or b"\r" in piece:
            text, given = returns + piece, len(returns[:1])
            body = text.rstrip(b"\r")
            returns = text[len(body) :]
            body = body.replace(b"\r\n", b"\n")
            if b"\r" in body:
                body = _RETURNS_AND_NEWLINE.sub(b"\n", body).replace(b"\r", b"\n")
            piece = (body + b"\n" if returns else body)[given:]
        yield piece


def _without_marks(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Drop the byte-order marks that open lines. A line that may open with one waits until that is known."""
    before, waiting = b"\n", b""
    for piece in pieces:
        piece, waiting = waiting + piece, b""
        if b"\xef" in piece:
            text = before + piece
            last_line = text.rfind(b"\n") + 1
            if last_line and text.startswith(b"\xef", last_line) and len(text) - last_line < _MARK_AND_AFTER:
                text, waiting = text[:last_line], text[last_line:]
            piece = _LATER_MARK.sub(b"\n", text)[1:]
        if piece:
            before = piece[-1:]
            yield piece
    if last := waiting.removeprefix(codecs.BOM_UTF8):
        yield last


class Source:
    def __init__(self, path: str, encoding: str | None = None, content: bytes | None = None) -> None:
        """With `content`, the path only names it in messages."""
        self.path, self.encoding, self.content = path, encoding, content
        self.name = "<stdin>" if path in STDIN else path
        self._origin: int | None = None  # Where the first reading began.
        self.position = 0  # Of the file itself, compressed or not, for a progress bar.
        self.piece = max(PIECE // 8, 4)  # How much to read at once: little at first, so that learning starts early.

    def pace(self, expansion: float) -> None:
        """Size the next pieces, given how many bytes each byte of the last one became once parsed."""
        self.piece = min(2 * self.piece, 2 * PIECE, max(int(_PARSED_PIECE / expansion), SMALL_PIECE))

    def size(self) -> int | None:
        """The length in bytes; None for a stream, which can be read only once."""
        if self.content is not None:
            return len(self.content)
        if self.path in STDIN and sys.stdin is None:
            raise DataError("standard input is closed; name a file to read")
        status = os.fstat(sys.stdin.fileno()) if self.path in STDIN else os.stat(self.path)  # noqa: PTH116
        return status.st_size if stat.S_ISREG(status.st_mode) else None

    def pieces(self) -> Iterator[bytes]:
        """The text as it arrives: on a pipe, a piece ends where the writer pauses."""
        return _without_marks(_with_newlines(self._decoded()))

    def _decoded(self) -> Iterator[bytes]:
        pieces = self._bytes()
        if self.encoding:
            pieces = map(str.encode, codecs.iterdecode(pieces, self.encoding))
        try:
            first = next(pieces, b"")
            if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in first[:2]:
                raise DataError.at(self.name, 1, "the text is UTF-16; give --encoding utf-16")
            yield first.removeprefix(codecs.BOM_UTF8)
            yield from pieces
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
            if raw.seekable():  # Standard input stays where its last reading left it.
                self._origin = raw.seek(raw.tell() if self._origin is None else self._origin)
            start = raw.peek(8)
            if codec := next((name for magic, name in _CODECS.items() if start.startswith(magic)), None):
                pieces = self._decompressed(raw, codec)
            else:
                pieces = iter(lambda: raw.read(self.piece), b"") if raw.seekable() else self._arrivals(raw)
            if not raw.seekable():
                yield from pieces
                return
            for piece in pieces:
                self.position = raw.tell()
                yield piece

    def _decompressed(self, raw: BinaryIO, codec: str) -> Iterator[bytes]:
        from xopen import xopen

        try:
            with xopen(raw, "rb", threads=0, format=codec) as stream:
                yield from iter(lambda: stream.read(self.piece), b"")
        except Exception as error:  # Each codec has exceptions of its own.
            raise DataError(f"{self.name}: the compressed data is damaged or cut short ({error})") from error

    def _arrivals(self, pipe: io.BufferedReader) -> Iterator[bytes]:
        """All that is waiting in a pipe, each time something is."""
        enlarge_pipe(pipe, PIECE)
        poller = InputPoller(pipe)
        while piece := pipe.read1(SMALL_PIECE):
            while SMALL_PIECE <= len(piece) < self.piece and poller.has_input():
                if not (more := pipe.read1(self.piece)):
                    yield piece
                    return
                piece += more
            yield piece
            if len(piece) < SMALL_PIECE:
                poller.spin()
