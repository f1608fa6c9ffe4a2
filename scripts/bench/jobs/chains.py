"""The CRF beside CRFsuite on CoNLL-2000. Both read the features that `l2s convert` writes.

CRFsuite trains by its passive-aggressive algorithm: of `ap`, `pa` and `l2sgd`, that has the best F1 after ten passes.
"""

from collections.abc import Callable, Iterable

from scripts.bench.inputs import Inputs
from scripts.bench.job import Job, Side
from scripts.bench.jobs.columns import CRFSUITE, converted_chunks, unpacked
from scripts.bench.scores import Outcome, Score

TRAINING_SENTENCES = 8936


def part(inputs: Inputs, sentences: slice) -> Iterable[str]:
    """Both splits are converted together, so that their labels' numbers agree."""
    return (f"{one}\n\n" for one in inputs.path("chains.both.vw").read_text().strip().split("\n\n")[sentences])


RECIPES: dict[str, Callable[[Inputs], Iterable[str]]] = {
    "chains.both.conll": lambda inputs: (
        line for split in ("train", "test") for line in unpacked(inputs, f"conll2000/{split}.txt")
    ),
    "chains.both.vw": lambda inputs: converted_chunks(inputs, "chains.both.conll"),
    "chains.train.vw": lambda inputs: part(inputs, slice(TRAINING_SENTENCES)),
    "chains.test.vw": lambda inputs: part(inputs, slice(TRAINING_SENTENCES, None)),
}


def span_f1(outcome: Outcome) -> Score:
    from seqeval.metrics import f1_score  # type: ignore[import-untyped]

    from l2s_cli.formats.span_tags import tag_of_number

    sentences = outcome.inputs.path("chains.test.vw").read_text().strip().split("\n\n")
    gold = [[tag_of_number(line.partition(" ")[0]) for line in sentence.splitlines()] for sentence in sentences]
    answers = (outcome.folder / "stdout").read_text().splitlines()
    return Score("F1", 100 * f1_score(gold, [list(map(tag_of_number, answer.split())) for answer in answers]))


JOBS = [
    Job(
        "chains/train-crf",
        "Train a CRF for CoNLL-2000's chunks",
        Side(
            "{chains.train.vw} --search 23 --search_task sequencespan --structured crf --passes 2 --holdout_off"
            " --predict_only_model -f model",
            after=["predict -i model {chains.test.vw}"],
            score=span_f1,
        ),
        Side("train {chains.train.vw} model pa 10", CRFSUITE, after=["tag {chains.test.vw} model"], score=span_f1),
    )
]
