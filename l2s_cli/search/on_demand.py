"""Compiled code that a job may turn out not to need, such as the roll-outs of a task whose costs are exact."""

from typing import Any

from l2s_cli.native import Entry, Struct, inline
from l2s_cli.native.callback import Callback


class OnDemand(Struct):
    """An entry that is loaded, or compiled, only when a kernel first asks for its address."""

    loaded: int
    loader: Callback

    def __init__(self, entry: Entry[..., Any]) -> None:
        super().__init__(loader=Callback(lambda: self.set(loaded=entry.load())))

    @inline
    def code(self) -> int:
        if not self.loaded:
            self.loader.call()
        return self.loaded
