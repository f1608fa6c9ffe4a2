"""Spans that nest or overlap, as flat segments that a tagger can learn, and back.

A segment is a run of words that lie in the same spans. Its type joins their labels, and marks those that began before
it. So "University of [Texas]" is a segment of the type ORG, and then one of the type …ORG∩LOC.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

JOINER, CONTINUED = "∩", "…"

WordSpan = tuple[int, int, str]  # Its first word, the word after its last, and its label.
Found = tuple[int, int, str, float]  # The same with a confidence.


def segments(spans: Iterable[WordSpan]) -> Iterator[WordSpan]:
    starting: dict[int, list[WordSpan]] = defaultdict(list)
    edges, covering = set[int](), list[WordSpan]()
    for span in sorted(set(spans), key=lambda span: (-span[1], span[2])):
        starting[span[0]].append(span)
        edges.update(span[:2])
    for first, stop in itertools.pairwise(sorted(edges)):
        if covering := [span for span in covering if span[1] > first] + starting[first]:
            yield (
                first,
                stop,
                JOINER.join(label if start == first else CONTINUED + label for start, _, label in covering),
            )


def spans_of(found: Iterable[Found], opens_sentence: Sequence[bool]) -> list[Found]:
    """The spans that some segments make, in the order of their starts. Each is as sure as its least sure segment."""
    spans: list[Found] = []
    covering: list[int] = []  # The spans of the last segment.
    for first, stop, kind, confidence in found:
        earlier, covering = [at for at in covering if spans[at][1] == first and not opens_sentence[first]], []
        for part in kind.split(JOINER):
            label = part.removeprefix(CONTINUED)
            at = next((at for at in earlier if spans[at][2] == label), None) if label != part else None
            if at is None:
                covering.append(len(spans))
                spans.append((first, stop, label, confidence))
            else:
                earlier.remove(at)
                covering.append(at)
                spans[at] = (spans[at][0], stop, label, min(confidence, spans[at][3]))
    return spans
