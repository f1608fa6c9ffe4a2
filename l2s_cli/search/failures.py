"""Showing a task's author their own bug."""

import ast
import functools
import inspect
import textwrap
import traceback
from collections.abc import Callable
from pathlib import Path

from l2s_cli.errors import TaskError

_PACKAGE = Path(__file__).parents[1]


def _is_the_tasks(filename: str) -> bool:
    ours = Path(filename).is_relative_to(_PACKAGE) and not Path(filename).is_relative_to(_PACKAGE / "tasks")
    return not (ours or filename.startswith("<frozen") or Path(filename).parent.name == "importlib")


def task_error(subject: str, error: BaseException) -> TaskError:
    """An error with the traceback of the task's own lines."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_the_tasks(frame.filename)]
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    return TaskError(f"{subject} failed:\n{''.join(lines).rstrip()}")


@functools.cache
def never_outputs(decoder: Callable[..., object]) -> bool:
    """Whether its source shows that it neither calls `search.output` nor hands `search` to something that might."""
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(decoder)))))
    except (OSError, SyntaxError):
        return False
    harmless = {node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr != "output"}
    search = next(iter(inspect.signature(decoder).parameters))
    return all(node in harmless for node in nodes if isinstance(node, ast.Name) and node.id == search)
