"""Abbreviations that a text defines, as in "myotonic dystrophy (DM)", and giving them their long form's label.

A tagger sees one sentence, and so cannot know what DM stands for in the next. Definitions are found much as
Schwartz and Hearst (2003) find them.
"""

import bisect
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

_BRACKETED = re.compile(r"\(\s?(\w[\w/-]{1,11})\s?\)")
_WORD = re.compile(r"\w+")
_SPARE_WORDS = 4  # A long form may have so many words more than its abbreviation has letters.
_LONGEST_FORM = 200  # In characters,
_REACH = 10_000  # as is how far a definition holds, either way.
_FEWEST_SEEN, _USUALLY = 5, 0.8

Placed = tuple[int, int, str, float]  # A span's start, end, label and confidence.


def _definitions(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each long form ends, where its abbreviation starts, and the abbreviation."""
    for found in _BRACKETED.finditer(text):
        short, start = found[1], max(found.start() - _LONGEST_FORM, 0)
        letters, before = "".join(filter(str.isalpha, short.lower())), text[start : found.start()].rstrip()
        if len(letters) > 1 and not short.islower():
            words = _WORD.findall(before.lower())[-len(letters) - _SPARE_WORDS :]
            first = next((at for at, word in enumerate(words) if word[0] == letters[0]), len(words))
            rest = iter("".join(words[first:]))
            if all(letter in rest for letter in letters):
                yield start + len(before), found.start(1), short


def are_labelled_alike(texts: Iterable[tuple[str, Sequence[tuple[int, int, str]]]]) -> bool:
    """Whether in these labelled texts an abbreviation usually has its long form's label, and otherwise none."""
    agreements = []
    for text, spans in texts:
        by_end, by_place = {end: label for _, end, label in spans}, {span[:2]: span[2] for span in spans}
        for end, start, short in _definitions(text):
            labels = by_end.get(end), by_place.get((start, start + len(short)))
            if any(labels):
                agreements.append(labels[0] == labels[1])
    return sum(agreements) >= max(_FEWEST_SEEN, _USUALLY * len(agreements))


def with_abbreviations(text: str, spans: list[Placed]) -> list[Placed]:
    """The spans, once each use of an abbreviation agrees with its long form. A use inside a longer span is left."""
    by_end, uses = {span[1]: span for span in spans}, dict[tuple[int, int], Any]()
    for end, start, short in _definitions(text):
        at = max(start - _REACH, 0) - 1
        while (at := text.find(short, at + 1, start + _REACH)) >= 0:
            if not (text[at - 1 : at].isalnum() or text[at + len(short) : at + len(short) + 1].isalnum()):
                uses[at, at + len(short)] = by_end.get(end)
    if not uses:
        return spans
    own = {span[:2]: span for span in spans if span[:2] in uses}
    kept = [span for span in spans if span[:2] not in uses]
    starts, covered, last_end = [span[0] for span in kept], [0], 0
    for span in kept:
        covered.append(max(covered[-1], span[1]))
    for (start, end), long in sorted(uses.items(), key=lambda use: (use[0][0], -use[0][1])):
        is_free = max(covered[bisect.bisect_left(starts, end)], last_end) <= start
        if long and (is_free or (start, end) in own):
            kept.append((start, end, *long[2:]))
            last_end = end
    return sorted(kept, key=lambda span: (span[0], -span[1]))
