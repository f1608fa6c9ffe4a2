"""l2s: learning to search, from the shell and from Python.

Names load on first use, so that the command imports only what its job needs.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from l2s_cli.api.bandit import Trial as Trial
    from l2s_cli.api.estimator import Estimator as Estimator
    from l2s_cli.api.estimator import NotFittedError as NotFittedError
    from l2s_cli.errors import DataError as DataError
    from l2s_cli.errors import L2sError as L2sError
    from l2s_cli.errors import ModelError as ModelError
    from l2s_cli.errors import OptionError as OptionError
    from l2s_cli.errors import TaskError as TaskError
    from l2s_cli.features.batch import Batch as Batch
    from l2s_cli.features.block import MISSING as MISSING
    from l2s_cli.features.block import Block as Block
    from l2s_cli.features.hashing import key as key
    from l2s_cli.formats.format import Format as Format
    from l2s_cli.formats.labels import Labels as Labels
    from l2s_cli.metrics.metric import Metric as Metric
    from l2s_cli.native import Byte as Byte
    from l2s_cli.native import Float32 as Float32
    from l2s_cli.native import Int32 as Int32
    from l2s_cli.native import Struct as Struct
    from l2s_cli.native import Vector as Vector
    from l2s_cli.options import Option as Option
    from l2s_cli.options import Saved as Saved
    from l2s_cli.options import Section as Section
    from l2s_cli.options import Settings as Settings
    from l2s_cli.search.interface import Search as Search
    from l2s_cli.search.sentence import Sentence as Sentence
    from l2s_cli.search.sentence import Token as Token
    from l2s_cli.search.task import Task as Task
    from l2s_cli.search.task import task as task

_HOMES = {
    "Estimator": "api.estimator",
    "NotFittedError": "api.estimator",
    "Trial": "api.bandit",
    "DataError": "errors",
    "L2sError": "errors",
    "ModelError": "errors",
    "OptionError": "errors",
    "TaskError": "errors",
    "Batch": "features.batch",
    "MISSING": "features.block",
    "Block": "features.block",
    "key": "features.hashing",
    "Format": "formats.format",
    "Labels": "formats.labels",
    "Metric": "metrics.metric",
    "Byte": "native",
    "Float32": "native",
    "Int32": "native",
    "Struct": "native",
    "Vector": "native",
    "Option": "options",
    "Saved": "options",
    "Section": "options",
    "Settings": "options",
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


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
