"""The base of tasks that give each token one label, and the span tags that such labels may be."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import Block
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.registry import chosen_format, token_format
from l2s_cli.formats.span_tags import CLOSING, CONTINUING, LETTERS, OUTSIDE, Notation, Tag
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import Vector
from l2s_cli.options import File, Option, Section, Settings
from l2s_cli.sdk.tag_set import TagSet, label_scores
from l2s_cli.sdk.transitions import Follows, Pairs, Transitions, follows_of, read_pairs
from l2s_cli.search.task import Task

__all__ = [
    "CLOSING",
    "CONTINUING",
    "LETTERS",
    "OUTSIDE",
    "Follows",
    "Notation",
    "Tag",
    "TagSet",
    "Tagger",
    "TaggerOptions",
]


class TaggerOptions(Section):
    search_allowed_transitions = Option[str | None](
        None, "A file of from:to, the only labels that may follow each other.", file=File.READ
    )


class Tagger(Task):
    """A task that outputs one label for each token. It can also train as a chain model, and `l2s convert` takes it.

    Its decoder's third argument is its `TagSet`.
    """

    options: ClassVar[tuple[type[Section], ...]] = (TaggerOptions,)
    # More defaults, for input in columns, which gets the built-in templates.
    column_defaults: ClassVar[dict[str, Any]] = {"search_history_length": 2, "search_max_bias_ngram_length": 2}
    finds_spans = False  # Its labels are span tags, and it makes one decision a token.
    loss_is_by_spans = False  # Its loss is 1 − F1 of a sentence's spans, not the number of wrong labels.
    lists_actions = False  # Its decoder calls `TagSet.allowed` even when any action may follow any other.

    @classmethod
    def defaults_for(cls, settings: Settings) -> Mapping[str, Any]:
        return cls.defaults if chosen_format(settings) == "vw" else cls.column_defaults | cls.defaults

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.pairs: Pairs = []

    def reader(self) -> Format:
        return token_format(self.settings, self.labels, self.finds_spans)

    def start(self, training: bool) -> None:
        if path := TaggerOptions(self.settings).search_allowed_transitions:
            self.pairs = read_pairs(path, self.labels)
        self.tag_set, self.follows = self.make_tag_set()
        self.tag_set.set(templated=self.format.has_templates, constrained=self.follows is not None)
        if self.follows is not None:
            self.tag_set.transitions = Transitions(self.follows)

    def allowed_labels(self) -> Follows | None:
        """Which label may follow which by --search_allowed_transitions, or None if any may."""
        return follows_of(self.pairs, self.labels.count) if self.pairs else None

    def make_tag_set(self) -> tuple[TagSet, Follows | None]:
        """Its actions, and which may follow which. By default they are its labels."""
        follows, count = self.allowed_labels(), self.labels.count
        if follows is None and self.lists_actions:
            follows = np.ones((count + 1, count + 1), np.bool_)
        return TagSet.of_labels(count), follows

    def make_data(self) -> TagSet:
        return self.tag_set

    def actions(self) -> Sequence[int]:
        return [len(self.tag_set.actions) - 1]

    def labels_of_actions(self) -> Sequence[int]:
        return list(self.tag_set.actions.array()["alone"][1:].tolist())

    def names_of_actions(self) -> list[str]:
        """What to call its actions, from 1, when showing what a model has learned."""
        return self.labels.names()

    def labels_of_scores(self, batch: Batch) -> NDArray[Any] | None:
        if not self.finds_spans:
            return None
        labels = Vector[int](int)
        label_scores(self.tag_set, batch, Vector[int](int), labels)
        return labels.array()

    def metric(self) -> Metric:
        from l2s_cli.formats.conllu import Conllu
        from l2s_cli.metrics.spans import Spans, tagging_metric
        from l2s_cli.metrics.treebank import TreebankAccuracy

        metric = Spans(self.labels) if self.finds_spans else tagging_metric(self.labels)
        rows = getattr(self.format, "rows", None)
        return TreebankAccuracy(rows) if isinstance(rows, Conllu) and not isinstance(metric, Spans) else metric

    def vw_names(self) -> list[str]:
        """The labels as `l2s convert` numbers them, from 1."""
        return self.labels.names()

    def vw_numbers(self, block: Block) -> NDArray[Any]:
        """Each line's number among those, or the next if it has none."""
        return np.asarray(block.lines.array()["action"].clip(max=self.labels.count + 1))

    def state(self) -> dict[str, Any]:
        return {"transitions": [list(pair) for pair in self.pairs]}

    def restore(self, state: dict[str, Any]) -> None:
        self.pairs = state["transitions"]
