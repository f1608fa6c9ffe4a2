"""Compile ahead of time. Building the package runs this module, which writes the library of `native.shipped`."""

import functools
import importlib
import inspect
import multiprocessing
import pkgutil
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import l2s_cli
from l2s_cli.native import Entry, cache, library, on_demand, shipped
from l2s_cli.native.entries import DECLARED
from l2s_cli.native.fingerprint import fingerprint
from l2s_cli.search.task import Task
from l2s_cli.system import cores

R = TypeVar("R")
_MOST_PROCESSES = 8  # Each holds a compiler, and lowers the common kernels anew.


def _import_everything() -> None:
    for module in pkgutil.walk_packages(l2s_cli.__path__, "l2s_cli.", onerror=lambda _: None):
        if not module.name.startswith(("l2s_cli.__main__", "l2s_cli.native.compiler")):
            try:
                importlib.import_module(module.name)
            except ModuleNotFoundError as error:  # A module that needs an extra must declare no entry.
                if str(error.name).startswith("l2s_cli"):
                    raise


def _decoders(task: type[Task]) -> Iterator[Entry[..., Any]]:
    """The decoder of each task derived from this one, for the types that its annotations name."""
    for derived in task.__subclasses__():
        if derived.__module__.startswith("l2s_cli.") and hasattr(derived, "decoder"):
            parameters = inspect.signature(derived.decoder, eval_str=True).parameters.values()
            yield Entry(derived.decoder, [parameter.annotation for parameter in parameters])
        yield from _decoders(derived)


@functools.cache
def entries() -> dict[str, Entry[..., Any]]:
    """By name, every built-in task's decoder and every entry that importing the package's modules makes."""
    _import_everything()
    declared = [entry for entry in DECLARED if hasattr(entry.py_func, "is_kernel")]
    found: dict[str, Entry[..., Any]] = {}
    for entry in sorted([*declared, *_decoders(Task)], key=lambda entry: (entry.__module__, entry.name)):
        if entry.__module__.startswith("l2s_cli.") and found.setdefault(entry.name, entry).py_func is not entry.py_func:
            raise TypeError(f"two entries of {entry.__module__} have the name {entry.name}")
    return found


def _do_group(job: Callable[[Entry[..., Any]], R], names: list[str]) -> dict[str, R]:
    return {name: job(entries()[name]) for name in names}


def _on_all_cores(job: Callable[[Entry[..., Any]], R], names: list[str]) -> dict[str, R]:
    """Do a job for each named entry. Those of one module share kernels, so they go to the same process."""
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(entries()[name].__module__, []).append(name)
    with ProcessPoolExecutor(min(cores(), _MOST_PROCESSES), multiprocessing.get_context("spawn")) as pool:
        done = pool.map(functools.partial(_do_group, job), groups.values())
        return {name: result for group in done for name, result in group.items()}


def _cache(entry: Entry[..., Any]) -> None:
    on_demand.object_code(entry, fingerprint(entry))


def fill_cache() -> None:
    """Put in the cache the built-in entries that the package does not carry, and any that a user's task has made."""
    missing = [name for name in entries() if shipped.address(name) is None]
    _on_all_cores(_cache, [name for name in missing if not cache.read(fingerprint(entries()[name]).symbol)])
    for entry in list(DECLARED):
        if entry.name not in entries() and hasattr(entry.py_func, "is_kernel"):
            entry.load()


def _library_code(entry: Entry[..., Any]) -> bytes:
    from l2s_cli.native.compiler.build import build

    compiled = build(entry, entry.name, for_library=True)
    if compiled.helpers or not compiled.relocatable:
        raise TypeError(f"{entry.__module__}.{entry.py_func.__name__} allocates, and so cannot run without numba")
    if missing := set(compiled.imports) - set(entries()):
        raise TypeError(f"{entry.name} calls entries that no import declares: {missing}")
    return compiled.code


def build_library(names: list[str]) -> None:
    library.link(_on_all_cores(_library_code, names), shipped.path())


if __name__ == "__main__":
    build_library(list(entries()))
