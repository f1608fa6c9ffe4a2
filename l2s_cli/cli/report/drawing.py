"""Where the parts of a sketch go: a row of words, the gold structure above it and the predicted one below.

Lengths are in pixels, for a monospaced font. Heights are measured outwards from the words.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from l2s_cli.metrics.sketch import ROOT, Mark, Sketch, Structure

MOST_WORDS = 150  # Of a longer example, so many are drawn, from just before its first error.
LEVEL = 19
_WORD_LETTER, _LABEL_LETTER, _GAP, _ROW = 8.5, 6.7, 12, 1000


class Shape(NamedTuple):
    start: float
    end: float
    base: float
    height: float
    label: str
    wrong: bool


class Side(NamedTuple):
    spans: list[Shape]
    arcs: list[Shape]
    height: float


class Row(NamedTuple):
    width: float
    words: list[tuple[float, str]]  # Each with its centre.
    gold: Side
    predicted: Side


def _letters(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(one) in "WF") for one in text if not unicodedata.combining(one))


def label_width(label: str) -> float:
    return _LABEL_LETTER * _letters(label) + 2


def _extent(mark: Mark) -> tuple[int, int]:
    return (mark.last, mark.last) if mark.first == ROOT else (min(mark[:2]), max(mark[:2]))


def _widths(sketch: Sketch) -> list[float]:
    """Room for each word, and for a label that stands on it alone or on an arc from its neighbour."""
    widths = [_WORD_LETTER * _letters(word) for word in sketch.words]
    for mark in (*sketch.gold.spans, *sketch.predicted.spans, *sketch.gold.arcs, *sketch.predicted.arcs):
        left, right = _extent(mark)
        if right - left < 2 and right < len(widths):
            for word in range(left, right + 1):
                widths[word] = max(widths[word], label_width(mark.label) + 6 * (right - left))
    return [width + _GAP for width in widths]


def _levels(extents: Sequence[tuple[int, int]]) -> list[int]:
    """Each half-open range stands above the shorter ones that it overlaps."""
    levels, skyline = [0] * len(extents), dict[int, int]()
    for at in sorted(range(len(extents)), key=lambda at: extents[at][1] - extents[at][0]):
        levels[at] = 1 + max((skyline.get(word, 0) for word in range(*extents[at])), default=0)
        skyline |= dict.fromkeys(range(*extents[at]), levels[at])
    return levels


def _side(own: Structure, other: Structure, words: range, edges: dict[int, float]) -> Side:
    """A span is clipped to the row; an arc that leaves the row is left out."""
    shared_spans, shared_arcs = set(other.spans), set(other.arcs)
    marks = [mark for mark in own.spans if mark.first < words.stop and mark.last >= words.start]
    clipped = [(max(mark.first, words.start), min(mark.last + 1, words.stop)) for mark in marks]
    spans = [
        Shape(edges[first] + 2, edges[stop] - 2, 0, LEVEL * level, mark.label, mark not in shared_spans)
        for mark, (first, stop), level in zip(marks, clipped, _levels(clipped))
    ]
    base = max((span.height for span in spans), default=0)
    marks = [mark for mark in own.arcs if all(word in words for word in _extent(mark))]
    levels, arcs = _levels([_extent(mark) for mark in marks]), []
    for mark, level in zip(marks, levels):
        start, end = (
            (edges[word] + edges[word + 1]) / 2 for word in (_extent(mark) if mark.first == ROOT else mark[:2])
        )
        start += 6 * ((end > start) - (end < start))  # An arc leaves beside the one that arrives.
        level = max(levels) + 1 if mark.first == ROOT else level
        arcs.append(Shape(start, end, base, base + LEVEL * level, mark.label, mark not in shared_arcs))
    return Side(spans, arcs, max((arc.height + 8 for arc in arcs), default=base))


def _ranges(sketch: Sketch, widths: list[float]) -> Iterator[range]:
    """Words wrap unless arcs join them."""
    gold, predicted, start = sketch.gold, sketch.predicted, 0
    if len(widths) > MOST_WORDS:
        differences = {*gold.spans} ^ {*predicted.spans} | {*gold.arcs} ^ {*predicted.arcs}
        start = max(min((_extent(mark)[0] for mark in differences), default=0) - 5, 0)
    stop, used = min(start + MOST_WORDS, len(widths)), 0.0
    for word in range(start, stop):
        if used + widths[word] > _ROW and word > start and not (gold.arcs or predicted.arcs):
            yield range(start, word)
            start, used = word, 0.0
        used += widths[word]
    yield range(start, stop)


def lay_out(sketch: Sketch) -> list[Row]:
    widths, rows = _widths(sketch), []
    for words in _ranges(sketch, widths):
        edges = dict(enumerate(accumulate(widths[words.start : words.stop], initial=0.0), words.start))
        centred = [(edges[word] + widths[word] / 2, sketch.words[word]) for word in words]
        sides = _side(sketch.gold, sketch.predicted, words, edges), _side(sketch.predicted, sketch.gold, words, edges)
        rows.append(Row(edges[words.stop], centred, *sides))
    return rows
