"""The update rules, one to a module. `scorers/rule.py` says what a rule is; a new module here is found by itself."""

import importlib
import pkgutil

from l2s_cli.scorers.rule import Rule

RULES: list[type[Rule]] = [
    importlib.import_module(f"{__name__}.{module.name}").RULE for module in pkgutil.iter_modules(__path__)
]
