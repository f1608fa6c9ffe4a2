"""What the tasks share that give each token one label."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from l2s_cli.features.block import Block
from l2s_cli.formats.choice import chosen_format
from l2s_cli.formats.labels import Labels
from l2s_cli.formats.templates import CROSSED_NAMESPACE, Templated
from l2s_cli.native import inline
from l2s_cli.options import File, Option, Section, Settings
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence, Token
from l2s_cli.search.task import Task
from l2s_cli.tasks._transitions import Follows, Pairs, Transitions, follows_of, read_pairs


class TaggerOptions(Section):
    search_allowed_transitions = Option[str | None](
        None, "A file of from:to, the only labels that may follow each other.", file=File.READ
    )


@inline
def cross_with_label(search: Search, token: Token, previous: int) -> None:
    """Give the next decision the features of the templates that start with `label+`."""
    search.token_features(token, previous, CROSSED_NAMESPACE)


@inline
def allowed_at(transitions: Transitions, sentence: Sentence, position: int, previous: int) -> NDArray[np.int32]:
    allowed = transitions.after(previous, len(sentence) - position - 1)
    if not len(allowed):
        sentence[position].reject("no sequence of labels as long as this sentence is allowed; allow more transitions")
    return allowed


class Tagger(Task):
    shares_data = True
    options: ClassVar[tuple[type[Section], ...]] = (TaggerOptions,)
    # Its defaults where the input has columns, and so the built-in templates.
    column_defaults: ClassVar[dict[str, Any]] = {}

    @classmethod
    def defaults_for(cls, settings: Settings) -> dict[str, Any]:
        return {} if chosen_format(settings) == "vw" else cls.column_defaults

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.templated = isinstance(self.format, Templated)
        self.transitions_file = TaggerOptions(settings).search_allowed_transitions
        self.pairs: Pairs = []
        self.follows: Follows | None = None  # Of its actions, once it has started; None if any may follow any.

    def allowed_labels(self) -> Follows | None:
        """What --search_allowed_transitions says, once the labels are known. The model keeps it."""
        if self.transitions_file:
            self.pairs = read_pairs(self.transitions_file, self.labels)
        return follows_of(self.pairs, self.labels.count) if self.pairs else None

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
