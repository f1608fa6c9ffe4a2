"""The interface for writing a task. The built-in tasks import this package and nothing else of l2s.

Here is what a decoder and its task need; `l2s_cli` offers the same names. Readers and writers are in `sdk.formats`,
scorers in `sdk.metrics`, integer programs in `sdk.ilp`, and a check of oracles in `sdk.testing`. Those are apart so
that a job loads only what it uses. docs/task-interface.md is the reference.
"""

from l2s_cli.errors import DataError, OptionError, TaskError
from l2s_cli.features.batch import Batch
from l2s_cli.features.block import MISSING, Block
from l2s_cli.features.hash_map import HashMap
from l2s_cli.features.hashing import key, mix, uniform
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import Byte, Float32, Int32, Struct, UInt32, Vector, entry, inline, kernel
from l2s_cli.native.callback import Callback
from l2s_cli.native.primitives import code_point
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.sdk.lookup import Lookup
from l2s_cli.search.interface import Search
from l2s_cli.search.options import SearchOptions
from l2s_cli.search.plain_answers import ExampleMetric, sentences
from l2s_cli.search.sentence import Sentence, Token
from l2s_cli.search.state import Records
from l2s_cli.search.task import Task, task

__all__ = [
    "MISSING",
    "Batch",
    "Block",
    "Byte",
    "Callback",
    "DataError",
    "ExampleMetric",
    "Float32",
    "Format",
    "HashMap",
    "Int32",
    "Labels",
    "Lookup",
    "Metric",
    "Option",
    "OptionError",
    "Records",
    "Saved",
    "Search",
    "SearchOptions",
    "Section",
    "Sentence",
    "Settings",
    "Struct",
    "Task",
    "TaskError",
    "Token",
    "UInt32",
    "Vector",
    "code_point",
    "entry",
    "inline",
    "kernel",
    "key",
    "mix",
    "sentences",
    "task",
    "uniform",
]
