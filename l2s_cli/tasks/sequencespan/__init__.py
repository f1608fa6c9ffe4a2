from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import OptionError
from l2s_cli.features.block import Block
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.spans import Spans
from l2s_cli.options import Option, Saved, Settings
from l2s_cli.tasks._tagger import Tagger, TaggerOptions
from l2s_cli.tasks._transitions import Transitions
from l2s_cli.tasks.sequencespan.costs import ENDS, GOES_ON, UNSAID, code_of
from l2s_cli.tasks.sequencespan.decoder import Rules, find_spans
from l2s_cli.tasks.sequencespan.tags import (
    CLOSING,
    CONTINUING,
    OUTSIDE,
    Actions,
    Scheme,
    Tag,
    find_scheme,
    labels_by_sentence,
    span_column,
    tags_of,
)

# Options that choose who rolls in, or that mean nothing if the reference does.
_STEERING = {f"search_{name}" for name in ("algorithm", "interpolation", "alpha", "beta", "bandit")}


class SpanOptions(TaggerOptions):
    search_span_bio = Option(False, "Learn only where spans begin, which halves the actions.", saved=Saved.FIXED)
    search_span_bilou = Option(False, "Learn where they end too. This is the default.")
    search_span_loss = Option(
        "hamming", "Count wrong tags, or 1 - F1 of a sentence's spans.", choices=("hamming", "f1"), saved=Saved.DEFAULT
    )


class SequenceSpan(Tagger):
    """Find names or chunks: tag each token so that the tags make whole spans."""

    decoder = staticmethod(find_spans)
    options = (SpanOptions,)
    defaults: ClassVar[dict[str, Any]] = {"base_templates": "spans"}
    column_defaults: ClassVar[dict[str, Any]] = {"search_history_length": 2, "search_max_bias_ngram_length": 2}

    @classmethod
    def defaults_for(cls, settings: Settings) -> dict[str, Any]:
        """After a mistake the cheapest tags break spans up, and a policy that learns them breaks right ones too."""
        roll_in = {} if settings.given.keys() & _STEERING else {"search_rollin": "ref"}
        return super().defaults_for(settings) | roll_in

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        options = SpanOptions(settings)
        self.marks_ends, self.by_spans = not options.search_span_bio, options.search_span_loss == "f1"
        if options.search_span_bilou and not self.marks_ends:
            raise OptionError("--search_span_bilou contradicts --search_span_bio; give one")
        if not labels.named:
            if labels.base == 0:
                raise OptionError("--indexing 0 does not suit sequencespan, where 1 is outside any span")
            labels.base = 1
        self.scheme: Scheme | None = None

    @property
    def wants_survey(self) -> bool:
        """Only the data tells IOB1 from IOB2. A pipe cannot be read twice, and is taken for IOB2."""
        files = self.settings.files
        return self.labels.collecting or (self.labels.named and bool(files) and all(Path(f).is_file() for f in files))

    def survey(self, blocks: Iterable[Block]) -> None:
        actions = [labels_by_sentence(block) for block in blocks]
        if self.labels.count:
            self.scheme = find_scheme(self.labels, actions)

    def start(self, training: bool) -> None:
        self.scheme = self.scheme or find_scheme(self.labels, [])
        actions = Actions(self.labels, self.scheme, self.marks_ends)
        others: dict[tuple[str, str], int] = {("", ""): 0}
        kinds = {OUTSIDE: 0}

        def code(tag: Tag) -> int:
            rest = others.setdefault((tag.before, tag.after), len(others))
            return code_of(rest, kinds.setdefault(tag.kind, len(kinds)), tag.letter in CONTINUING)

        endings = {"B": GOES_ON, "I": GOES_ON} if self.marks_ends else {"B": UNSAID, "I": UNSAID}
        moves = zip(actions.tags, actions.alone, actions.touching)
        self.follows = actions.follows(self.allowed_labels())
        self.data = Rules(
            moves=[(0, ENDS, 0, 0), *((code(tag), endings.get(tag.letter, ENDS), *labels) for tag, *labels in moves)],
            gold_tags=[(0, True), *((code(tag), tag.letter in CLOSING) for tag in tags_of(self.labels))],
            transitions=Transitions(self.follows),
            templated=self.templated,
            by_spans=self.by_spans,
        )
        self.action_labels = actions.alone
        self.action_names = Labels(names=[tag.name() for tag in actions.tags])

    def actions(self) -> Sequence[int]:
        return [len(self.action_labels)]

    def labels_of_actions(self) -> Sequence[int]:
        return self.action_labels

    def state(self) -> dict[str, Any]:
        return super().state() | {"scheme": self.scheme and self.scheme.name}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.scheme = Scheme[state["scheme"]]

    def metric(self) -> Metric:
        if not self.labels.named:
            return Spans(self.labels)
        column = span_column(self.labels.names())
        return Spans(self.labels, lambda name: name.split(" ")[column])

    def _kinds(self) -> list[str]:
        return list(dict.fromkeys(tag.kind for tag in tags_of(self.labels) if tag.kind != OUTSIDE))

    def vw_names(self) -> list[str]:
        return ["O", *(Tag(letter, kind).name() for kind in self._kinds() for letter in "BI")]

    def vw_numbers(self, block: Block) -> NDArray[Any]:
        """VW's numbering of spans, whatever the scheme. A label that is not known begins one of a new type."""
        kinds, tags = [OUTSIDE, *self._kinds()], tags_of(self.labels)
        kind_of = np.array([0, *(kinds.index(tag.kind) for tag in tags), len(kinds)])
        labels = super().vw_numbers(block).clip(0)
        kind, letter = kind_of[labels], np.array(["O", *(tag.letter for tag in tags), "B"])[labels]
        continues = (
            np.isin(letter, [*CONTINUING]) & np.roll(~np.isin(letter, [*CLOSING]), 1) & (kind == np.roll(kind, 1))
        )
        continues[block.examples.array()["first"]] = False
        return np.where(kind > 0, 2 * kind + continues, 1)
