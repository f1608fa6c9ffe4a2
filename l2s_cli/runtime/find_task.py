"""From the value of --search_task to a task: a built-in or installed name, file.py, file.py:name or module:name."""

import contextlib
import functools
import importlib
import pkgutil
import re
import runpy
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import l2s_cli.tasks
from l2s_cli.errors import OptionError, TaskError
from l2s_cli.options import Section, declared_in
from l2s_cli.runtime.catalogue import SECTIONS
from l2s_cli.runtime.options import OWN_TASK
from l2s_cli.search.failures import task_error
from l2s_cli.search.task import Task

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_FILE_MODULE = "l2s_task"
Namespace = dict[str, Any]


def built_in_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(l2s_cli.tasks.__path__) if module.name[0] != "_"]


def installed() -> dict[str, "EntryPoint"]:
    """The tasks of other packages. A built-in one keeps its name."""
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group="l2s.tasks") if point.name not in built_in_names()}


def _is_task(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Task) and hasattr(value, "decoder")


def _pick(namespace: Namespace, name: str | None, where: str) -> type[Task]:
    """The task of that name, or else the only one; those defined here come before those imported."""
    tasks: dict[str, type[Task]] = {known: value for known, value in namespace.items() if _is_task(value)}
    if not tasks:
        raise TaskError(f"{where} defines no task; mark a function with @task")
    if name is not None:
        if name not in tasks:
            raise TaskError(f"{where} has no task '{name}'; it has {', '.join(tasks)}")
        return tasks[name]
    own = {task for task in tasks.values() if task.__module__.startswith(namespace["__name__"])} or {*tasks.values()}
    if len(own) > 1:
        raise TaskError(f"{where} has the tasks {', '.join(tasks)}; name one, as in {where}:{next(iter(tasks))}")
    return own.pop()


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """The folder comes first while the task loads, then last, so that it hides nothing that l2s imports later."""
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))


def _load(where: str, folder: Path, load: Callable[[], Namespace]) -> Namespace:
    try:
        with _importing_from(folder):
            return load()
    except (Exception, SystemExit) as error:
        raise task_error(f"loading {where}", error) from error


@functools.cache
def _run_file(path: Path, source: bytes) -> Namespace:
    """Once a process, unless its source changes."""
    return _load(path.name, path.parent, lambda: runpy.run_path(str(path), run_name=_FILE_MODULE))


def _find(named: str | type[Task]) -> type[Task]:
    if not isinstance(named, str):
        if not _is_task(named):
            raise TaskError(f"{named!r} is not a task; mark its function with @task")
        return named
    if named in built_in_names():
        return _pick(vars(importlib.import_module(f"l2s_cli.tasks.{named}")), None, named)
    if found := re.fullmatch(r"(.+\.py)(?::(\w+))?", named):
        source = Path(found[1]).read_bytes()
        return _pick(_run_file(Path(found[1]).resolve(), source), found[2], found[1])
    if found := re.fullmatch(r"(\w[\w.]*):(\w+)", named):
        module, name = found.groups()
        return _pick(_load(module, Path.cwd(), lambda: vars(importlib.import_module(module))), name, module)
    if point := installed().get(named):
        try:
            namespace = vars(importlib.import_module(point.module))
        except Exception as error:
            raise task_error(f"loading {point.module}", error) from error
        return _pick(namespace, point.attr, point.module)
    known = ", ".join([*built_in_names(), *installed()])
    raise TaskError(f"there is no task '{named}'; give a Python file, module:name or one of {known}")


def find_task(named: str | type[Task]) -> type[Task]:
    task = _find(named)
    known = {option.name for option in declared_in([*SECTIONS, *task.options])}
    if unknown := [name for name in task.defaults if name not in known]:
        raise TaskError(f"the task {task.__name__} sets {unknown[0]}, which is no keyword of @task and no option")
    return task


def saved_name(named: object) -> str:
    """What a model calls the task that --search_task named. It keeps only a built-in or an installed task's name."""
    is_registered = isinstance(named, str) and re.fullmatch(r"[^:/\\]+(?<!\.py)", named)
    return str(named) if is_registered else OWN_TASK


def task_options(given: str | type[Task] | None, saved: object) -> tuple[type[Section], ...]:
    """The options of the task that was given, or else saved in a model, or else that the data may choose."""
    named = given or (saved_name(saved) if saved else "sequencespan")
    return () if named == OWN_TASK else find_task(named).options


def task_of_model(given: str | type[Task] | None, saved: object) -> type[Task]:
    """A loaded model's task: the one given again, or else the one saved. It runs no file that the model names."""
    if saved is None:
        raise OptionError("--search_task cannot change: the model was trained with no task")
    name = saved_name(saved)
    if given is None and name == OWN_TASK:
        raise OptionError("the model was trained with a task of your own; give it again with --search_task")
    task = find_task(name if given is None else given)
    if name != OWN_TASK and task is not find_task(name):
        raise OptionError(f"--search_task cannot change: the model was trained with {name}")
    return task
