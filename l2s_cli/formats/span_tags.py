"""Span tags as files write them: a letter for a token's place in its span, and the span's type, as in B-PER."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from l2s_cli.formats.labels import Labels
from l2s_cli.formats.printing import printable

OUTSIDE = "O"
LETTERS = "BIMELSUW"
CONTINUING, CLOSING = "IMEL", "ELSUW"  # The letters that can continue a span, and those that end one.
USUAL_FORM = "{letter}-{kind}"
_PLAIN_FORM = "{kind}"  # The type alone, as in PER: a span is then a run of one type.
_FORMS = {
    USUAL_FORM: re.compile(rf"(?P<letter>[{LETTERS}])(?:-(?P<kind>\S.*)?)?(?<!\s)"),
    "{letter}_{kind}": re.compile(rf"(?P<letter>[{LETTERS}])_(?P<kind>.+)"),
    "{kind}-{letter}": re.compile(rf"(?P<kind>.+)-(?P<letter>[{LETTERS}])"),
    "{kind}_{letter}": re.compile(rf"(?P<kind>.+)_(?P<letter>[{LETTERS}])"),
    _PLAIN_FORM: re.compile(r"(?![BIbi][-_ ])(?P<kind>[^\W\d_].+)(?<![-_][BIbi])(?P<letter>)"),
}
_MEANT_AS_MISSING = ("-", "?", "--", "NA", "N/A", "nan", "NaN", "None")


class Tag(NamedTuple):
    letter: str
    kind: str  # The span's type. It is empty outside a span, and where spans have no types.
    before: tuple[str, ...] = ()  # What a joint label's other columns hold.
    after: tuple[str, ...] = ()


def tag_of_number(name: str) -> str:
    """VW's numbers: 1 is outside, an even one begins a span, and the next continues it."""
    number = int(name)
    return OUTSIDE if number < 2 else f"{'BI'[number % 2]}-{number - number % 2}"


class Notation:
    """How some labels write their tags: in which part of a joint label, and in which form. Most labels decide."""

    def __init__(self, labels: Labels) -> None:
        self.labels, names = labels, labels.names()
        self._all_spaced = labels.parts == 1 and all(" " in name for name in names)  # Joined by the user.
        rows = list(map(self._parts, names))

        def fit(choice: tuple[int, str]) -> tuple[bool, int]:
            part, form = choice
            found = [row[part] for row in rows]
            matches = sum(text == OUTSIDE or bool(_FORMS[form].fullmatch(text)) for text in found)
            is_possible = form != _PLAIN_FORM or (OUTSIDE in found and matches == len(found))
            return is_possible, matches

        parts = reversed(range(min(map(len, rows), default=1)))
        self.part, self.form = max(((part, form) for part in parts for form in _FORMS), key=fit)

    def _parts(self, name: str) -> list[str]:
        if not self.labels.named:
            return [tag_of_number(name)]
        return name.split(" ") if self._all_spaced else self.labels.parts_of(name)

    def read(self, name: str) -> Tag | None:
        """A label's tag, or None if it has none."""
        parts = self._parts(name)
        if len(parts) <= self.part:
            return None
        text, others = parts[self.part], (tuple(parts[: self.part]), tuple(parts[self.part + 1 :]))
        if text == OUTSIDE:
            return Tag(OUTSIDE, "", *others)
        found = _FORMS[self.form].fullmatch(text)
        return Tag(found["letter"] or "I", found["kind"] or "", *others) if found else None

    def write(self, tag: Tag) -> str:
        text = self.form.format(letter=tag.letter, kind=tag.kind) if tag.kind else tag.letter
        return joined([*tag.before, text, *tag.after])

    def has_lettered_types(self) -> bool:
        """Whether some label is surely a span tag, such as B-PER, and no mere letter or word."""
        tags = filter(None, map(self.read, self.labels.names()))
        sure = LETTERS if self.form == USUAL_FORM else "BI"
        return self.form != _PLAIN_FORM and any(tag.kind and tag.letter in sure for tag in tags)

    def fault(self, name: str) -> str:
        """What is wrong with a label that has no tag, and how to mend it."""
        cause = f"the label '{printable(name)}' is not a span tag"
        example = next((one for one in self.labels.names() if (tag := self.read(one)) and tag.kind), None)
        if name in _MEANT_AS_MISSING and example:
            return f"{cause}; write O outside a span, or _ where the label is not known"
        if example:
            return (
                f"{cause}, as O and {printable(example)} are; mend it, or remove the row if it is a header or a comment"
            )
        return (
            f"{cause} such as O or B-PER, and no other label marks a span; name the tags' column with --label_column,"
            " or if words have plain labels, use --search_task sequence"
        )


def are_span_tags(labels: Labels) -> bool:
    """Whether some labels mark spans. A few that do not may be mistakes among those that do."""
    if not (labels.named and labels.count):
        return False
    notation = Notation(labels)
    tags = [tag for name in labels.names() if (tag := notation.read(name))]
    if notation.has_lettered_types():
        return 2 * len(tags) > labels.count
    letters = {tag.letter for tag in tags}
    return len(tags) == labels.count > 1 and (OUTSIDE in letters or ("B" in letters and bool(letters & set("IME"))))


def joined(parts: Sequence[str]) -> str:
    """The name of a joint label, as `Labels.parts_of` reads it."""
    return ("\t" if any(" " in part for part in parts) else " ").join(parts)
