"""The jobs, one module an area. To add an area, add a module here with a list named `JOBS`,
and the inputs that only it needs in `RECIPES`, as in `inputs.py`.
"""

from fnmatch import fnmatch
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from scripts.bench.job import Job

# The rows of docs/performance.md, in its order. Patterns take no large job, but a name does.
_PUBLISHED = """
    tagging/train tagging/train-no-rollout tagging/predict tagging/first-run columns/tag-a-million chains/train-crf
    columns/joint-labels parsing/train parsing/parse serving/python-list
    news/* news/passes-1gb letters/* census/* flat/* startup/*
"""


def areas() -> list[ModuleType]:
    return [import_module(f"{__name__}.{area.name}") for area in iter_modules(__path__)]


def all_jobs() -> list[Job]:
    return [job for area in areas() for job in area.JOBS]


def published_jobs() -> list[Job]:
    return [
        job
        for pattern in _PUBLISHED.split()
        for job in all_jobs()
        if job.name == pattern or (fnmatch(job.name, pattern) and not job.large)
    ]
