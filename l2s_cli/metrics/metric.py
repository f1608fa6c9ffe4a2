"""What `l2s eval` and `--dev` ask of a way of scoring."""

import abc
from typing import Any

from l2s_cli.features.batch import Batch


class Metric(abc.ABC):
    headline: str  # The result, higher for better, by which --dev picks a pass.

    @abc.abstractmethod
    def add(self, batch: Batch) -> None:
        """Count a batch that has been predicted."""

    @abc.abstractmethod
    def results(self) -> dict[str, Any]:
        """Numbers by name, scores in percent. A dictionary of such dictionaries is shown as a table."""
