"""How often each gold label met each predicted one."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from l2s_cli.metrics.answers import Numbers
from l2s_cli.metrics.percentages import f1_scores, percent

_LOW = (1 << 32) - 1


def name_of(names: Sequence[str], action: int) -> str:
    return names[action - 1] if 1 <= action <= len(names) else str(action)


def f1_by_name(correct: Counter[str], predicted: Counter[str], gold: Counter[str]) -> dict[str, dict[str, Any]]:
    """Scores for each name that is gold or predicted, the most frequent first."""
    return {
        name: f1_scores(correct[name], predicted[name], gold[name]) | {"gold": gold[name], "predicted": predicted[name]}
        for name in sorted(gold | predicted, key=lambda name: (-gold[name], name))
    }


class Confusion:
    """Counts of pairs of a gold and a predicted action. Only those that occur are kept, as classes may be many.

    `names` is called only when results are asked for, since reading can add to the names.
    """

    def __init__(self, names: Callable[[], Sequence[str]]) -> None:
        self.names = names
        self._counts: Counter[int] = Counter()

    def add(self, gold: Numbers, predicted: Numbers) -> None:
        cells, counts = np.unique(gold.astype(np.int64) << 32 | predicted.astype(np.int64) & _LOW, return_counts=True)
        self._counts.update(dict(zip(cells.tolist(), counts.tolist())))

    def cells(self) -> Counter[tuple[str, str]]:
        names, cells = self.names(), Counter[tuple[str, str]]()
        for cell, count in self._counts.items():
            cells[name_of(names, cell >> 32), name_of(names, cell & _LOW)] += count
        return cells

    def total(self) -> int:
        return self._counts.total()

    def accuracy(self) -> float:
        return percent(sum(count for cell, count in self._counts.items() if cell >> 32 == cell & _LOW), self.total())

    def margins(self) -> tuple[Counter[str], Counter[str], Counter[str]]:
        """For each name, how often it was right, predicted and gold."""
        correct, predicted, gold = Counter[str](), Counter[str](), Counter[str]()
        for (truth, answer), count in self.cells().items():
            gold[truth] += count
            predicted[answer] += count
            correct[truth] += count * (truth == answer)
        return correct, predicted, gold

    def by_label(self) -> dict[str, dict[str, Any]]:
        return f1_by_name(*self.margins())

    def macro_f1(self) -> float:
        return float(np.mean([row["f1"] for row in self.by_label().values()] or 0))
