"""A model: a list of stages, each of which reads what the one before it answers."""

from collections.abc import Iterable, Mapping
from typing import Any

from l2s_cli.features.block import Block
from l2s_cli.formats.registry import chosen_format
from l2s_cli.options import Settings
from l2s_cli.runtime import model_file
from l2s_cli.runtime.defaults import TAGGERS, Data, choose_stages
from l2s_cli.runtime.stage import Contents as Contents
from l2s_cli.runtime.stage import Stage, restoring

_TOKENIZER = "tokenizer"


def _task_of(stage: Contents) -> Any:
    return stage["options"].get("search_task")


def _adds_stage(options: Mapping[str, Any], stages: list[Contents]) -> bool:
    """Whether the options name a further task for a model of several stages, to be trained on its answers."""
    named = options.get("search_task")
    return len(stages) > 1 and named in TAGGERS and named != _task_of(stages[-1])


class Model:
    """The last stage gives the model's answers. It is also the one that takes the given options, and that trains.

    Stages pass CoNLL-U to each other, so where there are several, the input's format is that of the first alone.
    """

    def __init__(
        self, options: Mapping[str, Any], saved: Contents | None = None, files: Iterable[str] = (), data: Data = ()
    ) -> None:
        """`files` are the names of the input, from which its format may be told. `data` is as in `Stage`."""
        given = Settings(options, None, files)
        # For a new model of a treebank, the options of each stage by its name. Training makes the earlier ones.
        self.plan = {} if saved else choose_stages(given, data or given.files)
        with restoring(saved):
            stages: list[Any] = saved["stages"] if saved else [None]
            *self._earlier, last = [*stages, None] if _adds_stage(options, stages) else stages
            self.has_tokenizer = bool(self._earlier) and _task_of(self._earlier[0]) == _TOKENIZER
        if self.plan:
            options = [*self.plan.values()][-1] | dict(given.given)
        if self._earlier:
            named = chosen_format(given)  # It is VW's if nothing names one.
            self.input_format = named if named != "vw" else "text" if self.has_tokenizer else "conllu"
            options = {**options, "format": "conllu"}
        self.last = Stage(options, last, given.files, data)
        self.stages = [*map(self._earlier_stage, self._earlier), self.last]
        self.settings, self.learner = self.last.settings, self.last.learner
        self.format, self.answers = self.last.format, self.last.answers

    def _earlier_stage(self, saved: Contents) -> Stage:
        with restoring(saved):
            reads_text = _task_of(saved) == _TOKENIZER and self.input_format == "text"
        threads = self.last.settings.given.get("threads")
        return Stage({"format": "text" if reads_text else "conllu", "threads": threads}, saved)

    @classmethod
    def load(cls, path: str, options: Mapping[str, Any], files: Iterable[str] = ()) -> "Model":
        return cls(options, model_file.read(path), files)

    @property
    def has_learned(self) -> bool:
        """Whether it holds anything worth saving, which one stage of a plan alone is not."""
        return self.last.has_learned and len(self.plan) < 2

    def complete(self, earlier: list[Contents]) -> None:
        """Take the planned stages, once they are trained. They are part of its `contents` from now on."""
        self._earlier, self.plan = earlier, {}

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
        options = {"search_task": self.settings.given.get("search_task")}
        copy = Model(options | ({"format": self.input_format} if self._earlier else {}), self.contents())
        copy.start(training=False)
        return copy
