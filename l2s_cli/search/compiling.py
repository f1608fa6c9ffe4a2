"""Machine code for a task's decoder or, where there can be none, one line that says why."""

import sys
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from l2s_cli.errors import TaskError
from l2s_cli.native import CompileError, Entry
from l2s_cli.search.options import SearchOptions
from l2s_cli.search.task import Task

if TYPE_CHECKING:
    from l2s_cli.search.everyday.rewriter import Rewriter

# A task's threads share one, and so one copy of the containers that its decoder reads.
_rewriters: "weakref.WeakKeyDictionary[Task, Rewriter]" = weakref.WeakKeyDictionary()


def _rewriter(task: Task) -> "Rewriter | None":
    if type(task).decoder.__module__.startswith("l2s_cli."):
        return None
    from l2s_cli.search.everyday.rewriter import Rewriter

    if task not in _rewriters or _rewriters[task].is_stale():
        _rewriters[task] = Rewriter(type(task).decoder)
    return _rewriters[task]


class Compiler:
    """Compiles for one task. The code lasts as long as this does."""

    def __init__(self, task: Task) -> None:
        options = SearchOptions(task.settings)
        self.interprets, self.must_compile = options.search_interpret, options.search_must_compile
        self.task, self.rewriter = task, None if self.interprets else _rewriter(task)
        self._entries: list[Entry[..., Any]] = []

    def is_stale(self) -> bool:
        """Whether the code reads a copy of a container that has since changed."""
        return self.rewriter is not None and self.rewriter.is_stale()

    def shares_state(self) -> bool:
        """Whether the code reaches a struct at the top of a file that it could write to, and so needs one thread."""
        if self.rewriter is None:
            return False
        from l2s_cli.native.fingerprint import fingerprint

        structs = [struct for entry in self._entries for struct in fingerprint(entry).constants]
        return not all(hasattr(struct, "suits_threads") for struct in structs)

    def address(self, function: Callable[..., object], kinds: list[type]) -> int | None:
        """Where the function's code starts; None if it is to be interpreted."""
        if self.interprets:
            return None
        self._entries.append(Entry(function, kinds, self.rewriter))
        try:
            return self._entries[-1].load()
        except CompileError as error:
            from l2s_cli.search.everyday.explanation import explained

            name, reason = type(self.task).__name__, explained(error)
        if self.must_compile:
            raise TaskError(f"{name} does not compile: {reason}")
        print(f"l2s: {name} runs in the interpreter, which is slower: {reason}", file=sys.stderr)
        return None
