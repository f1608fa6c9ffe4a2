"""Ctrl-C, SIGTERM and SIGHUP: stop between two examples, even while compiled code has the main thread."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Iterator
from types import FrameType
from typing import TYPE_CHECKING

from l2s_cli.system import STOP_SIGNALS, signal_numbers

if TYPE_CHECKING:
    from l2s_cli.features.batch import Batch

_GRACE = 10.0  # Seconds for an example to end, before what was learned is given up.
_BRIEF = 0.5  # The same while nothing has been learned, as in compiling.


class Interrupted(BaseException):
    def __init__(self, signal: int) -> None:
        self.signal = signal


class Interrupts:
    """Python runs a handler only between bytecodes, so a thread hears the signal and flags the running batch."""

    def __init__(self) -> None:
        self.batch: Batch | None = None
        self.received = 0
        self.has_run = False
        arrivals = signal_numbers()
        for number in STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._handle)
        threading.Thread(target=self._listen, args=[arrivals], daemon=True).start()

    def _listen(self, arrivals: Iterator[int]) -> None:
        for number in arrivals:
            if batch := self.batch:
                batch.interrupted = True
                time.sleep(_GRACE if self.has_run or batch.done else _BRIEF)
                if self.batch is batch:  # A task's endless loop never looks at the flag.
                    os.write(2, b"l2s: interrupted in the middle of an example; nothing was saved\n")
                    os._exit(128 + number)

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
            self.batch, self.has_run = None, True
        if self.received or batch.interrupted:
            raise Interrupted(self.received or signal.SIGINT)
