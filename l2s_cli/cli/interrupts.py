"""Ctrl-C and SIGTERM: stop between two examples, even while compiled code has the main thread."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from l2s_cli.features.batch import Batch


class Interrupted(BaseException):
    def __init__(self, signal: int) -> None:
        self.signal = signal


class Interrupts:
    """Python runs a handler only between bytecodes, so a thread hears the signal and flags the running batch."""

    def __init__(self) -> None:
        self.batch: Batch | None = None
        self.received = 0
        heard, told = os.pipe()
        os.set_blocking(told, False)
        signal.set_wakeup_fd(told)
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._handle)
        threading.Thread(target=self._listen, args=[heard], daemon=True).start()

    def _listen(self, heard: int) -> None:
        while os.read(heard, 1):
            if batch := self.batch:
                batch.interrupted = True

    def _handle(self, number: int, frame: FrameType | None) -> None:
        self.received = number
        if not self.batch:
            raise Interrupted(number)

    @contextlib.contextmanager
    def guard(self, batch: "Batch") -> Iterator[None]:
        self.batch = batch
        try:
            yield
        finally:
            self.batch = None
        if self.received or batch.interrupted:
            raise Interrupted(self.received or signal.SIGINT)
