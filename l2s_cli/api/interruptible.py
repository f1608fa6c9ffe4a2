"""Ctrl-C during compiled code, without touching the signal handlers of the program that called us."""

import contextlib
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.runtime.passes import Passes

_LISTEN = 0.1  # A wait that never ends would miss a signal that came just before it, or went to another thread.


class _Stop:
    def __init__(self) -> None:
        self.wanted = False
        self.batch: Batch | None = None

    def ask(self) -> None:
        self.wanted = True
        if batch := self.batch:
            batch.interrupted = True

    @contextlib.contextmanager
    def guard(self, batch: Batch) -> Iterator[None]:
        self.batch = batch
        self.check(batch)
        yield
        self.check(batch)

    def check(self, batch: Batch) -> None:
        if self.wanted:
            raise KeyboardInterrupt


def run_interruptibly(passes: Passes, blocks: Iterable[Block]) -> None:
    """The passes run on another thread, so that the main one is free to hear the signal and flag the batch."""
    if threading.current_thread() is not threading.main_thread():
        passes.run(blocks)
        return
    stop = _Stop()
    passes.guard = stop.guard
    passes.observers.append(stop.check)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(int).result()  # A thread that is interrupted while it starts would not be waited for.
        try:
            running = thread.submit(passes.run, blocks)
            while not wait([running], _LISTEN).done:
                pass
            running.result()
        finally:
            stop.ask()
