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
    beside_vw("tagging/train", train("pos.train.vw", TAGGER), target="20×, as accurate"),
    beside_vw("tagging/train-no-rollout", train("pos.train.vw", NO_ROLLOUT), target="3.5×, as accurate"),
    beside_vw("tagging/train-x10", train("pos.train.x10.vw", NO_ROLLOUT), target="no more memory", large=True),
    beside_vw("tagging/predict", tag("pos.train.vw"), target="2×"),
    Job(
        "tagging/predict-pipe",
        replace(PIPED, arguments="predict -i model", score=accuracy("pos.train.vw", "stdout")),
        replace(PIPED, arguments="-t -i model -p predictions -d /dev/stdin", module=VW),
        target="2×",
    ),
    beside_vw("tagging/predict-x10", tag("pos.train.x10.vw"), target="4×, no more memory"),
    Job("tagging/first-run", Side(f"-d {{pos.dev.vw}} {TAGGER}", score=None), target="under 30 s", cold=True),
]
