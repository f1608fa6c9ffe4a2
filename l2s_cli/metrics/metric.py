"""What `l2s eval` and `--dev` ask of a way of scoring."""

import abc
from typing import TYPE_CHECKING, Any

from l2s_cli.features.batch import Batch, Visit

if TYPE_CHECKING:
    from l2s_cli.metrics.confusion import Confusion
    from l2s_cli.metrics.sketch import Sketch


class Metric(abc.ABC):
    headline = ""  # The result, higher for better, by which --dev picks a pass. With none, the loss does.
    confusion: "Confusion | None" = None  # For the report, if the metric keeps one.

    @abc.abstractmethod
    def add(self, batch: Batch) -> None:
        """Count a batch that has been predicted."""

    @abc.abstractmethod
    def results(self) -> dict[str, Any]:
        """Numbers by name, scores in percent. A dictionary of such dictionaries is shown as a table."""

    def sketch(self, batch: Batch, visit: Visit) -> "Sketch | None":
        """One example for the report to draw. With none, it shows the input and the prediction as text."""
        return None
