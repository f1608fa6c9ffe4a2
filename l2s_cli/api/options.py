"""Options as keyword arguments: their names, and which of them go to training and which to prediction."""

import difflib
from collections.abc import Mapping
from typing import Any

from l2s_cli.errors import OptionError
from l2s_cli.options import Need, Option, Saved, declared_in
from l2s_cli.runtime import catalogue
from l2s_cli.runtime.find_task import task_options
from l2s_cli.runtime.options import OWN_TASK, FileOptions, PassOptions, RatioOptions
from l2s_cli.runtime.stage import Stage

_OF_PREDICTION = {PassOptions.threads, *RatioOptions.declared()}
_OF_TRAINING = {FileOptions.final_regressor, FileOptions.initial_regressor, *PassOptions.without(PassOptions.threads)}
_OF_BOTH = ("search_task", "encoding", "skip_bad_lines", "search_interpret", "search_must_compile")


def _by_name(declared: list[Option[Any]]) -> dict[str, Option[Any]]:
    short = {option.short.lstrip("-"): option for option in declared if option.short}
    return {option.name: option for option in declared} | short


_COMMON = _by_name(declared_in(catalogue.SECTIONS))  # Those that belong to no task, by their long and short names.


def long_names() -> list[str]:
    return [name for name, option in _COMMON.items() if name == option.name]


def are_common(options: Mapping[str, Any]) -> bool:
    return options.keys() <= _COMMON.keys()


def declared(options: Mapping[str, Any], saved_task: Any = None) -> dict[Option[Any], Any]:
    """The keywords by the options that they name. Their values are checked only when a model is made."""
    known = _COMMON
    if not are_common(options):
        known = known | _by_name(declared_in(task_options(options.get("search_task"), saved_task)))
    found: dict[Option[Any], Any] = {}
    for name, value in options.items():
        if name not in known:
            near = difflib.get_close_matches(name, known, 1, 0.75)
            raise OptionError(f"Python has no option '{name}'" + (f"; did you mean {near[0]}?" if near else ""))
        if known[name] in found:
            raise OptionError(f"{known[name].name} is given under both of its names; give one")
        found[known[name]] = value
    return found


def _as_given(options: Mapping[Option[Any], Any]) -> dict[str, Any]:
    """As the command line would give them."""
    return {option.name: option.bare if value is True and option.bare else value for option, value in options.items()}


def for_training(options: Mapping[str, Any], saved_task: Any) -> dict[str, Any]:
    """All but `dev`, which is data, and those that only prediction obeys."""
    left_out = {PassOptions.dev, *_OF_PREDICTION}
    return _as_given({one: value for one, value in declared(options, saved_task).items() if one not in left_out})


def for_prediction(options: Mapping[str, Any], later: Mapping[str, Any], saved_task: Any) -> dict[str, Any]:
    """Those that a model does not save, and those that were given `later` than its training and can still act on it."""
    given = declared(options, saved_task)
    recent = declared({"search_task": options.get("search_task"), **later}, saved_task)
    kept = {option: value for option, value in given.items() if option in _OF_PREDICTION or option.name in _OF_BOTH}
    for option, value in recent.items():
        if not (option in _OF_TRAINING or Need.TRAINING in option.needs or option.saved is Saved.FIXED):
            kept[option] = value
    return _as_given(kept)


def saved_by(stage: Stage) -> dict[str, Any]:
    """The keywords that would make a new stage like this one: what it saved, where that is not the default."""
    options = {}
    for option in declared_in(stage.options):
        default = stage.settings.defaults.get(option.name, option.default)
        value = stage.settings.stored.get(option.name, default)
        if (tuple(value) if option.repeats else value) != (tuple(default) if option.repeats else default):
            options[option.name] = True if option.bare and str(value) == option.bare else value
    for name, usual in (("format", "vw"), ("search_task", OWN_TASK)):
        options.pop(name, None)
        if stage.settings.stored.get(name) not in (None, usual):
            options[name] = stage.settings.stored[name]
    return options
