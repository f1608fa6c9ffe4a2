"""Whole documents: coreference on LitBank (80 training documents) and summaries of GUM (177)."""

import gzip
from collections.abc import Callable, Iterable

from scripts.bench.inputs import Inputs
from scripts.bench.job import Job, Side
from scripts.bench.scores import evaluated


def _unpacked(path: str) -> Callable[[Inputs], Iterable[str]]:
    return lambda inputs: [gzip.decompress((inputs.corpora / f"{path}.gz").read_bytes()).decode()]


RECIPES = {
    name: _unpacked(f"{corpus}/{name}")
    for corpus, extension in (("litbank", "conll"), ("gum", "conllu"))
    for name in (f"{corpus}-train.{extension}", f"{corpus}-test.{extension}")
}


def _jobs(name: str, data: str, options: str, measure: str, target: str) -> list[Job]:
    score = evaluated(measure)
    training, test = "{" + data.format("train") + "}", "{" + data.format("test") + "}"
    train, evaluate = f"train {training} {options} -f model", f"eval -i model {test} --json"
    return [
        Job(f"{name}/train", Side(train, after=[evaluate], score=score), target=target),
        Job(f"{name}/predict", Side(f"predict -i model {training}", before=[train], after=[evaluate], score=score)),
    ]


JOBS = [
    *_jobs("coref", "litbank-{}.conll", "--search_task coref", "conll_f1", "under 30 s, 75 F1"),
    *_jobs("summaries", "gum-{}.conllu", "--search_task summarize --summary_words 50", "rouge_2", "10.5 ROUGE-2"),
]
