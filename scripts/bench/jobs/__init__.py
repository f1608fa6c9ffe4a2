"""The jobs, one module an area. To add an area, add a module here with a list named `JOBS`."""

from importlib import import_module
from pkgutil import iter_modules

from scripts.bench.job import Job


def all_jobs() -> list[Job]:
    return [job for area in iter_modules(__path__) for job in import_module(f"{__name__}.{area.name}").JOBS]
