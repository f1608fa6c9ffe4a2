"""Ctrl-C and other signals: stop between two examples, even in the middle of compiled code.

Python handles a signal only on the main thread, between bytecodes. So that thread waits while another does the work.
"""

import contextlib
import itertools
import queue
import signal
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from l2s_cli.system import STOP_SIGNALS

if TYPE_CHECKING:
    from l2s_cli.features.batch import Batch

T = TypeVar("T")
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


class _Stopped(BaseException):
    """Ends work that has been interrupted."""


class Guard:
    """Knows which batches are running, so that it can stop them and wait until the learner is at rest."""

    def __init__(self) -> None:
        self._running: dict[int, Batch] = {}
        self._changed = threading.Condition()
        self._stopped = self._has_run = False

    @contextlib.contextmanager
    def running(self, batch: "Batch") -> Iterator[None]:
        """Entered around each use of the learner, on any thread."""
        with self._changed:
            if self._stopped:
                raise _Stopped
            self._running[id(batch)] = batch
        try:
            yield
        finally:
            with self._changed:
                del self._running[id(batch)]
                self._has_run = True
                self._changed.notify_all()
        if self._stopped:
            raise _Stopped

    def hurry(self) -> None:
        """Have the running batches end after their present example."""
        with self._changed:
            for batch in self._running.values():
                batch.interrupted = True

    def stop(self, gives_up: bool) -> bool:
        """Let no more examples start, and wait for those that have. False if it gave up on one."""
        with self._changed:
            self._stopped = True
            self.hurry()
            patience = _GRACE if self._has_run or any(batch.done for batch in self._running.values()) else _BRIEF
            return self._changed.wait_for(lambda: not self._running, patience if gives_up else None)


class _Worker(threading.Thread):
    """Does some work, and sends the main thread the calls that only it may make. Last it sends None."""

    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(daemon=True)
        self.work = work
        self.calls: queue.SimpleQueue[Callable[[], Any] | None] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[tuple[Any, BaseException | None]] = queue.SimpleQueue()
        self.outcome: tuple[Any, BaseException | None] = (None, None)

    def run(self) -> None:
        self.outcome = _attempt(self.work, BaseException)
        self.calls.put(None)

    def serve(self) -> None:
        """On the main thread, make its calls until it ends."""
        while True:
            with contextlib.suppress(queue.Empty):
                if (call := self.calls.get(timeout=_POLL)) is None:
                    return
                self.replies.put(_attempt(call, Exception))


def _attempt(call: Callable[[], Any], caught: type[BaseException]) -> tuple[Any, BaseException | None]:
    try:
        return call(), None
    except caught as error:
        return None, error


def _result(outcome: tuple[T, BaseException | None]) -> T:
    result, error = outcome
    if error is not None:
        raise error
    return result


def interruptibly(work: Callable[[Guard], T]) -> T:
    """Do work that tells a guard of its batches. An interrupt stops them, and is raised once the learner is at rest."""
    guard = Guard()
    if threading.current_thread() is not threading.main_thread():
        return work(guard)
    worker = _Worker(lambda: work(guard))
    try:
        worker.start()
        worker.serve()
    except BaseException as interrupt:
        if not guard.stop(gives_up=isinstance(interrupt, Interrupted)) and isinstance(interrupt, Interrupted):
            raise Abandoned(interrupt.signal) from None
        worker.replies.put((None, _Stopped()))
        if worker.is_alive():
            worker.join(_BRIEF)  # No longer, since it may be waiting for a pipe.
        raise
    worker.replies.put((None, _Stopped()))  # For a thread that was reading ahead when the work failed.
    return _result(worker.outcome)  # type: ignore[no-any-return]


def on_callers_thread(items: Iterator[T]) -> Iterator[T]:
    """The same items, made on the thread that called `interruptibly`, as a database's cursor may demand."""
    if not isinstance(worker := threading.current_thread(), _Worker):
        yield from items
        return
    while True:
        worker.calls.put(lambda: list(itertools.islice(items, 1)))
        if not (made := _result(worker.replies.get())):
            return
        yield made[0]
