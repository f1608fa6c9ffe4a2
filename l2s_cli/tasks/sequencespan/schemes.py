"""The schemes of span tags, which one a file uses, and the actions that are learned, which are the same for all."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_cli.sdk import OptionError
from l2s_cli.sdk.tag_set import ENDS, GOES_ON, UNSAID, TagSet, code_of
from l2s_cli.sdk.tagger import CLOSING, CONTINUING, LETTERS, OUTSIDE, Follows, Notation, Tag

PLACES = "BILU"  # A span's first, inner and last tokens, and a span of one token. These are the actions' letters.
APART, TOUCHING, JOINED = range(3)  # How two neighbours stand: not both in spans of one type, in two such, or in one.
_ALL_LETTERS = OUTSIDE + LETTERS


class Scheme(NamedTuple):
    letters: str  # For each of the PLACES.
    opening: str = ""  # The letter that opens a span instead, right after one of its own type.
    closing: str = ""  # The letter that ends a span instead, right before one of its own type.

    def letter(self, place: str, touches: bool) -> str:
        """`touches` says that the neighbour which matters to this scheme has the token's own type."""
        if place == OUTSIDE:
            return OUTSIDE
        instead = (self.opening if place in "BU" else "") or (self.closing if place in "LU" else "")
        return instead if touches and instead else self.letters[PLACES.index(place)]

    @property
    def marks_ends(self) -> bool:
        return any(letter in CLOSING for letter in self.letters + self.closing)


# Where the data suits several equally, the earlier is taken.
SCHEMES = {
    "IOB2": Scheme("BIIB"),
    "IOB1": Scheme("IIII", opening="B"),
    "BIOES": Scheme("BIES"),
    "BILOU": Scheme("BILU"),
    "IOE2": Scheme("IIEE"),
    "IOE1": Scheme("IIII", closing="E"),
    "BMES": Scheme("BMES"),
    "BMEWO": Scheme("BMEW"),
    "BIOE": Scheme("BIEB"),
    "BMEO": Scheme("BMEB"),
}


def kind_numbers(tags: Iterable[Tag]) -> dict[str, int]:
    """The spans' types, numbered from 1 as they come."""
    kinds = dict.fromkeys(tag.kind for tag in tags if tag.letter != OUTSIDE)
    return {kind: number for number, kind in enumerate(kinds, 1)}


def kinds_of(tags: Sequence[Tag]) -> NDArray[np.int32]:
    """By label, the number of its type. That is 0 outside a span, and for label 0."""
    numbers = kind_numbers(tags)
    return np.array([0, *(0 if tag.letter == OUTSIDE else numbers[tag.kind] for tag in tags)], np.int32)


def links(tags: Sequence[Tag], labels: NDArray[Any]) -> NDArray[np.int8]:
    """For each label but the first, how it stands to the one before."""
    letters = np.array([OUTSIDE, *(tag.letter for tag in tags)])
    kinds = kinds_of(tags)[labels]
    same = (kinds[1:] == kinds[:-1]) & (kinds[1:] > 0)
    joined = same & np.isin(letters, [*CONTINUING])[labels[1:]] & ~np.isin(letters, [*CLOSING])[labels[:-1]]
    return np.asarray(same.astype(np.int8) + joined)


def find_scheme(tags: Sequence[Tag], data: Iterable[NDArray[Any]]) -> str:
    """The scheme that writes most of the data as it stands, so that a stray tag decides nothing.

    Each array of `data` holds labels, with 0 before and after each sentence. With no data, the letters in use decide.
    """
    letters = np.array([0, *(_ALL_LETTERS.index(tag.letter) for tag in tags)], np.int8)
    counts = np.zeros((3, 3, len(_ALL_LETTERS)), int)  # By a token's link to the last, to the next, and its letter.
    for labels in data:
        link = links(tags, labels)
        cells = (3 * link[:-1] + link[1:]) * len(_ALL_LETTERS) + letters[labels[1:-1]]
        counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
    used = {tag.letter for tag in tags} - {OUTSIDE}

    def fit(name: str) -> tuple[int, int, bool]:
        scheme, agreeing = SCHEMES[name], 0
        for before, after in np.ndindex(3, 3):
            place = ("UB", "LI")[before == JOINED][after == JOINED]
            letter = scheme.letter(place, (after if scheme.closing else before) == TOUCHING)
            agreeing += counts[before, after, _ALL_LETTERS.index(letter)]
        return agreeing, -len(used - set("".join(scheme))), scheme.letters[0] in used

    return max(SCHEMES, key=fit)


