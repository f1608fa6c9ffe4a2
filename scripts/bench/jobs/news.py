"""Flat learners on real data: 107 MB of newsgroup messages, a tenth and ten times that, and handwritten letters."""

import itertools
import random
from collections.abc import Callable, Iterable

from scripts.bench.inputs import Inputs
from scripts.bench.job import Side, beside_vw

LOGISTIC = "--loss_function logistic -b 22"
OAA = "--oaa 20 -b 24"
MESSAGES = 11_314


def _letters(inputs: Inputs) -> list[str]:
    """The corpus is grouped by word, which l2s would mend by shuffling and VW would not."""
    lines = list(filter(str.strip, inputs.repeated("ocr.train.vw", 1)))
    random.Random(0).shuffle(lines)
    return lines


RECIPES: dict[str, Callable[[Inputs], Iterable[str]]] = {
    "news.tenth.vw": lambda inputs: itertools.islice(inputs.repeated("news.binary.vw", 1), MESSAGES),
    "letters.vw": _letters,
}

JOBS = [
    beside_vw("news/logistic", "News, logistic regression on 107 MB", Side(f"-d {{news.binary.vw}} {LOGISTIC}")),
    beside_vw("news/gzip", "News, read through gzip", Side(f"-d {{news.binary.vw.gz}} {LOGISTIC}")),
    beside_vw("news/ftrl", "News, with `--ftrl`", Side(f"-d {{news.binary.vw}} {LOGISTIC} --ftrl")),
    beside_vw("news/oaa", "News, twenty groups", Side(f"-d {{news.oaa.vw}} {OAA}")),
    beside_vw(
        "news/ngrams",
        "News, n-grams and skips on 11 MB, saving the model",
        Side("-d {news.tenth.vw} --ngram 3 --skips 1 -b 24 -f model"),
    ),
    beside_vw(
        "news/logistic-1gb", "News, one pass over 1 GB", Side(f"-d {{news.binary.x10.vw}} {LOGISTIC}"), large=True
    ),
    beside_vw(
        "news/passes-1gb",
        "News, three passes over 1 GB with `--cache_file`",
        Side(f"-d {{news.binary.x10.vw}} {LOGISTIC} --passes 3 --holdout_off -k --cache_file cache"),
        large=True,
    ),
    beside_vw("news/oaa-1gb", "News, twenty groups on 1 GB", Side(f"-d {{news.oaa.x10.vw}} {OAA}"), large=True),
    beside_vw("letters/pairs", "Handwritten letters, by pairs of pixels", Side("-d {letters.vw} --oaa 26 -q :: -b 22")),
]
