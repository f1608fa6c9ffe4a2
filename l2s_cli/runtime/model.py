"""A model: a list of stages, each of which reads what the one before it answers."""

from collections.abc import Iterable, Mapping
from typing import Any

from l2s_cli.errors import OptionError
from l2s_cli.features.block import Block
from l2s_cli.formats.registry import chosen_format
from l2s_cli.options import Settings
from l2s_cli.runtime import model_file
from l2s_cli.runtime.defaults import TAGGERS, Data, choose_stages
from l2s_cli.runtime.stage import Contents as Contents
from l2s_cli.runtime.stage import Stage, restoring

_TOKENIZER, _FURTHER_TASK = "tokenizer", "sequencespan"
_OF_EVERY_STAGE = ("passes", "random_seed", "skip_bad_lines", "keep_order")  # Other options are for the last alone.


def _task_of(stage: Contents | None) -> Any:
    return stage and stage["options"].get("search_task")


class Model:
    """The last stage gives the model's answers. It is also the one that takes the given options, and that trains.

    Stages pass CoNLL-U to each other, so where there are several, the input's format is that of the first alone.
    Such a model gains a further stage, to be trained on its answers, if the options name the task for spans.
    """

    def __init__(
        self, options: Mapping[str, Any], saved: Contents | None = None, files: Iterable[str] = (), data: Data = ()
    ) -> None:
        """`files` are the names of the input, from which its format may be told. `data` is as in `Stage`."""
        given = Settings(options, None, files)
        # For a new model of a treebank, the options of each stage by its name. Training makes the earlier ones.
        plan = {} if saved else choose_stages(given, data or given.files)
        shared = {name: value for name, value in given.given.items() if name in _OF_EVERY_STAGE}
        self.plan = {name: own | shared for name, own in plan.items()}
        with restoring(saved):
            stages: list[Any] = list(saved["stages"]) if saved else [None]
            if len(stages) > 1 and options.get("search_task") == _FURTHER_TASK != _task_of(stages[-1]):
                stages, options = [*stages, None], {"label_column": "misc", **given.given}
            *self._earlier, last = stages
            first_task = _task_of(stages[0])
            self.has_further_stage = bool(self._earlier) and _task_of(last) in (None, _FURTHER_TASK)
        if self.plan:
            options = [*self.plan.values()][-1] | dict(given.given)
        self.has_tokenizer = (first_task or options.get("search_task")) == _TOKENIZER  # As its first stage.
        self.input_format = self._input_format(given) if self._earlier else "conllu"  # It matters only to a treebank's.
        if self._earlier:
            options = {**options, "format": "conllu"}
        self._take_last(Stage(options, last, given.files, data))

    def begin_again(self, options: Mapping[str, Any], chosen: dict[str, Any]) -> None:
        """Become a new model with these options, and with those `chosen` in place of the defaults."""
        stage = Stage({**options, **chosen}, None, self.settings.files)
        stage.chosen, stage.notes = chosen, self.last.notes  # Python's reader of labels still writes there.
        self._take_last(stage)

    def _take_last(self, stage: Stage) -> None:
        self.last = stage
        self.stages = [*map(self._earlier_stage, self._earlier), self.last]
        self.settings, self.learner = self.last.settings, self.last.learner
        self.format, self.answers = self.last.format, self.last.answers

    def _input_format(self, given: Settings) -> str:
        name = chosen_format(given)
        if name == "vw" and "format" not in given.given:  # Nothing names one.
            return "text" if self.has_tokenizer else "conllu"
        if name == "text" and not self.has_tokenizer:
            raise OptionError("the model cannot read raw text, since its treebank had neither '# text' nor SpaceAfter")
        if name not in ("text", "conllu", "conll"):
            raise OptionError(f"a treebank's model reads text, conllu or conll, not {name}; mend the input or --format")
        return name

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

    @property
    def is_treebanks(self) -> bool:
        """Whether it has several stages, or is a tokenizer."""
        return bool(self._earlier) or self.has_tokenizer

    def check_can_train(self) -> None:
        """Only the last stage would learn, so a treebank's stages refuse to go on from where they were saved."""
        if self._earlier and self.last.saved_options.get("search_task") not in TAGGERS:
            raise OptionError(
                "a treebank's model cannot train on; train a new one on all of the data, or to add a stage for spans"
                f" give --search_task {_FURTHER_TASK}"
            )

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

    def for_prediction(self, format: str | None = None) -> "Model":
        """A started copy, as it would be after saving and loading, which further training leaves alone.

        `format` is that of its input, in place of the usual one.
        """
        options = {"search_task": self.settings.given.get("search_task")}
        if format or self.is_treebanks:
            options["format"] = format or self.input_format
        copy = Model(options, self.contents())
        copy.start(training=False)
        return copy
