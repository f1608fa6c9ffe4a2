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
        """Count some of a batch's visits."""
        self.examples += len(visits)
        for name in ("weight", "features", "decisions", "memo_hits", "problems"):
            setattr(self, name, getattr(self, name) + visits[name].sum().item())
        judged = visits if visits["labelled"].all() else visits[visits["labelled"]]
        self.labelled_weight += judged["weight"].sum().item()
        self.label_sum += (judged["weight"] * judged["label"]).sum().item()
        self.loss += judged["loss"].sum().item()
        self.unlabelled_lines += judged["unlabelled_lines"].sum().item()

    def merge(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)

    def average_since(self, earlier: "Tally | None" = None) -> float | None:
        """The mean loss of the labelled examples added since an earlier copy; None if there were none."""
        earlier = earlier or Tally()
        weight = self.labelled_weight - earlier.labelled_weight
        return (self.loss - earlier.loss) / weight if weight > 0 else None
