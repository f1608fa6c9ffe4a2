"""CWEB's sentences, and its annotators' corrections of articles and noun number."""

import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

ARTICLES = ("a", "an", "the")
_TYPES = ("M:DET", "U:DET", "R:DET", "R:NOUN:NUM")

Edit = tuple[str, int, str]  # Its kind, the place of a word among those that are not articles, and the new text.


class Sentence(NamedTuple):
    words: list[str]
    corrections: list[list[str]]  # The words as each annotator would have them, in those two respects.


def _slots(words: Sequence[str]) -> list[tuple[str, str]]:
    """Each word that is not an article, and the end of the sentence, with the articles before it."""
    slots, articles = [], []
    for word in map(str.lower, [*words, ""]):
        if word in ARTICLES:
            articles.append(word)
        else:
            slots.append((" ".join(articles), word))
            articles = []
    return slots


def edits(words: Sequence[str], corrected: Sequence[str]) -> set[Edit]:
    """What changed between two sentences that differ only in articles, number and case."""
    return {
        (kind, place, after)
        for place, (old, new) in enumerate(zip(_slots(words), _slots(corrected), strict=True))
        for kind, before, after in zip(("article", "number"), old, new)
        if before != after
    }


def _corrected(words: list[str], annotations: list[list[str]]) -> list[str]:
    """Edits of other determiners, such as "this" for "the", are left out."""
    words = list(words)
    for span, kind, replacement, *_ in reversed(annotations):
        start, stop = map(int, span.split())
        old, new = ([word for _, word in _slots(some)] for some in (words[start:stop], replacement.split()))
        if kind in _TYPES and (len(old) == len(new) if kind == "R:NOUN:NUM" else old == new):
            words[start:stop] = replacement.split()
    return words


def sentences(corpora: Path, split: str) -> Iterator[Sentence]:
    for part in "GS":
        text = gzip.decompress((corpora / f"cweb/CWEB-{part}.{split}.m2.gz").read_bytes()).decode()
        for entry in text.strip().split("\n\n"):
            first, *rest = entry.split("\n")
            words, annotations = first[2:].split(), [line[2:].split("|||") for line in rest]
            yield Sentence(words, [_corrected(words, [one for one in annotations if one[-1] == who]) for who in "01"])


def as_conllu(words: Sequence[str]) -> str:
    return "".join(f"{number}\t{word}" + "\t_" * 8 + "\n" for number, word in enumerate(words, 1)) + "\n"
