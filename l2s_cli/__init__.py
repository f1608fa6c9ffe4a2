"""l2s: learning to search, from the shell and from Python.

Names load on first use, so that the command imports only what its job needs.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from l2s_cli.errors import L2sError as L2sError
    from l2s_cli.features.block import MISSING as MISSING
    from l2s_cli.features.hashing import key as key
    from l2s_cli.search.interface import Search as Search
    from l2s_cli.search.sentence import Sentence as Sentence
    from l2s_cli.search.sentence import Token as Token
    from l2s_cli.search.task import Task as Task
    from l2s_cli.search.task import task as task

_HOMES = {
    "L2sError": "errors",
    "MISSING": "features.block",
    "key": "features.hashing",
    "Search": "search.interface",
    "Sentence": "search.sentence",
    "Token": "search.sentence",
    "Task": "search.task",
    "task": "search.task",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'l2s_cli' has no attribute '{name}'")
    return getattr(importlib.import_module(f"l2s_cli.{_HOMES[name]}"), name)
