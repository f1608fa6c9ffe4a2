"""The English Web Treebank's trees: as they are, and as VW text with words and Penn tags."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from scripts.corpora.vw_text import ESCAPES


def conllu(corpora: Path, split: str) -> Iterator[str]:
    with gzip.open(corpora / f"ud_ewt/en_ewt-ud-{split}.conllu.gz", "rt", encoding="utf-8") as file:
        yield from file


def _universal(relation: str) -> str:
    return relation.partition(":")[0]


def vw_trees(corpora: Path, split: str) -> Iterator[str]:
    """`head,relation |w word |p tag`. Relations lose their subtypes, and are numbered alphabetically from 1."""
    rows = (line.split("\t") for line in conllu(corpora, "train"))
    relations = sorted({_universal(row[7]) for row in rows if row[0].isdigit()})
    for row in (line.split("\t") for line in conllu(corpora, split)):
        if row[0].isdigit():
            word, tag = row[1].lower().translate(ESCAPES), row[4].translate(ESCAPES)
            yield f"{row[6]},{relations.index(_universal(row[7])) + 1} |w {word} |p {tag}\n"
        elif row == ["\n"]:
            yield "\n"
