"""The settings that `--tune` tries. Each is some options that replace a model's defaults."""

import itertools
import random
from typing import Any

from l2s_cli.options import declared_in
from l2s_cli.runtime.options import PassOptions
from l2s_cli.runtime.stage import Stage

Setting = dict[str, Any]

# For each option, the other values to try. In both, those that have most often helped come first.
_VALUES: dict[str, tuple[Any, ...]] = {
    "crf_miss_cost": (9, 2, 14, 0),
    "template": (
        "lower@-4..-1,lower@1..4",
        "lower@-1+shape,shape+lower@1,pattern@-1,pattern@1",
        "lower@-2+lower@-1,lower@1+lower@2,lower@-1+lower@1",
        "lower@-10..10",
    ),
    "crf_dropout": (0.4, 0),
    "crf_margin": (8, 2),
}
_FACTORS = {"learning_rate": (2, 0.5, 4, 0.25), "svm_c": (3, 0.3, 10), "passes": (3, 0.5)}  # Times the default.


class Candidates:
    """It varies only the options that the stage obeys and that the user has not given."""

    def __init__(self, stage: Stage) -> None:
        settings, self.seed = stage.settings, stage.seed
        obeyed = {option.name: option for option in declared_in([*stage.options, PassOptions.passes])}
        self.values: dict[str, list[Any]] = {}
        for name in (*_VALUES, *_FACTORS):
            if name in obeyed and name not in settings.given:
                default = settings.value(obeyed[name])
                values = _VALUES.get(name) or [_scaled(default, factor) for factor in _FACTORS[name]]
                self.values[name] = [value for value in values if value != default]

    def single_changes(self) -> list[Setting]:
        """Every option's first value, then every option's second, and so on."""
        by_option = ([{name: value} for value in values] for name, values in self.values.items())
        return [setting for turn in itertools.zip_longest(*by_option) for setting in turn if setting]

    def combinations(self, gains: list[Setting]) -> list[Setting]:
        """All of them, nearest first to the one that joins the single changes that gained. The best gain comes last."""
        together = {name: value for setting in gains for name, value in setting.items()}
        choices = ([(name, value) for value in (None, *values)] for name, values in self.values.items())
        others = [{name: value for name, value in pairs if value is not None} for pairs in itertools.product(*choices)]
        random.Random(self.seed).shuffle(others)
        others.sort(key=lambda other: len(other.items() ^ together.items()))
        return others


def _scaled(default: Any, factor: float) -> Any:
    if default is None:
        return None
    return max(round(default * factor), 1) if isinstance(default, int) else float(f"{default * factor:.3g}")
