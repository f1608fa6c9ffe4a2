"""CRFsuite as its users run it on raw text, with features made in Python: `train COLUMNS MODEL` or `tag TEXT MODEL`."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pycrfsuite  # type: ignore[import-untyped]

WORD = re.compile(r"\S+")


def shape(word: str) -> str:
    return "".join(
        dict.fromkeys("X" if one.isupper() else "x" if one.isalpha() else "d" if one.isdigit() else one for one in word)
    )


def features(words: list[str]) -> Iterator[list[str]]:
    lower, shapes = [word.lower() for word in words], list(map(shape, words))
    for at, word in enumerate(lower):
        own = [f"w={word}", f"p2={word[:2]}", f"p3={word[:3]}", f"shape={shapes[at]}", f"length={len(word)}"]
        own += [f"s{length}={word[-length:]}" for length in range(1, 5)]
        for step in (-2, -1, 1, 2):
            if 0 <= at + step < len(words):
                own += [f"w{step}={lower[at + step]}", f"shape{step}={shapes[at + step]}"]
                if abs(step) == 1:
                    own += [f"last{step}={lower[at + step][-1]}", f"pair{step}={word} {lower[at + step]}"]
        yield own


def train(data: str, model: str) -> None:
    trainer = pycrfsuite.Trainer("lbfgs", {"max_iterations": 100, "c1": 0.1, "c2": 0.1}, verbose=False)
    for sentence in Path(data).read_text(encoding="utf-8").strip().split("\n\n"):
        words, tags = zip(*map(str.split, sentence.split("\n")))
        trainer.append(features(list(words)), tags)
    trainer.train(model)


def tag(data: str, model: str) -> None:
    """A span's confidence is its least marginal, since CRFsuite gives none for a whole span."""
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    for text in Path(data).read_text(encoding="utf-8").splitlines():
        words, spans = list(WORD.finditer(text)), list[dict[str, Any]]()
        tags = tagger.tag(features([word[0] for word in words]))
        for at, (word, name) in enumerate(zip(words, tags)):
            if name != "O":
                start, confidence = word.start(), tagger.marginal(name, at)
                if name[0] == "I" and at and tags[at - 1][2:] == name[2:]:
                    last = spans.pop()
                    start, confidence = last["start"], min(confidence, last["confidence"])
                span = {"start": start, "end": word.end(), "label": name[2:], "text": text[start : word.end()]}
                spans.append(span | {"confidence": confidence})
        print(json.dumps({"text": text, "spans": spans}))


if __name__ == "__main__":
    (train if sys.argv[1] == "train" else tag)(*sys.argv[2:])
