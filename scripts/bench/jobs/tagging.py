"""Penn tags on the English Web Treebank: 205,000 training tokens with 18 features each."""

from dataclasses import replace

from scripts.bench.job import VW, Job, Side, beside_vw
from scripts.bench.scores import accuracy

TAGGER = "--search 50 --search_task sequence -b 24 -f model"
NO_ROLLOUT = f"{TAGGER} --search_rollout none"


def train(data: str, options: str) -> Side:
    return Side(
        f"-d {{{data}}} {options}",
        after=["-t -i model -d {pos.test.vw} -p predictions"],
        score=accuracy("pos.test.vw"),
    )


def tag(data: str) -> Side:
    """Tag the training tokens, so the accuracy shows only that the work was done."""
    return Side(
        f"-t -i model -p predictions -d {{{data}}}",
        before=[f"-d {{pos.train.vw}} {NO_ROLLOUT}"],
        score=accuracy(data),
    )


PIPED = replace(tag("pos.train.vw"), pipe="pos.train.vw")

JOBS = [
    beside_vw("tagging/train", "Train a tagger, with VW's command line", train("pos.train.vw", TAGGER)),
    beside_vw(
        "tagging/train-no-rollout", "Train a tagger, with `--search_rollout none`", train("pos.train.vw", NO_ROLLOUT)
    ),
    beside_vw(
        "tagging/train-x10", "Train a tagger on two million tokens", train("pos.train.x10.vw", NO_ROLLOUT), large=True
    ),
    beside_vw("tagging/predict", "Tag 205,000 tokens of VW text", tag("pos.train.vw")),
    Job(
        "tagging/predict-pipe",
        "Tag 205,000 tokens from a pipe",
        replace(PIPED, arguments="predict -i model", score=accuracy("pos.train.vw", "stdout")),
        replace(PIPED, arguments="-t -i model -p predictions -d /dev/stdin", module=VW),
    ),
    beside_vw("tagging/predict-x10", "Tag two million tokens of VW text", tag("pos.train.x10.vw")),
    Job(
        "tagging/first-run",
        "Train a small tagger, as the first run on a machine",
        Side(f"-d {{pos.dev.vw}} {TAGGER}", score=None),
        cold=True,
    ),
]
