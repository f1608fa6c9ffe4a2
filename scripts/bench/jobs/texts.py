"""From a million words of raw text to spans with offsets, beside CRFsuite. The text is CoNLL-2002's Spanish."""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator

from scripts.bench.inputs import Inputs
from scripts.bench.job import Job, Side
from scripts.bench.jobs.columns import as_columns, unpacked
from scripts.bench.scores import Outcome, Score


def sentences(inputs: Inputs, split: str) -> Iterator[list[tuple[str, str]]]:
    for filled, rows in itertools.groupby(map(str.split, unpacked(inputs, f"conll2002/esp.{split}")), bool):
        if filled:
            yield [(row[0], row[-1]) for row in rows]


RECIPES: dict[str, Callable[[Inputs], Iterable[str]]] = {
    "texts.train.conll": lambda inputs: as_columns(sentences(inputs, "train")),
    "texts.test.txt": lambda inputs: (" ".join(word for word, _ in one) + "\n" for one in sentences(inputs, "testb")),
    "texts.million.txt": lambda inputs: inputs.repeated("texts.test.txt", 20),
}


def offsets_f1(outcome: Outcome) -> Score:
    """Of the first copy of the test split."""
    from seqeval.metrics.sequence_labeling import get_entities  # type: ignore[import-untyped]

    gold, found = set(), set()
    answers = (outcome.folder / "stdout").read_bytes().splitlines()
    for number, (sentence, answer) in enumerate(zip(sentences(outcome.inputs, "testb"), answers)):
        starts = [0, *itertools.accumulate(len(word) + 1 for word, _ in sentence)]
        for label, first, last in get_entities([tag for _, tag in sentence]):
            gold.add((number, starts[first], starts[last + 1] - 1, label))
        found |= {(number, span["start"], span["end"], span["label"]) for span in json.loads(answer)["spans"]}
    return Score("F1", 200 * len(gold & found) / (len(gold) + len(found)))


JOBS = [
    Job(
        "texts/spans",
        "From a million words of raw text to names with offsets",
        Side(
            "predict -i m --format text {texts.million.txt}",
            before=["train {texts.train.conll} -f m"],
            score=offsets_f1,
        ),
        Side(
            "tag {texts.million.txt} m",
            "scripts.bench.crfsuite_text",
            before=["train {texts.train.conll} m"],
            score=offsets_f1,
        ),
    )
]
