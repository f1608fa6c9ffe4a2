"""A label that is one item of a CoNLL-U column, such as the `B-PER` of `NE=B-PER|SpaceAfter=No` in MISC."""

import re
from collections import Counter
from collections.abc import Iterable

from l2s_cli.errors import OptionError
from l2s_cli.features.block import Block
from l2s_cli.formats.accents import put_input
from l2s_cli.formats.cursor import BAR
from l2s_cli.formats.printing import put_text
from l2s_cli.formats.rows import UNDERSCORE
from l2s_cli.native import Byte, Struct, Vector, inline, kernel

_EQUALS = ord("=")
_SPAN_TAG = re.compile(r"[BIELUSM]-.+|O")


@inline
def _holds(text: Vector[Byte], start: int, stop: int, wanted: Vector[Byte]) -> bool:
    for at in range(min(len(wanted), stop - start)):
        if text[start + at] != wanted[at]:
            return False
    return stop - start == len(wanted)


@inline
def _next(text: Vector[Byte], at: int, stop: int, byte: int) -> int:
    while at < stop and text[at] != byte:
        at += 1
    return at


class Item(Struct):
    prefix: Vector[Byte]  # `Key=`; or nothing, for the item that has no key.
    default: Vector[Byte]  # The label of a word that lacks the item: O for spans, and otherwise _.
    default_spelling: Vector[Byte]  # How the data writes that label. Nothing, if it leaves the item out.

    def spell(self, prefix: str, default: str, default_spelling: str) -> None:
        """Python only."""
        self.spelling = {"prefix": prefix, "default": default, "default_spelling": default_spelling}
        self.set(**{name: list(text.encode()) for name, text in self.spelling.items()})

    @inline
    def _is_it(self, text: Vector[Byte], start: int, stop: int) -> bool:
        equals = _next(text, start, stop, _EQUALS)
        return _holds(text, start, equals + 1 if equals < stop else start, self.prefix)

    @kernel
    def value(self, text: Vector[Byte], at: int, stop: int) -> tuple[int, int]:
        """Where the item's value is in a column's text. The range is empty if the column lacks it."""
        while at < stop:
            end = _next(text, at, stop, BAR)
            if self._is_it(text, at, end) and not (end == at + 1 and text[at] == UNDERSCORE):
                return at + len(self.prefix), end
            at = end + 1
        return stop, stop

    @inline
    def is_default(self, text: Vector[Byte], start: int, stop: int) -> bool:
        return start == stop or _holds(text, start, stop, self.default_spelling)

    @kernel
    def put(self, out: Vector[Byte], block: Block, start: int, stop: int, label: Vector[Byte]) -> None:
        """Append a column's text with a new label. Its other items stay as they are."""
        text = block.text
        if stop == start + 1 and text[start] == UNDERSCORE:
            stop = start
        value = self.default_spelling if _holds(label, 0, len(label), self.default) else label
        old_start, old_stop = self.value(text, start, stop)
        before = old_start - len(self.prefix) - 1 if old_start < old_stop else stop
        opening = len(out)
        if before > start:
            put_input(out, block, start, before)
            out.push(BAR)
        if len(value):
            put_text(out, self.prefix, 0, len(self.prefix))
            put_text(out, value, 0, len(value))
            out.push(BAR)
        if old_stop < stop:
            put_input(out, block, old_stop + 1, stop)
        elif len(out) > opening:
            out.size = len(out) - 1
        else:
            out.push(UNDERSCORE)


def find_span_tags(cells: Iterable[str], prefix: str) -> tuple[str, str] | None:
    """The prefix of the item that holds span tags in a column, and its spelling of O; None if no item has any.

    With a `prefix`, only that item is looked at.
    """
    values: dict[str, Counter[str]] = {}
    for item in (item for cell in cells for item in cell.split("|") if item != "_" and item.startswith(prefix)):
        name = item[: item.find("=") + 1]
        values.setdefault(name, Counter())[item.removeprefix(name)] += 1
    found = []
    for name, counts in values.items():
        tags = sum(count for value, count in counts.items() if _SPAN_TAG.fullmatch(value))
        if tags and 2 * (tags + counts["*"] + counts["_"]) > counts.total():
            found.append(name)
    if len(found) > 1:
        keys = [name.removesuffix("=") for name in sorted(found, reverse=True)]
        raise OptionError(f"span tags stand under {' and '.join(keys)}; choose, as in --label_column misc:{keys[0]}")
    return (found[0], next((one for one in "O*_" if one in values[found[0]]), "")) if found else None
