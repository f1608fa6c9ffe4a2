"""What the tasks on whole documents share: they rank candidates by features of their own, and have no classes."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.search.task import Task


def outputs_of(batch: Batch, visit: Visit) -> list[int]:
    return batch.outputs.array()[visit.first_output : visit.stop_output].tolist()  # type: ignore[no-any-return]


class DocumentTask(Task):
    defaults: ClassVar[dict[str, Any]] = {"search_history_length": 0}
    refuses = (
        *("search", "named_labels", "indexing", "quadratic", "cubic", "noconstant"),
        *("search_history_length", "search_max_bias_ngram_length", "search_max_quad_ngram_length"),
        "search_condition_feature_value",
    )

    @property
    def wants_survey(self) -> bool:
        return False

    def actions(self) -> Sequence[int]:
        return [1]

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> list[int]:
        return outputs
