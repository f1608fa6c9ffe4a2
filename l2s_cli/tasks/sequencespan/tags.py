"""Span tags as the files spell them, and as the actions that are learned, which are the same for every scheme."""

import enum
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.block import Block
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.spans import SPAN_TAG, tag_of_number
from l2s_cli.tasks._transitions import Follows

OUTSIDE = ""
CONTINUING, CLOSING = "ILE", "LUES"  # The letters that can continue a span, and those that end one.


class Scheme(enum.Enum):
    """The letters of a span's first, inner and last tokens, and of a span of one token."""

    IOB1 = "IIII"  # But B opens a span that touches one of its own type.
    IOB2 = "BIIB"
    IOE2 = "IIEE"
    BILOU = "BILU"
    BIOES = "BIES"


class Tag(NamedTuple):
    """A label, or an action. An action's letter is one of BILOU."""

    letter: str
    kind: str  # The type with its dash, which stands alone for no type; or OUTSIDE.
    before: str = ""  # What a joint label's other columns hold.
    after: str = ""

    def name(self) -> str:
        return f"{self.before}{self.letter}{self.kind if self.kind != '-' else ''}{self.after}"


def _is_tag(name: str) -> bool:
    return name == "O" or bool(SPAN_TAG.fullmatch(name))


def span_column(names: list[str]) -> int:
    """Which part of a joint label is the span tag."""
    rows = [name.split(" ") for name in names]
    for column in reversed(range(min(map(len, rows)))):
        if all(_is_tag(row[column]) for row in rows):
            return column
    wrong = next(row[-1] for row in rows if not _is_tag(row[-1]))
    raise DataError(f"the label '{wrong}' is not a span tag such as O, B-PER or I-PER; use --search_task sequence")


def tags_of(labels: Labels) -> list[Tag]:
    names = labels.names() if labels.named else [tag_of_number(name) for name in labels.names()]
    column, tags = span_column(names), []
    for parts in (name.split(" ") for name in names):
        tag, before, after = parts[column], " ".join([*parts[:column], ""]), " ".join(["", *parts[column + 1 :]])
        tags.append(Tag(tag[0], OUTSIDE if tag == "O" else tag[1:] or "-", before, after))
    return tags


def labels_by_sentence(block: Block) -> NDArray[np.int32]:
    """A block's labels, with 0 before each sentence and for a missing one."""
    return np.insert(block.lines.array()["action"].clip(0), block.examples.array()["first"], 0)


def _opens_inside(tags: list[Tag], data: Iterable[NDArray[np.int32]]) -> bool:
    """Whether most spans that follow no span of their own type open with I."""
    kinds = np.unique([OUTSIDE, *(tag.kind for tag in tags)], return_inverse=True)[1]
    votes = np.array([0, *({"I": 1, "B": -1}.get(tag.letter, 0) for tag in tags)])
    return bool(sum(votes[labels[1:][np.diff(kinds[labels]) != 0]].sum() for labels in data) > 0)


def find_scheme(labels: Labels, data: Iterable[NDArray[np.int32]]) -> Scheme:
    """By the letters in use, and IOB1 from IOB2 by the data's `labels_by_sentence`."""
    tags = tags_of(labels)
    letters = {tag.letter for tag in tags}
    if letters & set("LU") and letters & set("ES"):
        raise DataError("the labels mix BILOU with BIOES; write them in one scheme")
    if letters & set(CLOSING):
        return Scheme.BILOU if letters & set("LU") else Scheme.BIOES if letters & set("BS") else Scheme.IOE2
    return Scheme.IOB1 if "B" not in letters or _opens_inside(tags, data) else Scheme.IOB2


class Actions:
    """Each action's tag, and the label that it is written as: alone, and when it touches a span of its type."""

    def __init__(self, labels: Labels, scheme: Scheme, marks_ends: bool) -> None:
        if not marks_ends and scheme not in (Scheme.IOB1, Scheme.IOB2):
            raise OptionError(f"--search_span_bio cannot answer in {scheme.name}; leave it out")
        self.scheme, self.marks_ends = scheme, marks_ends
        known = tags_of(labels)
        wanted = [
            tag._replace(letter=letter)
            for tag in dict.fromkeys(tag._replace(letter="") for tag in known)
            for letter in ("O" if tag.kind == OUTSIDE else "BILU" if marks_ends else "BI")
        ]
        if labels.named and not (known[0].before or known[0].after):  # Any span can be written, even if none was seen.
            for touches in (False, True)[: 1 + any(tag.letter == "B" for tag in known)]:
                for tag in wanted:
                    labels.add(self._spelled(tag, touches).name())
        numbers = {tag: label for label, tag in enumerate(tags_of(labels), 1)}
        self.tags = [tag for tag in wanted if self._spelled(tag, False) in numbers]
        self.alone = [numbers[self._spelled(tag, False)] for tag in self.tags]
        self.touching = [numbers.get(self._spelled(tag, True), 0) for tag in self.tags]

    def _spelled(self, tag: Tag, touches: bool) -> Tag:
        if tag.kind == OUTSIDE or (touches and self.scheme is Scheme.IOB1 and tag.letter in "BU"):
            return tag._replace(letter="O" if tag.kind == OUTSIDE else "B")
        return tag._replace(letter=self.scheme.value["BILU".index(tag.letter)])

    def follows(self, allowed_labels: Follows | None) -> Follows:
        """Only what makes whole spans that can be written, and what the user allows."""
        letters = np.array(["O", *(tag.letter for tag in self.tags)])
        kinds = np.array([OUTSIDE, *(tag.kind for tag in self.tags)])
        same, continues, is_open = kinds[:, None] == kinds, np.isin(letters, ["I", "L"]), np.isin(letters, ["B", "I"])
        follows: Follows = np.where(continues, same & is_open[:, None], ~(is_open[:, None] & self.marks_ends))
        follows &= ~same | np.array([True, *map(bool, self.touching)])
        if allowed_labels is not None:
            if self.scheme is Scheme.IOB1:
                raise OptionError("--search_allowed_transitions cannot be given with IOB1 tags; convert them to IOB2")
            follows &= allowed_labels[np.ix_([0, *self.alone], [0, *self.alone])]
        return follows
