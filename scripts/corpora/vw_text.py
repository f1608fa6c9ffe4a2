"""The corpora as VW text, so that l2s and its peers read the very same features."""

import gzip
import random
import re
import tarfile
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

ESCAPES = str.maketrans({"%": "%25", ":": "%3A", "|": "%7C", " ": "%20"})

Sentence = list[tuple[str, str]]


def shape(word: str) -> str:
    """The word's runs of capitals, small letters and digits: `McCoy-22` gives `XxXx-d`."""
    kinds = ("X" if c.isupper() else "x" if c.islower() else "d" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def token_features(words: Sequence[str]) -> Iterator[str]:
    """For each word, the 18 usual tagging features, escaped for VW text."""
    padded = ["<s>", "<s>", *words, "</s>", "</s>"]
    shapes = ["<s>", "<s>", *map(shape, words), "</s>", "</s>"]
    lower = [word.lower() for word in padded]
    for i, word in enumerate(words, start=2):
        features = [
            f"w={word}",
            *(f"p{n}={lower[i][:n]}" for n in (1, 2, 3)),
            *(f"s{n}={lower[i][-n:]}" for n in (1, 2, 3, 4)),
            *(f"l{step}={lower[i + step]}" for step in (-2, -1, 0, 1, 2)),
            *(f"h{step}={shapes[i + step]}" for step in (-1, 0, 1)),
            *(f"e{step}={lower[i + step][-3:]}" for step in (-1, 1)),
        ]
        yield " ".join(feature.translate(ESCAPES) for feature in features)


def penn_tagged(corpora: Path, split: str) -> Iterator[Sentence]:
    """The English Web Treebank's sentences as (word, Penn tag) pairs."""
    with gzip.open(corpora / f"ud_ewt/en_ewt-ud-{split}.conllu.gz", "rt", encoding="utf-8") as file:
        for block in file.read().strip().split("\n\n"):
            rows = (line.split("\t") for line in block.split("\n"))
            yield [(row[1], row[4]) for row in rows if row[0].isdigit()]


def tagging(corpora: Path, split: str) -> Iterator[str]:
    """A split of the treebank. Training tags are numbered alphabetically from 1; any other comes last."""
    tags = sorted({tag for sentence in penn_tagged(corpora, "train") for _, tag in sentence})
    numbers = {tag: number for number, tag in enumerate(tags, start=1)}
    for sentence in penn_tagged(corpora, split):
        for (_, tag), features in zip(sentence, token_features([word for word, _ in sentence])):
            yield f"{numbers.get(tag, len(tags) + 1)} |w {features}\n"
        yield "\n"


def newsgroups(corpora: Path, *, binary: bool) -> Iterator[str]:
    """The training messages as sets of words, ten times over and shuffled.

    Labels number the groups from 1 in alphabetical order; binary ones set the first ten against the rest.
    """
    messages = []
    with tarfile.open(corpora / "20news/20news-bydate.tar.gz") as archive:
        for member in archive:
            if "20news-bydate-train/" in member.name and (file := archive.extractfile(member)):
                words = dict.fromkeys(re.findall(rb"[a-z]{2,}", file.read().lower()))
                group, name = member.name.split("/")[-2:]
                messages.append((group, name, b" ".join(words).decode()))
    groups = sorted({group for group, _, _ in messages})
    labels = {group: (1 if i < 10 else -1) if binary else i + 1 for i, group in enumerate(groups)}
    lines = [f"{labels[group]} |w {words}\n" for group, _, words in sorted(messages)] * 10
    random.Random(0).shuffle(lines)
    yield from lines


def handwriting(corpora: Path, folds: Container[int]) -> Iterator[str]:
    """The words of some folds: a letter a line, a to z as 1 to 26, with its lit pixels in namespace `p`."""
    with gzip.open(corpora / "ocr/letter.data.gz", "rt", encoding="ascii") as file:
        for line in file:
            _, letter, next_id, _, _, fold, *pixels = line.split()
            if int(fold) in folds:
                lit = " ".join(f"p{i}" for i, pixel in enumerate(pixels) if pixel == "1")
                yield f"{ord(letter) - ord('a') + 1} |p {lit}\n"
                if next_id == "-1":
                    yield "\n"
