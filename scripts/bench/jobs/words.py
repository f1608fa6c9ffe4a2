"""Word problems on DRAW-1K, and grammar correction on the English Web Treebank. Neither has a peer."""

from collections.abc import Callable, Iterable

from scripts.bench.inputs import Inputs
from scripts.bench.job import Job, Side
from scripts.bench.jobs import parsing
from scripts.bench.scores import evaluated
from scripts.corpora.word_problems import as_lines, draw

RECIPES: dict[str, Callable[[Inputs], Iterable[str]]] = {
    "draw.train.json": lambda inputs: as_lines(draw(inputs.corpora, "train")),
    "draw.test.json": lambda inputs: as_lines(draw(inputs.corpora, "test")),
}


def jobs(task: str, passes: int, data: str, test: str, measure: str, target: str = "") -> list[Job]:
    score = evaluated(measure)
    train = f"train {{{data}}} --search_task {task} --passes {passes} --holdout_off -f model"
    after = [f"eval -i model {{{test}}} --json"]
    return [
        Job(f"{task}/train", Side(train, after=after, score=score), target=target),
        Job(f"{task}/predict", Side(f"predict -i model {{{test}}}", before=[train], after=after, score=score)),
    ]


JOBS = [
    *jobs("algebra", 8, "draw.train.json", "draw.test.json", "accuracy", target="50% solved"),
    *jobs("grammar", 5, parsing.TRAIN, parsing.TEST, "f0.5"),
]
