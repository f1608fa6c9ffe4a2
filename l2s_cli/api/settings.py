"""Options as keyword arguments: checked by name here, and by value where each is declared."""

import difflib
from collections.abc import Mapping
from typing import Any

from l2s_cli.errors import OptionError
from l2s_cli.options import declared_in
from l2s_cli.runtime import catalogue
from l2s_cli.runtime.find_task import task_options
from l2s_cli.runtime.model import Contents

# Options of the run, which the estimator itself acts on, as the command's job does.
OF_THE_RUN = ("initial_regressor", "dev")


def for_model(options: Mapping[str, Any], saved: Contents | None) -> dict[str, Any]:
    """The options that are the model's, under their long names and as the command line would give them."""
    own = task_options(options.get("search_task"), saved and saved["stages"][-1]["options"].get("search_task"))
    declared = declared_in([*catalogue.SECTIONS, *own])
    by_name = {option.name: option for option in declared}
    by_name |= {option.short.lstrip("-"): option for option in declared if option.short}
    found: dict[str, Any] = {}
    for name, value in options.items():
        if name in OF_THE_RUN:
            continue
        if name not in by_name:
            near = difflib.get_close_matches(name, [*by_name, *OF_THE_RUN], 1, 0.75)
            raise OptionError(f"Python has no option '{name}'" + (f"; did you mean {near[0]}?" if near else ""))
        option = by_name[name]
        if option.name in found:
            raise OptionError(f"{option.name} is given under both of its names; give one")
        if value is not None:
            found[option.name] = option.bare if value is True and option.bare else value
    return found
