"""The comparison of Daumé, Langford and Marcu (2009): `python -m scripts.compare_learners [CORPUS ...]`.

Every learner gets the same features, sees at most one earlier label, and makes five passes over a small training
set, so that the whole table takes a few minutes.
"""

import gzip
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from seqeval.metrics import f1_score  # type: ignore[import-untyped]

from l2s_cli import Estimator
from l2s_cli.formats.span_tags import tag_of_number
from scripts.corpora.vw_text import handwriting
from scripts.files import corpora_folder

TRAINING = {"passes": 5, "holdout_off": True}
LISTED = 10
LONGEST_RUN = 4
Labels = list[int]


@dataclass(frozen=True)
class Corpus:
    """Each sentence is VW text."""

    train: list[str]
    test: list[str]
    task: str
    has_pixels: bool = False

    def fit(self, sentences: list[str], **options: Any) -> Estimator:
        classes = max(max(labels_of(sentence)) for sentence in self.train + self.test)
        classes |= self.task == "sequencespan"  # The last type of span has two numbers.
        return Estimator(**{"search": classes, "search_task": self.task} | TRAINING | options).fit(sentences)

    def score(self, predicted: list[Labels]) -> float:
        """F1 of spans, or else accuracy."""
        gold = list(map(labels_of, self.test))
        if self.task == "sequencespan":
            tags = ([[tag_of_number(str(label)) for label in one] for one in side] for side in (gold, predicted))
            return 100 * float(f1_score(*tags))
        return 100 - 100 * sum(map(mistakes, gold, predicted)) / sum(map(len, gold))


def labels_of(sentence: str) -> Labels:
    return [int(line.partition(" ")[0]) for line in sentence.splitlines()]


def mistakes(gold: Labels, predicted: Labels) -> int:
    return sum(one != other for one, other in zip(gold, predicted, strict=True))


def split(text: str) -> list[str]:
    return [f"{sentence}\n" for sentence in text.strip().split("\n\n")]


def letters() -> Corpus:
    train, test = (split("".join(handwriting(corpora_folder(), folds))) for folds in ([0], range(1, 10)))
    return Corpus(train, test, "sequence", has_pixels=True)


def columns(train: str, size: int, test: str, task: str, *options: str) -> Corpus:
    """The first sentences of one file and all of another, converted together so that their labels' numbers agree."""
    known, unknown = (split(gzip.decompress((corpora_folder() / name).read_bytes()).decode()) for name in (train, test))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "both.conll")
        path.write_text("\n".join(known[:size] + unknown), encoding="utf-8")
        command = [sys.executable, "-m", "l2s_cli", "convert", str(path), "--quiet", "--search_task", task, *options]
        sentences = split(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout)
    return Corpus(sentences[:size], sentences[size:], task)


CORPORA: dict[str, Callable[[], Corpus]] = {
    "handwriting": letters,
    "names": lambda: columns("conll2002/esp.train.gz", 1000, "conll2002/esp.testb.gz", "sequencespan"),
    "chunks": lambda: columns("conll2000/train.txt.gz", 1000, "conll2000/test.txt.gz", "sequencespan"),
    "joint": lambda: columns("conll2000/train.txt.gz", 500, "conll2000/test.txt.gz", "sequence", "--label_column=2,3"),
}

Method = Callable[[Corpus], list[Labels] | None]
MEMM = {"search_reduction": "softmax", "search_rollin": "ref", "search_rollout": "none"}
SEARN = {"search_algorithm": "searn", "search_rollout": "none"}


def trained(**options: Any) -> Method:
    return lambda corpus: corpus.fit(corpus.train, **options).predict(corpus.test)


def quadratic(corpus: Corpus) -> list[Labels] | None:
    """For pixels only: the templates of words already join their features in pairs and triples."""
    return trained(**SEARN, quadratic="pp")(corpus) if corpus.has_pixels else None


def runs_of(labels: Labels) -> Counter[tuple[int, ...]]:
    padded = (0, *labels, 0)
    return Counter(padded[at : at + size] for size in range(1, LONGEST_RUN + 1) for at in range(len(padded) - size + 1))


def best_lists(corpus: Corpus, train: list[str], sentences: list[str]) -> list[list[tuple[Labels, float]]]:
    model = corpus.fit(train, **MEMM).set_params(search_kbest=LISTED)
    return [list(answers) for answers in model.predict_best(sentences)]


def candidates(answers: list[tuple[Labels, float]]) -> Iterator[str]:
    """Each answer's features less the first's: its score, and how often it has each run of labels."""
    first, best = runs_of(answers[0][0]), answers[0][1]
    for labels, score in answers:
        runs = runs_of(labels)
        changes = {run: runs[run] - first[run] for run, _ in runs.items() ^ first.items()}
        counts = (f"r{'_'.join(map(str, run))}:{change}" for run, change in sorted(changes.items()))
        yield f"|s score:{score - best:.4f} |r {' '.join(counts)}"


def reranked(corpus: Corpus) -> list[Labels]:
    """The reranker learns from lists that a MEMM made for the half of the data that it was not trained on."""
    halves = corpus.train[::2], corpus.train[1::2]
    lists = [*best_lists(corpus, halves[1], halves[0]), *best_lists(corpus, halves[0], halves[1])]
    gold = map(labels_of, halves[0] + halves[1])
    costs = [[mistakes(truth, labels) for labels, _ in answers] for truth, answers in zip(gold, lists)]
    reranker = Estimator(wap_ldf="m", loss_function="logistic", bit_precision=22, **TRAINING)
    reranker.fit([list(candidates(answers)) for answers in lists], costs)
    lists = best_lists(corpus, corpus.train, corpus.test)
    places = reranker.predict([list(candidates(answers)) for answers in lists])
    return [answers[place - 1][0] for answers, place in zip(lists, places)]


METHODS: dict[str, Method] = {
    "Independent classifiers": trained(search_task="sequence", search_history_length=0),
    "MEMM": trained(**MEMM),
    f"MEMM, its {LISTED} best reranked": reranked,
    "Structured perceptron": trained(structured="perceptron"),
    "CRF": trained(structured="crf"),
    "Structural SVM": trained(structured="svm"),
    "SEARN, perceptron": trained(**SEARN, search_reduction="perceptron"),
    "SEARN, logistic": trained(**SEARN, search_reduction="softmax"),
    "SEARN, hinge": trained(**SEARN, search_reduction="hinge"),
    "SEARN, hinge on pairs of pixels": quadratic,
    "Search in a beam of 8": trained(search_beam=8),
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(CORPORA)))
def main(names: tuple[str, ...]) -> None:
    """Print each learner's accuracy, or F1 of spans, as a Markdown table; by default on all four corpora."""
    corpora = {name.capitalize(): CORPORA[name]() for name in names or CORPORA}
    click.echo(f"| Learner | {' | '.join(corpora)} |\n|---|{'---|' * len(corpora)}")
    for title, method in METHODS.items():
        cells = (f"{one.score(answers):.2f}" if (answers := method(one)) else "" for one in corpora.values())
        click.echo(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
