"""Tagging from raw CoNLL and CoNLL-U files, beside peers that are handed their features ready-made."""

import gzip
import itertools
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator

from scripts.bench.inputs import Inputs
from scripts.bench.job import L2S, VW, Job, Side
from scripts.bench.scores import Outcome, Score, Scorer, accuracy
from scripts.corpora.vw_text import token_features

CRFSUITE = "scripts.bench.crfsuite"
FORM, UPOS, XPOS = 1, 3, 4


def unpacked(inputs: Inputs, name: str) -> Iterator[str]:
    with gzip.open(inputs.corpora / f"{name}.gz", "rt", encoding="utf-8") as file:
        yield from file


def tagged(inputs: Inputs, split: str, column: int) -> Iterator[list[tuple[str, str]]]:
    for block in "".join(unpacked(inputs, f"ud_ewt/en_ewt-ud-{split}.conllu")).strip().split("\n\n"):
        rows = (line.split("\t") for line in block.split("\n"))
        yield [(row[FORM], row[column]) for row in rows if row[0].isdigit()]


def as_columns(sentences: Iterable[Iterable[tuple[str, str]]]) -> Iterator[str]:
    return ("".join(f"{word}\t{tag}\n" for word, tag in sentence) + "\n" for sentence in sentences)


def as_features(sentences: Iterable[list[tuple[str, str]]]) -> Iterator[str]:
    for sentence in sentences:
        words, tags = zip(*sentence)
        yield "".join(f"{tag} |w {features}\n" for tag, features in zip(tags, token_features(words))) + "\n"


def one_sentence(inputs: Inputs, tokens: int) -> Iterator[str]:
    return as_columns([itertools.islice(itertools.chain.from_iterable(tagged(inputs, "train", UPOS)), tokens)])


def converted_chunks(inputs: Inputs, name: str = "chunks.train.conll") -> list[str]:
    arguments = ["convert", str(inputs.path(name)), "--search_task", "sequencespan"]
    return [subprocess.run([sys.executable, "-m", L2S, *arguments], capture_output=True, text=True, check=True).stdout]


RECIPES: dict[str, Callable[[Inputs], Iterable[str]]] = {
    "chunks.train.conll": lambda inputs: unpacked(inputs, "conll2000/train.txt"),
    "chunks.train.vw": converted_chunks,
    "pos.train.conll": lambda inputs: as_columns(tagged(inputs, "train", XPOS)),
    "pos.test.conll": lambda inputs: as_columns(tagged(inputs, "test", XPOS)),
    "upos.train.conll": lambda inputs: as_columns(tagged(inputs, "train", UPOS)),
    "upos.train.vw": lambda inputs: as_features(tagged(inputs, "train", UPOS)),
    "upos.million.conll": lambda inputs: inputs.repeated("upos.train.conll", 5),
    "upos.million.vw": lambda inputs: inputs.repeated("upos.train.vw", 5),
    "upos.50000.conll": lambda inputs: one_sentence(inputs, 50_000),
    "upos.100000.conll": lambda inputs: one_sentence(inputs, 100_000),
}


def last_columns_agree(outcome: Outcome) -> Score:
    rows = [line.split() for line in (outcome.folder / "stdout").read_bytes().splitlines() if line]
    return Score("accuracy", 100 * sum(row[-1] == row[-2] for row in rows) / len(rows))


def on_vw(data: str, options: str, after: Iterable[str] = (), score: Scorer | None = None) -> Side:
    """At VW's quickest setting."""
    arguments = f"-d {{{data}}} {options} {PASSES} {BY_SEARCH} -b 24 -k --cache_file cache"
    return Side(arguments, VW, after=list(after), score=score)


PASSES = "--passes 10 --holdout_off -f model"
BY_SEARCH = "--search_rollout none"  # With no option of search, columns get a CRF.
TAGGER = "--search_task sequence"

JOBS = [
    Job(
        "columns/train-tagger",
        "Train a tagger by search on columns, ten passes",
        Side(
            f"{{pos.train.conll}} {TAGGER} {BY_SEARCH} {PASSES}",
            after=["predict -i model {pos.test.conll}"],
            score=last_columns_agree,
        ),
        on_vw(
            "pos.train.vw",
            f"--search 50 {TAGGER}",
            after=["-t -i model -d {pos.test.vw} -p predictions"],
            score=accuracy("pos.test.vw"),
        ),
    ),
    Job(
        "columns/train-chunker",
        "Train a chunker by search on columns, ten passes",
        Side(f"{{chunks.train.conll}} --search_task sequencespan {BY_SEARCH} {PASSES}", score=None),
        on_vw("chunks.train.vw", "--search 23 --search_task sequencespan"),
    ),
    Job(
        "columns/tag-a-million",
        "Tag a million tokens from a CoNLL file",
        Side(
            "predict -i model {upos.million.conll}",
            before=[f"{{upos.train.conll}} {TAGGER} {PASSES}"],
            score=last_columns_agree,
        ),
        Side(
            "tag {upos.million.vw} model",
            CRFSUITE,
            before=["train {upos.train.vw} model"],
            score=accuracy("upos.million.vw", "stdout"),
        ),
    ),
    Job(
        "columns/joint-labels",
        "Train on CoNLL-2000's tags and chunks jointly, one pass",
        Side("{chunks.train.conll} --search_task sequencespan --label_column 2,3 --passes 1 -f model", score=None),
    ),
    *(
        Job(
            f"columns/one-sentence-{size}{name}",
            f"Train on one sentence of {size:,} tokens, {way}",
            Side(f"{{upos.{size}.conll}} {TAGGER} {options}"),
        )
        for name, way, options in (
            ("", "three passes", f"{BY_SEARCH} --passes 3"),
            ("-beam", "with a beam", "--search_beam 8 --passes 1"),
        )
        for size in (50_000, 100_000)
    ),
]
