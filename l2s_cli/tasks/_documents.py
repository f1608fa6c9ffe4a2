"""What the tasks on whole documents share: they rank candidates by features of their own, and have no classes."""

from collections.abc import Callable
from typing import Any, ClassVar

from l2s_cli.tasks._ranking import RankingTask


class DocumentTask(RankingTask):
    defaults: ClassVar[dict[str, Any]] = {"search_history_length": 0}
    wants_survey = False

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> list[int]:
        return outputs
