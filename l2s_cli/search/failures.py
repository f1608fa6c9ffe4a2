"""Showing a task's author their own bug."""

import traceback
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
