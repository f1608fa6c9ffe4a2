"""Work on other threads, with the results in order. Kernels release the GIL, so they run side by side."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from l2s_cli.system import cores

_LATELY = 0.03  # Seconds.
T = TypeVar("T")
R = TypeVar("R")
W = TypeVar("W")


class LoadMonitor:
    """Measures how busy the thread that made it is, to tell when sharing its work would pay."""

    def __init__(self) -> None:
        self._since = self._clocks()

    @staticmethod
    def _clocks() -> tuple[float, ...]:
        return time.perf_counter(), time.thread_time(), time.process_time()

    def wants_help(self) -> bool:
        """Whether it has lately worked nearly all the time, while a good part of a core had nothing to do."""
        now = self._clocks()
        elapsed, own, everyone = (later - earlier for later, earlier in zip(now, self._since))
        if elapsed < _LATELY:
            return False
        self._since = now
        return own > 0.85 * elapsed and everyone < (cores() - 0.4) * elapsed


def prefetched(items: Iterator[T], steps: int = 2) -> Generator[T, None, None]:
    """The same items, made on another thread a few steps before they are wanted."""
    waiting: queue.Queue[list[T] | BaseException] = queue.Queue(steps)
    abandoned = threading.Event()

    def produce() -> None:
        try:
            for item in items:
                waiting.put([item])
                if abandoned.is_set():
                    return
            waiting.put([])
        except BaseException as error:
            waiting.put(error)

    threading.Thread(target=produce, daemon=True).start()
    try:
        while arrived := waiting.get():
            if isinstance(arrived, BaseException):
                raise arrived
            yield arrived[0]
    finally:
        abandoned.set()
        while not waiting.empty():  # Frees a producer that is waiting for room.
            waiting.get()


class WorkerPool(Generic[W]):
    """A thread pool whose workers can all do the same job, each with scratch space of its own."""

    def __init__(self, workers: Sequence[W]) -> None:
        self.size = len(workers)
        self._idle: queue.SimpleQueue[W] = queue.SimpleQueue()
        for worker in workers:
            self._idle.put(worker)

    def _do(self, job: Callable[[W, T], R], item: T) -> R:
        worker = self._idle.get()
        try:
            return job(worker, item)
        finally:
            self._idle.put(worker)

    def map(
        self, job: Callable[[W, T], R], items: Iterable[T], hurry: Callable[[], None] = lambda: None
    ) -> Iterator[R]:
        """Each result as soon as it is there, even while the next item is awaited.

        On leaving, early or not, it calls `hurry` and then waits for the jobs under way.
        """
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(self.size)
        try:
            for future in prefetched((pool.submit(self._do, job, item) for item in items), max(self.size - 1, 1)):
                yield future.result()
        finally:
            hurry()
            pool.shutdown(cancel_futures=True)
