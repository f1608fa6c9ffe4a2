"""The manual's figures for tags and spans with no options: small extraction sets beside CRFsuite, and large corpora."""

import gzip
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from l2s_cli import Estimator
from scripts.files import corpora_folder

SMALL = ("usaddress", "anystyle", "snips", "ncbi", "wnut17", "chinese")
SIZES = (200, 1000)
_LARGE = {
    "CoNLL-2000": ("conll2000/train.txt.gz", "conll2000/test.txt.gz", {"format": "conll"}),
    "CoNLL-2002 Spanish": ("conll2002/esp.train.gz", "conll2002/esp.testb.gz", {"format": "conll"}),
    "EWT": ("ud_ewt/en_ewt-ud-train.conllu.gz", "ud_ewt/en_ewt-ud-test.conllu.gz", {"label_column": "upos"}),
    "Hungarian": (
        "ud_hungarian/hu_szeged-ud-train.conllu.gz",
        "ud_hungarian/hu_szeged-ud-test.conllu.gz",
        {"label_column": "upos"},
    ),
}

Sentences = list[list[str]]
Tagger = Callable[[Sentences], Any]


def read(corpora: Path, name: str, split: str, count: int | None = None) -> tuple[Sentences, Sentences]:
    """The words and the tags of a split's first sentences."""
    text = gzip.decompress((corpora / "extraction" / name / f"{split}.conll.gz").read_bytes()).decode()
    rows = [[row.split("\t") for row in sentence.split("\n")] for sentence in text.strip().split("\n\n")[:count]]
    return [[word for word, _ in one] for one in rows], [[tag for _, tag in one] for one in rows]


def _spans(sentences: Sentences) -> set[tuple[int, int, int, str]]:
    found: list[tuple[int, int, int, str]] = []
    for number, tags in enumerate(sentences):
        for at, tag in enumerate(tags):
            if tag.startswith("I-") and at and tags[at - 1][2:] == tag[2:]:
                found[-1] = (number, found[-1][1], at, tag[2:])
            elif tag != "O":
                found.append((number, at, at, tag[2:]))
    return set(found)


def f1(gold: Sentences, predicted: Sentences) -> float:
    """Of whole spans in IOB2, as conlleval counts them."""
    wanted, found = _spans(gold), _spans(predicted)
    return 200 * len(wanted & found) / (len(wanted) + len(found))


def _shape(word: str) -> str:
    kinds = ("X" if one.isupper() else "x" if one.islower() else "d" if one.isdigit() else one for one in word)
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def _features(words: list[str], at: int) -> list[str]:
    """The usual hand-made features for CRFsuite."""
    word, lower = words[at], words[at].lower()
    found = ["bias", f"length={len(word)}", f"case={word.istitle()}{word.isupper()}"]
    found += [f"prefix{n}={lower[:n]}" for n in (2, 3)] + [f"suffix{n}={lower[-n:]}" for n in (1, 2, 3, 4)]
    for offset in range(-2, 3):
        other = words[at + offset] if 0 <= at + offset < len(words) else ""
        found += [f"lower{offset}={other.lower()}", f"shape{offset}={_shape(other)}"]
        if abs(offset) == 1:
            found += [f"case{offset}={other.istitle()}{other.isupper()}", f"last{offset}={other[-1:]}"]
            found.append(f"pair{offset}={other.lower()} {lower}")
    return found


def _crfsuite(words: Sentences, tags: Sentences) -> Tagger:
    import pycrfsuite  # type: ignore[import-untyped]

    from scripts.experiments.workshop import Workshop

    def items(sentence: list[str]) -> list[list[str]]:
        return [_features(sentence, at) for at in range(len(sentence))]

    parameters = {"c1": 0.1, "c2": 0.1, "max_iterations": 100, "feature.possible_transitions": True}
    trainer, tagger, workshop = pycrfsuite.Trainer("lbfgs", parameters, verbose=False), pycrfsuite.Tagger(), Workshop()
    for sentence, own in zip(words, tags):
        trainer.append(items(sentence), own)
    trainer.train(workshop.path("model"))
    tagger.open(workshop.path("model"))
    return lambda sentences: [tagger.tag(items(sentence)) for sentence in sentences]


_LEARNERS: dict[str, Callable[[Sentences, Sentences], Tagger]] = {
    "crfsuite": _crfsuite,
    "default": lambda words, tags: Estimator().fit(words, tags).predict,
    "tune": lambda words, tags: Estimator(tune=8).fit(words, tags).predict,
}


def _small(learner: str, split: str, sizes: tuple[int, ...]) -> None:
    scores = []
    for name in SMALL:
        words, gold = read(corpora_folder(), name, split)
        for size in sizes:
            training, began = read(corpora_folder(), name, "train", size), time.process_time()
            tagger = _LEARNERS[learner](*training)
            seconds = time.process_time() - began
            scores.append(f1(gold, tagger(words)))
            print(f"{learner}, {name}, {size}: F1 {scores[-1]:.1f} after {seconds:.2f} s of CPU", flush=True)
    print(f"{learner}, mean: F1 {statistics.fmean(scores):.1f}")


def _large() -> None:
    for name, (train, test, options) in _LARGE.items():
        began = time.process_time()
        model = Estimator(**options).fit(corpora_folder() / train)
        seconds = time.process_time() - began
        print(f"{name}: {100 * model.score(corpora_folder() / test):.2f} after {seconds:.1f} s of CPU", flush=True)


@click.command()
@click.argument("parts", nargs=-1, required=True, type=click.Choice([*_LEARNERS, "large"]))
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", help="Of the small sets.")
@click.option("--size", "sizes", type=int, multiple=True, default=SIZES, help="The sentences to train on.")
def main(parts: tuple[str, ...], split: str, sizes: tuple[int, ...]) -> None:
    for part in parts:
        if part == "large":
            _large()
        else:
            _small(part, split, sizes)


if __name__ == "__main__":
    main()