class SpanActions:
    """Each action is a tag whose letter is one of the PLACES, or with `marks_ends` off, B or I."""

    def __init__(self, notation: Notation, scheme: Scheme, marks_ends: bool, earlier: Sequence[str] | None) -> None:
        """`earlier` names the actions of the saved model, which keep their numbers. Format 1 did not list them."""
        self.scheme, self.marks_ends, labels = scheme, marks_ends, notation.labels
        known = tags_of(notation)
        wanted = [
            tag._replace(letter=letter)
            for tag in dict.fromkeys(tag._replace(letter=OUTSIDE if tag.letter == OUTSIDE else "B") for tag in known)
            for letter in (OUTSIDE if tag.letter == OUTSIDE else PLACES if marks_ends else "BI")
        ]
        if labels.named and not (known[0].before or known[0].after):  # Any span can be written, even if none was seen.
            for tag in wanted:
                labels.add(notation.write(self._written(tag, touches=False)))
            if any(tag.letter == scheme.opening + scheme.closing for tag in known):
                for tag in wanted:
                    labels.add(notation.write(self._written(tag, touches=True)))
        self.label_tags = tags_of(notation)
        self._numbers = {tag: label for label, tag in enumerate(self.label_tags, 1)}
        self.tags = [tag for tag in wanted if self._label(tag, touches=False)]
        if earlier is None:
            self.tags.sort(key=lambda tag: self._label(tag, touches=False) > labels.restored)
        else:
            order = {name: place for place, name in enumerate(earlier)}
            self.tags.sort(key=lambda tag: order.get(_name(tag), len(order)))

    def _written(self, action: Tag, touches: bool) -> Tag:
        return action._replace(letter=self.scheme.letter(action.letter, touches))

    def _label(self, action: Tag, touches: bool) -> int:
        """The label that an action is written as, or 0 if there is none such."""
        return self._numbers.get(self._written(action, touches), 0)

    def names(self) -> list[str]:
        return list(map(_name, self.tags))

    def tag_set(self) -> TagSet:
        kinds = kind_numbers(self.label_tags)
        rests: dict[tuple[tuple[str, ...], ...], int] = {((), ()): 0}  # A joint label's other columns.

        def code(tag: Tag) -> int:
            rest = rests.setdefault((tag.before, tag.after), len(rests))
            return int(code_of(rest, 0 if tag.letter == OUTSIDE else kinds[tag.kind], tag.letter in CONTINUING))

        def ending(tag: Tag) -> int:
            if tag.letter not in "BI":
                return ENDS
            return GOES_ON if self.marks_ends else UNSAID

        # Where the scheme marks no ends, a stray S or E is read as the B or I that belongs there.
        closing = CLOSING if self.scheme.marks_ends else ""
        actions = [(code(tag), ending(tag), self._label(tag, False), self._label(tag, True)) for tag in self.tags]
        return TagSet(
            actions=[(0, ENDS, 0, 0), *actions],
            gold_tags=[(0, True), *((code(tag), tag.letter in closing) for tag in self.label_tags)],
            looks_ahead=bool(self.scheme.closing),
        )

    def follows(self, allowed_labels: Follows | None) -> Follows:
        """Only what makes whole spans that can be written, and what the user allows."""
        letters, kinds = np.array([OUTSIDE, *(tag.letter for tag in self.tags)]), kinds_of(self.tags)
        same, continues, is_open = kinds[:, None] == kinds, np.isin(letters, ["I", "L"]), np.isin(letters, ["B", "I"])
        follows: Follows = np.where(continues, same & is_open[:, None], ~(is_open[:, None] & self.marks_ends))
        may_touch = np.array([True, *(self._label(tag, touches=True) > 0 for tag in self.tags)])
        follows &= ~same | (may_touch[:, None] if self.scheme.closing else may_touch)
        if allowed_labels is not None:
            if self.scheme.opening or self.scheme.closing:
                raise OptionError(
                    "--search_allowed_transitions cannot be given with IOB1 or IOE1 tags; write them in IOB2"
                )
            written = [0, *(self._label(tag, touches=False) for tag in self.tags)]
            follows &= allowed_labels[np.ix_(written, written)]
        return follows


def tags_of(notation: Notation) -> list[Tag]:
    """Each label's tag. All must have one."""
    return [tag for name in notation.labels.names() if (tag := notation.read(name))]


def _name(action: Tag) -> str:
    return " ".join([*action.before, f"{action.letter}-{action.kind}" if action.kind else action.letter, *action.after])
