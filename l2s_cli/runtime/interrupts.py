"""Ctrl-C and other signals: stop between two examples, even in the middle of compiled code.

Python handles a signal only on the main thread, between bytecodes. So that thread waits while another runs the batch.
"""

import contextlib
import queue
import signal
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NoReturn

from l2s_cli.system import STOP_SIGNALS

if TYPE_CHECKING:
    from l2s_cli.features.batch import Batch

_GRACE = 10.0  # Seconds for an example to end, before what was learned is given up.
_BRIEF = 0.5  # The same while no example has ended, as in compiling.
_POLL = 0.1  # A wait with no limit would miss a signal that went to another thread.


class Interrupted(BaseException):
    """A signal has asked the whole process to end."""

    def __init__(self, signal: int) -> None:
        self.signal = signal


class Abandoned(Interrupted):
    """The same, while an example that would not end still has the learner, which therefore cannot be saved."""


def raise_on_signals() -> None:
    """Make each signal that would end the process raise `Interrupted`. Only the command does so, not the library."""

    def handle(number: int, frame: object) -> NoReturn:
        raise Interrupted(number)

    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handle)


class _Call:
    """A call to be made on another thread."""

    def __init__(self, work: Callable[[], None]) -> None:
        self.work, self.ended = work, threading.Event()
        self.error: BaseException | None = None

    def make(self) -> None:
        try:
            self.work()
        except BaseException as error:
            self.error = error
        self.ended.set()

    def wait(self) -> None:
        while not self.ended.wait(_POLL):
            pass


def _make_calls(calls: "queue.SimpleQueue[_Call | None]") -> None:
    while call := calls.get():
        call.make()


@contextlib.contextmanager
def interruptible(work: Callable[["Batch"], None]) -> Iterator[Callable[["Batch"], None]]:
    """A function that does the work on a batch. If an interrupt comes, it stops the batch and then passes that on."""
    if threading.current_thread() is not threading.main_thread():
        yield work
        return
    calls: queue.SimpleQueue[_Call | None] = queue.SimpleQueue()
    has_run = False

    def run(batch: "Batch") -> None:
        nonlocal has_run
        call = _Call(lambda: work(batch))
        try:
            calls.put(call)
            call.wait()
        except KeyboardInterrupt:
            batch.interrupted = True
            call.wait()
            raise
        except Interrupted as interrupt:
            batch.interrupted = True
            if not call.ended.wait(_GRACE if has_run or batch.done else _BRIEF):
                raise Abandoned(interrupt.signal) from None
            raise
        has_run = True
        if call.error:
            raise call.error

    try:
        threading.Thread(target=_make_calls, args=[calls], daemon=True).start()
        yield run
    finally:
        calls.put(None)
