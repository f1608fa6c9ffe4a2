"""Flat learners on newsgroup messages: 107 MB of text, and ten times that."""

from scripts.bench.job import Side, beside_vw

LOGISTIC = "--loss_function logistic -b 22"
OAA = "--oaa 20 -b 24"

JOBS = [
    beside_vw("news/logistic", Side(f"-d {{news.binary.vw}} {LOGISTIC}"), target="3×, same loss"),
    beside_vw("news/oaa", Side(f"-d {{news.oaa.vw}} {OAA}"), target="3×, same loss"),
    beside_vw(
        "news/logistic-1gb",
        Side(f"-d {{news.binary.x10.vw}} {LOGISTIC}"),
        target="5×, no more memory",
        large=True,
    ),
    beside_vw(
        "news/passes-1gb",
        Side(f"-d {{news.binary.x10.vw}} {LOGISTIC} --passes 3 --holdout_off -k --cache_file cache"),
        target="3×, stores at most 1 GB",
        large=True,
    ),
    beside_vw("news/oaa-1gb", Side(f"-d {{news.oaa.x10.vw}} {OAA}"), target="no more memory", large=True),
]
