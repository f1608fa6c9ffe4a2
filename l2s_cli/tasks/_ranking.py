"""The base of tasks that have no classes, and rank candidates by features that they make themselves."""

from collections.abc import Sequence
from typing import ClassVar

from l2s_cli.sdk import Task


class RankingTask(Task):
    refuses: ClassVar[tuple[str, ...]] = (
        *("search", "named_labels", "indexing", "quadratic", "cubic", "noconstant"),
        *("search_history_length", "search_max_bias_ngram_length", "search_max_quad_ngram_length"),
        "search_condition_feature_value",
    )

    def actions(self) -> Sequence[int]:
        return [1]
