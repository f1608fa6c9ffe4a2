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


def _jobs(name: str, subject: str, data: str, options: str, measure: str) -> list[Job]:
    score = evaluated(measure)
    training, test = "{" + data.format("train") + "}", "{" + data.format("test") + "}"
    train, evaluate = f"train {training} {options} -f model", f"eval -i model {test} --json"
    return [
        Job(f"{name}/train", f"Train for {subject}", Side(train, after=[evaluate], score=score)),
        Job(
            f"{name}/predict",
            f"Predict {subject}",
            Side(f"predict -i model {training}", before=[train], after=[evaluate], score=score),
        ),
    ]


JOBS = [
    *_jobs("coref", "coreference", "litbank-{}.conll", "--search_task coref", "conll_f1"),
    *_jobs("summaries", "summaries", "gum-{}.conllu", "--search_task summarize --summary_words 50", "rouge_2"),
]
