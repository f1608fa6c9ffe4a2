"""CRFsuite on VW text whose features have no values: `train DATA MODEL [ALGORITHM PASSES]` or `tag DATA MODEL`."""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import pycrfsuite  # type: ignore[import-untyped]


def sentences(path: str) -> Iterator[tuple[list[list[bytes]], list[bytes]]]:
    """Each sentence's features and labels."""
    with Path(path).open("rb") as file:
        for filled, group in itertools.groupby(map(bytes.split, file), bool):
            if filled:
                rows = list(group)
                yield [row[2:] for row in rows], [row[0] for row in rows]


def train(data: str, model: str, algorithm: str = "ap", passes: str = "5") -> None:
    trainer = pycrfsuite.Trainer(algorithm, {"max_iterations": int(passes)}, verbose=False)
    for features, labels in sentences(data):
        trainer.append(features, [label.decode() for label in labels])
    trainer.train(model)


def tag(data: str, model: str) -> None:
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    for features, _ in sentences(data):
        print(*tagger.tag(features))


if __name__ == "__main__":
    (train if sys.argv[1] == "train" else tag)(*sys.argv[2:])
