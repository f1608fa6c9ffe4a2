"""The base of tasks that have no classes, and rank candidates by features that they make themselves."""

from collections.abc import Sequence
from typing import ClassVar

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.search.task import Task


def outputs_of(batch: Batch, visit: Visit) -> list[int]:
    return list(batch.outputs.array()[visit.first_output : visit.stop_output].tolist())


class RankingTask(Task):
    refuses: ClassVar[tuple[str, ...]] = (
        *("search", "named_labels", "indexing", "quadratic", "cubic", "noconstant"),
        *("search_history_length", "search_max_bias_ngram_length", "search_max_quad_ngram_length"),
        "search_condition_feature_value",
    )

    def actions(self) -> Sequence[int]:
        return [1]
