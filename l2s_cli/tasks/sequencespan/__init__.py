from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.sdk import Block, DataError, Labels, Option, OptionError, Saved, Settings
from l2s_cli.sdk.tagger import OUTSIDE, Follows, Notation, Tag, Tagger, TaggerOptions, TagSet
from l2s_cli.tasks.sequencespan.decoder import find_spans
from l2s_cli.tasks.sequencespan.schemes import (
    JOINED,
    SCHEMES,
    SpanActions,
    find_scheme,
    kind_numbers,
    kinds_of,
    links,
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


class _Surveyed(NamedTuple):
    """What the survey keeps of a block."""

    source: str
    line_numbers: NDArray[Any]
    labels: NDArray[Any]  # 0 for a missing one.
    firsts: NDArray[Any]  # Each sentence's first line.


class SequenceSpan(Tagger):
    """Find names or chunks: tag each token so that the tags make whole spans."""

    decoder = staticmethod(find_spans)
    options = (SpanOptions,)
    defaults: ClassVar[dict[str, Any]] = {"base_templates": "spans"}
    finds_spans = True

    @classmethod
    def defaults_for(cls, settings: Settings) -> Mapping[str, Any]:
        # The reference rolls in, since after a mistake the cheapest tags break spans up, and a policy that learns
        # them breaks right ones too.
        roll_in = {} if settings.given.keys() & _STEERING else {"search_rollin": "ref"}
        return {**super().defaults_for(settings), **roll_in}

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        options = SpanOptions(settings)
        if options.search_span_bilou and options.search_span_bio:
            raise OptionError("--search_span_bilou contradicts --search_span_bio; give one")
        if not labels.named:
            if labels.base == 0:
                raise OptionError("--indexing 0 does not suit sequencespan, where 1 is outside any span")
            labels.base = 1
        self.loss_is_by_spans = options.search_span_loss == "f1"
        self.notation: Notation | None = None
        self.scheme: str | None = None
        self.learned: list[str] | None = None  # The actions' names.
        labels.vet(self._fault)

    def _fault(self, name: str) -> str | None:
        """What is wrong with a label that is new to a trained model. A new model judges its labels all together."""
        if not (self.labels.restored or self.scheme):
            return None
        self.notation = self.notation or Notation(self.labels)
        return None if self.notation.read(name) else self.notation.fault(name)

    @property
    def wants_survey(self) -> bool:
        """Only the data tells IOB1 from IOB2, or IOE1 from IOE2. A pipe, which is read once, gets the latter."""
        files = self.settings.files
        return self.labels.collecting or (self.labels.named and bool(files) and all(Path(f).is_file() for f in files))

    def survey(self, blocks: Iterable[Block]) -> None:
        seen = []
        for block in blocks:
            lines, firsts = block.lines.array(), block.examples.array()["first"].copy()
            seen.append(_Surveyed(block.source, lines["number"].copy(), lines["action"].clip(0), firsts))
        if self.labels.count:
            tags = tags_of(self._notation(seen))
            padded = (np.insert(one.labels, [*one.firsts.tolist(), len(one.labels)], 0) for one in seen)
            self.scheme = self.scheme or find_scheme(tags, padded)

    def _notation(self, seen: Sequence[_Surveyed] = ()) -> Notation:
        """Raises at the first row whose label is no span tag."""
        notation = Notation(self.labels)
        for label, name in enumerate(self.labels.names(), 1):
            if notation.read(name) is None:
                for one in seen:
                    if len(numbers := one.line_numbers[one.labels == label]):
                        raise DataError.at(one.source, numbers[0], notation.fault(name))
                raise DataError(notation.fault(name))
        return notation

    def make_tag_set(self) -> tuple[TagSet, Follows]:
        options, notation = SpanOptions(self.settings), self._notation()
        self.scheme = self.scheme or find_scheme(tags_of(notation), [])
        if options.search_span_bio and SCHEMES[self.scheme].marks_ends:
            raise OptionError(f"--search_span_bio cannot answer in {self.scheme}; leave it out")
        actions = SpanActions(notation, SCHEMES[self.scheme], not options.search_span_bio, self.learned)
        self.learned, self.label_tags = actions.names(), actions.label_tags
        return actions.tag_set().set(by_spans=self.loss_is_by_spans), actions.follows(self.allowed_labels())

    def state(self) -> dict[str, Any]:
        return super().state() | {"scheme": self.scheme, "actions": self.learned}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.scheme, self.learned = state["scheme"], state.get("actions")

    def names_of_actions(self) -> list[str]:
        return list(self.learned or ())

    def vw_names(self) -> list[str]:
        kinds = kind_numbers(self.label_tags)
        return [OUTSIDE, *(f"{letter}-{kind}" if kind else letter for kind in kinds for letter in "BI")]

    def vw_numbers(self, block: Block) -> NDArray[Any]:
        """VW's numbering of spans, whatever the scheme. A label that is not known begins one of a new type."""
        tags, labels = [*self.label_tags, Tag("B", "\n")], super().vw_numbers(block).clip(0)
        kinds, continues = kinds_of(tags)[labels], links(tags, np.append(0, labels)) == JOINED
        continues[block.examples.array()["first"]] = False
        return np.where(kinds > 0, 2 * kinds + continues, 1)
