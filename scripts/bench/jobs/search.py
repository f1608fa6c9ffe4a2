"""Users' own tasks, roll-outs and the algorithms of search, on the English Web Treebank's Penn tags."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from scripts.bench.inputs import Inputs
from scripts.bench.job import VW, Job, Side
from scripts.bench.scores import accuracy

COMMON = "--search 50 -b 24"
VW_HOOK = "scripts.bench.vw_search_task"
LEARNED = "--search_rollin learn --search_rollout learn"
NO_ROLLOUT = "--search_rollout none"


def _sentences(inputs: Inputs, stop: int | None, step: int) -> Iterator[str]:
    sentences = inputs.path("pos.train.vw").read_text(encoding="utf-8").strip().split("\n\n")
    return (f"{sentence}\n\n" for sentence in itertools.islice(sentences, 0, stop, step))


RECIPES = {
    "pos.1000.vw": lambda inputs: _sentences(inputs, 1000, 1),
    "pos.half.vw": lambda inputs: _sentences(inputs, None, 2),
}


def built_in(options: str, data: str = "pos.train.vw") -> Side:
    return Side(f"-d {{{data}}} {COMMON} --search_task sequence {options}")


def own(task: str, options: str = "", data: str = "pos.train.vw") -> Side:
    return Side(f"-d {{{data}}} {COMMON} --search_task scripts.bench.search_tasks:{task} {options}")


def reloaded(side: Side, task: str = "") -> Side:
    """Score the saved model on the test split."""
    named = f"--search_task scripts.bench.search_tasks:{task}" if task else ""
    after = [f"-t -i model -d {{pos.test.vw}} -p predictions {named}"]
    return replace(side, arguments=f"{side.arguments} -f model", after=after, score=accuracy("pos.test.vw"))


def poorly_guided(options: str) -> Side:
    return reloaded(own("poorly_guided", f"{options} --passes 3 --holdout_off", "pos.1000.vw"), "poorly_guided")


JOBS = [
    Job(
        "search/plugin",
        "Train a user's tagger, against the built-in one",
        own("tagger", NO_ROLLOUT),
        built_in(NO_ROLLOUT),
    ),
    Job(
        "search/learned-rollouts",
        "Train a user's tagger with learned roll-outs",
        own("loss_at_end", LEARNED),
        replace(built_in(LEARNED), module=VW),
    ),
    Job(
        "search/compiled-against-python",
        "Train a user's tagger with roll-outs, against VW's Python task",
        own("loss_at_end", data="pos.half.vw"),
        Side(f"{{pos.half.vw}} {COMMON}", VW_HOOK),
        large=True,  # VW takes a quarter of an hour.
    ),
    Job(
        "search/interpreted-against-python",
        "Train an interpreted tagger, against VW's Python task",
        own("interpreted", NO_ROLLOUT),
        Side(f"{{pos.train.vw}} {COMMON} {NO_ROLLOUT}", VW_HOOK),
    ),
    *(
        Job(
            f"search/{algorithm}-{reduction}",
            f"Train a tagger by `{algorithm}` and `{reduction}`",
            reloaded(
                built_in(
                    f"--search_algorithm {algorithm} --search_reduction {reduction} --passes 3 --holdout_off",
                    "pos.1000.vw",
                )
            ),
        )
        for algorithm in ("searn", "dagger", "aggrevate", "lols")
        for reduction in ("csoaa", "wap")
    ),
    Job(
        "search/poor-reference-imitation",
        "Train from a poor reference by imitation",
        poorly_guided("--search_algorithm dagger"),
    ),
    Job(
        "search/poor-reference-aggrevate",
        "Train from a poor reference by `aggrevate`",
        poorly_guided("--search_algorithm aggrevate"),
    ),
    Job(
        "search/poor-reference-lols", "Train from a poor reference by `lols`", poorly_guided("--search_algorithm lols")
    ),
    Job("search/poor-reference-default", "Train from a poor reference by default", poorly_guided("")),
]
