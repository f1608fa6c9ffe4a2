"""From the value of --search_task to a task."""

import importlib
import pkgutil
import runpy
from typing import Any

import l2s_cli.tasks
from l2s_cli.errors import TaskError
from l2s_cli.search.task import Task


def built_in_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(l2s_cli.tasks.__path__) if module.name[0] != "_"]


def _only_task(namespace: dict[str, Any], module: str, where: str) -> type[Task]:
    tasks = {
        value
        for value in namespace.values()
        if isinstance(value, type) and issubclass(value, Task) and value.__module__.startswith(module)
    }
    if len(tasks) != 1:
        raise TaskError(f"{where} defines {len(tasks)} tasks; it needs one function marked @task")
    return tasks.pop()


def find_task(named: str | type[Task]) -> type[Task]:
    if not isinstance(named, str):
        return named
    if named in built_in_names():
        module = importlib.import_module(f"l2s_cli.tasks.{named}")
        return _only_task(vars(module), module.__name__, named)
    if named.endswith(".py"):
        return _only_task(runpy.run_path(named, run_name="l2s_task"), "l2s_task", named)
    raise TaskError(f"there is no task '{named}'; give a Python file or one of {', '.join(built_in_names())}")
