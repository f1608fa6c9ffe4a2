"""The other shapes of job that VW's users run, each with the very same command line on both sides."""

from dataclasses import replace

from scripts.bench.job import Side, beside_vw

TARGET = "3×, same loss"
LOGISTIC = "--loss_function logistic"
CROSSED = f"-d {{clicks.vw}} {LOGISTIC} -q ui -q uc -q ic -b 24"

_SIDES = {
    "short-lines": Side(f"-d {{short.vw}} {LOGISTIC}"),
    "real-values": Side("-d {measurements.vw}"),
    "quadratic": Side(CROSSED),
    "wildcard": Side(f"-d {{clicks.vw}} {LOGISTIC} -q :: -b 22"),
    "cubic": Side(f"-d {{clicks.vw}} {LOGISTIC} --cubic uic -b 20"),
    "ngrams": Side("-d {topics2.vw} --oaa 2 --ngram 3 --skips 1 -b 22"),
    "2-classes": Side("-d {topics2.x5.vw} --oaa 2"),
    "100-classes": Side("-d {topics100.vw} --oaa 100 -b 22"),
    "1000-classes": Side("-d {topics1000.vw} --oaa 1000 -b 24"),
    "csoaa": Side("-d {costs20.vw} --csoaa 20 -b 22"),
    "csoaa-ldf": Side("-d {candidates.vw} --csoaa_ldf m -q ui -b 22"),
    "wap-ldf": Side("-d {candidates.vw} --wap_ldf m -b 22"),
    "gzip": Side(f"-d {{news.binary.vw.gz}} {LOGISTIC} -b 22"),
    "passes": Side("-d {topics2.vw} --oaa 2 --passes 6 --holdout_off -k --cache_file cache"),
    "predictions": Side("-d {short.vw} -t -i model -p predictions", before=["-d {short.vw} -f model"]),
    "save-model": Side(f"{CROSSED} -f model"),
    "load-model": Side("-d {two-lines.vw} -t -i model", before=[f"{CROSSED} -f model"]),
}


def _tripled(side: Side) -> Side:
    return replace(side, arguments=side.arguments.replace(".vw", ".x3.vw"))


JOBS = [
    *(beside_vw(f"flat/{name}", side, target=TARGET) for name, side in _SIDES.items()),
    *(
        beside_vw(f"flat/{name}-x3", _tripled(side), target=TARGET, large=True)
        for name, side in _SIDES.items()
        if name != "load-model"
    ),
]
