"""l2s: learning to search, from the shell and from Python.

It offers the `Estimator`, the errors, and all of `l2s_cli.sdk` for writing tasks. Names load on first use, so that the
command imports only what its job needs.
"""

import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from l2s_cli.api.errors import NotFittedError as NotFittedError
    from l2s_cli.api.estimator import Estimator as Estimator
    from l2s_cli.api.running import Trial as Trial
    from l2s_cli.errors import L2sError as L2sError
    from l2s_cli.errors import ModelError as ModelError
    from l2s_cli.formats.annotated import AnnotatedText as AnnotatedText
    from l2s_cli.sdk import *  # noqa: F403

# Every other name is the sdk's.
_HOMES = {
    "Estimator": "api.estimator",
    "NotFittedError": "api.errors",
    "AnnotatedText": "formats.annotated",
    "Trial": "api.running",
    **dict.fromkeys(["DataError", "L2sError", "ModelError", "OptionError", "TaskError"], "errors"),
}


def __getattr__(name: str) -> Any:
    # Python asks here before it imports a submodule, and that must not load the sdk.
    if name.isidentifier() and not name.startswith("_") and not importlib.util.find_spec(f"l2s_cli.{name}"):
        home = importlib.import_module(f"l2s_cli.{_HOMES.get(name, 'sdk')}")
        if name in _HOMES or name in home.__all__:
            return getattr(home, name)
    raise AttributeError(f"module 'l2s_cli' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES, *importlib.import_module("l2s_cli.sdk").__all__})
