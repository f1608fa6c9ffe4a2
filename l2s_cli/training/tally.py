"""Running totals over visits."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


@dataclass
class Tally:
    examples: int = 0
    weight: float = 0.0
    labelled_weight: float = 0.0
    label_sum: float = 0.0
    loss: float = 0.0
    features: int = 0
    unlabelled_lines: int = 0  # In examples that have labels on other lines.
    decisions: int = 0
    memo_hits: int = 0
    problems: int = 0

    def add(self, visits: NDArray[Any]) -> None:
        judged = visits["weight"] * visits["labelled"]
        self.examples += len(visits)
        self.labelled_weight += float(judged.sum())
        self.label_sum += float((judged * visits["label"]).sum())
        for name in ("loss", "unlabelled_lines"):
            setattr(self, name, getattr(self, name) + (visits[name] * visits["labelled"]).sum().item())
        for name in ("weight", "features", "decisions", "memo_hits", "problems"):
            setattr(self, name, getattr(self, name) + visits[name].sum().item())

    def average_since(self, earlier: "Tally | None" = None) -> float | None:
        """The mean loss of the labelled examples added since an earlier copy; None if there were none."""
        earlier = earlier or Tally()
        weight = self.labelled_weight - earlier.labelled_weight
        return (self.loss - earlier.loss) / weight if weight > 0 else None
