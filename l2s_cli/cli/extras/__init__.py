"""What a run can do beside learning and predicting. Each module has its options in `Options`, and an
`attach(job)` that reads them and hooks into the job. They are imported on every run, so they import lazily."""

import importlib
import pkgutil
from types import ModuleType

EXTRAS: list[ModuleType] = [
    importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)
]
