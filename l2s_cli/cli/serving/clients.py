"""One client's connection: its bytes in, and an answer or an error out for each example."""

import contextlib
import socket
import sys
import threading
from collections.abc import Iterator

from l2s_cli.errors import DataError, L2sError
from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.format import LineFormat
from l2s_cli.formats.source import Source
from l2s_cli.native import Byte, Vector
from l2s_cli.runtime.responder import Responder
from l2s_cli.runtime.stage import Stage
from l2s_cli.system import InputPoller

LARGEST_EXAMPLE = 16 << 20
_TURN = 1 << 16  # A client has the model for this many bytes of examples at a time.
_NAME = "<client>"


class _Arrivals(Source):
    """What a client sends is never taken for compressed data, which could expand without end."""

    def __init__(self, connection: socket.socket, encoding: str | None) -> None:
        super().__init__(_NAME, encoding)
        self.connection = connection

    def _bytes(self) -> Iterator[bytes]:
        poller = InputPoller(self.connection)
        while piece := self.connection.recv(_TURN):
            yield piece
            poller.spin()


class Clients:
    """Each is served on a thread of its own, and holds the model only while its examples run. So one that is slow
    to send or to read keeps no other waiting."""

    def __init__(self, stage: Stage, format: LineFormat, learns: bool, encoding: str | None) -> None:
        self.stage, self.format, self.learns, self.encoding = stage, format, learns, encoding
        self.turn = threading.Lock()

    def serve(self, connection: socket.socket) -> None:
        with connection, contextlib.suppress(OSError):  # It went away.
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
            try:
                self._converse(connection)
            except DataError as error:
                connection.sendall(_complaint(error))
            except (L2sError, MemoryError) as error:  # A task's traceback is for the server's owner only.
                connection.sendall(_complaint(DataError("the server could not answer; its log says why")))
                print(f"l2s: {error or 'out of memory'}", file=sys.stderr)

    def _converse(self, connection: socket.socket) -> None:
        responder, out = Responder(self.stage, self.format, self.learns, _NAME), Vector[int](Byte)
        write, place = self.stage.answers.write, Cursor(line=1)
        for text in self.format.chunks(_Arrivals(connection, self.encoding), place, LARGEST_EXAMPLE):
            reply = bytearray()
            with self.turn:
                for answer in responder.answer(text, place.line):
                    if isinstance(answer, DataError):
                        reply += _complaint(answer)
                    else:
                        out.size = 0
                        write(answer, out)
                        reply += out.tobytes()
            place.line = responder.cursor.line
            connection.sendall(reply)


def _complaint(error: DataError) -> bytes:
    return f"error: {' '.join(str(error).split())}\n".encode(errors="backslashreplace")
