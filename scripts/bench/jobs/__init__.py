"""The jobs, one module an area. To add an area, add a module here with a list named `JOBS`,
and the inputs that only it needs in `RECIPES`, as in `inputs.py`.
"""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from scripts.bench.job import Job


def areas() -> list[ModuleType]:
    return [import_module(f"{__name__}.{area.name}") for area in iter_modules(__path__)]


def all_jobs() -> list[Job]:
    return [job for area in areas() for job in area.JOBS]
