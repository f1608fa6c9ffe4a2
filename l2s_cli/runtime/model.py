"""A model: a list of stages, each of which reads what the one before it answers."""

from collections.abc import Iterable, Mapping
from typing import Any

from l2s_cli.features.block import Block
from l2s_cli.runtime import model_file
from l2s_cli.runtime.defaults import Data
from l2s_cli.runtime.stage import Contents as Contents
from l2s_cli.runtime.stage import Stage, restoring


class Model:
    """The last stage gives the model's answers. It is also the one that takes the given options, and that trains."""

    def __init__(
        self, options: Mapping[str, Any], saved: Contents | None = None, files: Iterable[str] = (), data: Data = ()
    ) -> None:
        """`files` are the names of the input, from which its format may be told. `data` is as in `Stage`."""
        with restoring(saved):
            stages: list[Any] = saved["stages"] if saved else [None]
            *self._earlier, last = stages
        self.last = Stage(options, last, files, data)
        self.stages = [*(Stage({}, stage, self.last.settings.files) for stage in self._earlier), self.last]
        self.settings, self.learner = self.last.settings, self.last.learner
        self.format, self.answers = self.last.format, self.last.answers

    @classmethod
    def load(cls, path: str, options: Mapping[str, Any], files: Iterable[str] = ()) -> "Model":
        return cls(options, model_file.read(path), files)

    @property
    def has_learned(self) -> bool:
        return self.last.has_learned

    def start(self, training: bool, data: Iterable[Block] | None = None) -> None:
        """As `Stage.start`. The earlier stages only ever predict, and start first, since `data` comes through them."""
        for stage in self.stages[:-1]:
            stage.start(training=False)
        self.last.start(training, data)

    def contents(self, resumable: bool = True) -> Contents:
        return self.contents_with(self.last.contents(resumable))

    def contents_with(self, last: Contents) -> Contents:
        """The contents, with these for the last stage."""
        return {"stages": [*self._earlier, last]}

    def for_prediction(self) -> "Model":
        """A started copy, as it would be after saving and loading, which further training leaves alone."""
        copy = Model({"search_task": self.settings.given.get("search_task")}, self.contents())
        copy.start(training=False)
        return copy
