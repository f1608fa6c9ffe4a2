"""What an estimator has learned, and the running models that are made of it."""

import contextlib
import os
import sys
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from l2s_cli import system
from l2s_cli.api import options as keywords
from l2s_cli.api.data import Example, Input
from l2s_cli.api.errors import NotFittedError
from l2s_cli.api.running import RunningModel
from l2s_cli.api.tables import Columns
from l2s_cli.errors import OptionError
from l2s_cli.runtime import model_file
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.find_task import find_task, saved_name
from l2s_cli.runtime.model import Contents
from l2s_cli.runtime.options import OWN_TASK


def saved_task(contents: Contents | None) -> Any:
    return contents and contents["stages"][-1]["options"].get("search_task")


def _not_fitted() -> NotFittedError:
    """Where scikit-learn is in use, it is also scikit-learn's error of that name."""
    message = "there is no model yet; call fit, or Estimator.load"
    if not sys.modules.get("sklearn"):
        return NotFittedError(message)
    from l2s_cli.api import scikit

    return scikit.NotFittedError(message)


class State:
    """The model is `saved`, unless a `trainer` has gone on from there. Callers hold the `lock` while they use it."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        self.columns: Columns | None = None  # Of the table that it was trained on.
        self.lock = threading.RLock()
        self.adopt(None)
        _ALIVE.add(self)

    def adopt(self, contents: Contents | None, later: Mapping[str, Any] | None = None) -> None:
        """Take a model, and the options that were given `later` than its training."""
        self.saved, self.later = contents, dict(later or {})
        self.trainer: RunningModel | None = None
        self._trainer_suffixes: tuple[str, ...] = ()
        self.predictors: dict[tuple[str, ...], RunningModel] = {}  # By the suffixes of the files that each reads.

    def replace(self, contents: Contents, columns: Columns | None) -> None:
        """Take a model that was trained apart, while other threads could still use the old one."""
        with self.lock:
            self.adopt(contents)
            self.columns = columns

    def open(self, saved: Contents, options: dict[str, Any]) -> None:
        """Take a model from a file, with options that prediction or further training must obey."""
        self.options, task = options, saved_task(saved)
        self.adopt(saved, options)
        try:
            Job(self.predictor().model, [], training=False)
            are_all_obeyed = options.keys() <= self.predictor().model.settings.given.keys()
        except OptionError:
            self.adopt(saved)
            are_all_obeyed = False
        if not are_all_obeyed:
            Job(self.new_trainer(saved, Input([])).model, [], training=True)
        self.predictor().load_code()
        given = {option.name for option in keywords.declared(options, task)}
        kept = keywords.saved_by(self.predictor().stage) if len(saved["stages"]) == 1 else {}
        self.options = {name: value for name, value in kept.items() if name not in given} | options

    @property
    def has_model(self) -> bool:
        return self.saved is not None or self.trainer is not None

    def contents(self) -> Contents:
        if self.saved is None and self.trainer:
            self.saved = self.trainer.model.contents()
        if self.saved is None:
            raise _not_fitted()
        return self.saved

    def option(self, name: str) -> Any:
        """An option as it was given, or else as the model has it."""
        if self.options.get(name) is not None:
            return self.options[name]
        if trainer := self.trainer:
            return trainer.stage.saved_options.get(name)
        return saved["stages"][-1]["options"].get(name) if (saved := self.saved) else None

    def is_treebanks(self) -> bool:
        """Whether the model has several stages, or is a tokenizer."""
        if self.trainer:
            return self.trainer.model.is_treebanks
        return self.saved is not None and (len(self.saved["stages"]) > 1 or saved_task(self.saved) == "tokenizer")

    def trained_format(self) -> Any:
        if self.trainer:
            return self.trainer.stage.saved_options.get("format")
        return self.saved and self.saved["stages"][-1]["options"].get("format")

    def initial_path(self) -> Any:
        return self.options.get("initial_regressor", self.options.get("i"))

    def initial(self) -> Contents | None:
        """The model that `initial_regressor` names."""
        return None if self.initial_path() is None else model_file.read(os.fspath(self.initial_path()))

    def asks_for_objects(self) -> bool:
        """Whether the task or an option says that examples reach the decoder as they are."""
        named = self.options.get("search_task")
        return bool(named and (self.option("objects") or find_task(named).defaults.get("objects")))

    def takes_objects(self, given: Input) -> bool:
        """Whether examples reach the decoder as they are: if that is asked for, or they are no tokens."""
        if not (named := self.options.get("search_task")):
            return False
        return self.asks_for_objects() or (saved_name(named) == OWN_TASK and given.values.are_objects())

    def new_trainer(self, saved: Contents | None, given: Input) -> RunningModel:
        """A model to train, not yet started. A new one for a task takes lists of words as the rows of CoNLL."""
        options = keywords.for_training(self.options, saved_task(saved))
        has_task = options.get("search_task") or given.values.has_tags
        if saved is None and self.takes_objects(given):
            options["objects"] = True
        elif saved is None and has_task and not options.get("format") and given.values.are_words():
            options["format"] = "conll"
        if given.format:
            options["format"] = given.format
        return RunningModel(options, saved, given.files, given.files or [given.values])

    def continuing_trainer(self, given: Input, classes: Sequence[Any] = ()) -> RunningModel:
        """The model that goes on learning from call to call. If it is not yet the `trainer`, `keep` it once started."""
        if self.trainer and self._trainer_suffixes == given.suffixes and not self.trainer.names.are_new(classes):
            self.trainer_will_learn()
            return self.trainer
        trainer = self.new_trainer(self.contents() if self.has_model else self.initial(), given)
        trainer.names.add(classes)
        return trainer

    def keep(self, trainer: RunningModel, given: Input) -> None:
        self.adopt(None, self.later)
        self.trainer, self._trainer_suffixes = trainer, given.suffixes
        self.columns = self.columns or given.columns
        trainer.names.refresh()

    def trainer_will_learn(self) -> None:
        """Drop the copies that are about to be out of date."""
        self.saved, self.predictors = None, {}

    def online_trainer(self, x: Example) -> RunningModel:
        """The trainer, started, for single examples such as this."""
        if self.trainer and not self._trainer_suffixes:
            self.trainer_will_learn()
            return self.trainer
        trainer = self.continuing_trainer(given := Input([x]))
        if trainer.stage.needs_data_to_start:
            raise OptionError("the classes are not known yet; give their number or named_labels, or call fit first")
        Job(trainer.model, [], training=True).start([])
        self.keep(trainer, given)
        return trainer

    def predictor(self, given: Input | None = None) -> RunningModel:
        suffixes = given.suffixes if given else ()
        if suffixes not in self.predictors:
            saved = self.contents()
            options = keywords.for_prediction(self.options, self.later, saved_task(saved))
            if given and given.format:
                options["format"] = given.format
            predictor = RunningModel(options, saved, given.files if given else ())
            predictor.model.start(training=False)
            self.predictors[suffixes] = predictor
        return self.predictors[suffixes]

    @contextlib.contextmanager
    def predicting(self, given: Input) -> Iterator[RunningModel]:
        with self.lock:
            yield self.predictor(given)

    def recover_from_fork(self) -> None:
        """A thread that held the lock is gone from the child, and has left its model's scratch space half written."""
        if self.lock.acquire(blocking=False):
            self.lock.release()
        else:
            self.lock = threading.RLock()
            self.adopt(self.contents() if self.has_model else None, self.later)


_ALIVE: "weakref.WeakSet[State]" = weakref.WeakSet()


def _recover_all() -> None:
    for state in list(_ALIVE):
        state.recover_from_fork()


system.in_forked_child(_recover_all)
