"""Dependency trees of the English Web Treebank: 205,000 training words and 25,000 test words, with gold tags."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from scripts.bench.inputs import Inputs
from scripts.bench.job import VW, Job, Side
from scripts.bench.scores import Outcome, Score, Scorer
from scripts.corpora.trees import conllu, vw_trees

OURS = "--search_task dep_parser --holdout_off -f model"
# VW's parser at the most accurate setting that we found for it.
THEIRS = (
    "--search_task dep_parser --search 36 --num_label 36 --root_label 0 -b 26 --search_history_length 3"
    " --search_no_caching --search_rollout none --holdout_off -f model"
)
TRAIN, TEST, TEST_X40 = "ewt.train.conllu", "ewt.test.conllu", "ewt.test.x40.conllu"
VW_TRAIN, VW_TEST = "trees.train.vw", "trees.test.vw"

RECIPES: dict[str, Callable[[Inputs], Iterable[str]]] = {
    TRAIN: lambda inputs: conllu(inputs.corpora, "train"),
    TEST: lambda inputs: conllu(inputs.corpora, "test"),
    TEST_X40: lambda inputs: inputs.repeated(TEST, 40),
    VW_TRAIN: lambda inputs: vw_trees(inputs.corpora, "train"),
    VW_TEST: lambda inputs: vw_trees(inputs.corpora, "test"),
}


def _arcs(text: str) -> list[str]:
    """Each word's `head:relation`, from CoNLL-U, VW text or VW's predictions. Subtypes do not count."""
    if "\t" in text:
        rows = (line.split("\t") for line in text.split("\n"))
        return [f"{row[6]}:{row[7].partition(':')[0]}" for row in rows if row[0].isdigit()]
    return [line.split()[0].replace(",", ":") for line in text.split("\n") if line[:1].isdigit()]


def las(gold: str) -> Scorer:
    def score(outcome: Outcome) -> Score:
        paths = outcome.inputs.path(gold), outcome.folder / "predictions"
        expected, predicted = (_arcs(path.read_text(encoding="utf-8")) for path in paths)
        right = sum(one == other for one, other in zip(expected, predicted, strict=True))
        return Score("LAS", 100 * right / len(expected))

    return score


def train(data: str, options: str, test: str) -> Side:
    return Side(f"-d {{{data}}} {options}", after=[f"-t -i model -d {{{test}}} -p predictions"], score=las(test))


def parse(data: str, options: str, test: str) -> Side:
    return Side(f"-t -i model -d {{{test}}} -p predictions", before=[f"-d {{{data}}} {options}"], score=las(test))


VW_TRAINS = replace(train(VW_TRAIN, THEIRS, VW_TEST), module=VW)
VW_PARSES = replace(parse(VW_TRAIN, THEIRS, VW_TEST), module=VW)

JOBS = [
    Job("parsing/train", "Train a dependency parser, one pass", train(TRAIN, OURS, TEST), VW_TRAINS),
    Job(
        "parsing/train-vw-text",
        "Train a dependency parser on VW text",
        train(VW_TRAIN, f"{OURS} --num_label 36", VW_TEST),
        VW_TRAINS,
        large=True,
    ),
    Job(
        "parsing/parse",
        "Parse 25,000 words, after ten passes (VW has had one)",
        parse(TRAIN, f"{OURS} --passes 10", TEST),
        VW_PARSES,
    ),
    Job(
        "parsing/parse-beam",
        "Parse 25,000 words with a beam",
        parse(TRAIN, f"{OURS} --passes 10 --search_beam 8", TEST),
        large=True,
    ),
    Job(
        "parsing/budget",
        "Parse a million words with `--feature_price`, against without",
        parse(TRAIN, f"{OURS} --passes 10 --feature_price 0.01", TEST_X40),
        parse(TRAIN, f"{OURS} --passes 10", TEST_X40),
    ),
]
