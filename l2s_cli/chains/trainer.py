"""What the learner asks of each chain model."""

import abc
from collections.abc import Callable

from l2s_cli.chains.chain import Chain
from l2s_cli.features.batch import Batch
from l2s_cli.options import Settings
from l2s_cli.scorers import Use


class Trainer(abc.ABC):
    @staticmethod
    @abc.abstractmethod
    def use(settings: Settings) -> Use:
        """How it trains its scorer."""

    @abc.abstractmethod
    def __init__(self, settings: Settings, new_chain: Callable[[], Chain]) -> None:
        """Read the model's own options. All of the chains share one scorer."""

    @abc.abstractmethod
    def run(self, batch: Batch) -> None:
        """Predict each visit of a batch that is laid out, and learn from those that say so."""

    def end_pass(self) -> None:  # noqa: B027
        pass
