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


def jobs(task: str, subject: str, passes: int, data: str, test: str, measure: str) -> list[Job]:
    score = evaluated(measure)
    train = f"train {{{data}}} --search_task {task} --passes {passes} --holdout_off -f model"
    after = [f"eval -i model {{{test}}} --json"]
    return [
        Job(f"{task}/train", f"Train for {subject}", Side(train, after=after, score=score)),
        Job(
            f"{task}/predict",
            f"Predict {subject}",
            Side(f"predict -i model {{{test}}}", before=[train], after=after, score=score),
        ),
    ]


JOBS = [
    *jobs("algebra", "the equations of word problems", 8, "draw.train.json", "draw.test.json", "accuracy"),
    *jobs("grammar", "corrections of grammar", 5, parsing.TRAIN, parsing.TEST, "f0.5"),
]
