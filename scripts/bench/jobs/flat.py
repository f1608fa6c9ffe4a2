"""The shapes of job that VW's users run, on generated data, each with the very same command line on both sides."""

from dataclasses import replace

from scripts.bench.job import Side, beside_vw

LOGISTIC = "--loss_function logistic"
CROSSED = f"-d {{clicks.vw}} {LOGISTIC} -q ui -q uc -q ic -b 24"
PASSES = "--holdout_off -k --cache_file cache --passes"

_SIDES = {
    "short-lines": ("Logistic regression, four features a line", Side(f"-d {{short.vw}} {LOGISTIC}")),
    "real-values": ("Regression on real values", Side("-d {measurements.vw}")),
    "quadratic": ("Clicks, with three `-q` crosses", Side(CROSSED)),
    "wildcard": ("Clicks, with `-q ::`", Side(f"-d {{clicks.vw}} {LOGISTIC} -q :: -b 22")),
    "cubic": ("Clicks, with `--cubic`", Side(f"-d {{clicks.vw}} {LOGISTIC} --cubic uic -b 20")),
    "save-model": ("Clicks, training and saving a large model", Side(f"{CROSSED} -f model")),
    "load-model": (
        "Clicks, loading a large model",
        Side("-d {two-lines.vw} -t -i model", before=[f"{CROSSED} -f model"]),
    ),
    "ngrams": ("Two topics, with n-grams and skips", Side("-d {topics2.vw} --oaa 2 --ngram 3 --skips 1 -b 22")),
    "passes": ("Two topics, six passes", Side(f"-d {{topics2.vw}} --oaa 2 {PASSES} 6")),
    "2-classes": ("Two topics, with `--oaa`", Side("-d {topics2.x5.vw} --oaa 2")),
    "100-classes": ("A hundred topics", Side("-d {topics100.vw} --oaa 100 -b 22")),
    "1000-classes": ("A thousand topics", Side("-d {topics1000.vw} --oaa 1000 -b 24")),
    "csoaa": ("Twenty topics with costs", Side("-d {costs20.vw} --csoaa 20 -b 22")),
    "csoaa-ldf": ("Eight candidates, with `--csoaa_ldf`", Side("-d {candidates.vw} --csoaa_ldf m -q ui -b 22")),
    "wap-ldf": ("Eight candidates, with `--wap_ldf`", Side("-d {candidates.vw} --wap_ldf m -b 22")),
    "predictions": (
        "Writing predictions for short lines",
        Side("-d {short.vw} -t -i model -p predictions", before=["-d {short.vw} -f model"]),
    ),
}
_CENSUS = {
    "logistic": ("logistic regression", f"-d {{census.vw}} {LOGISTIC}"),
    "quadratic": ("with `-q`", f"-d {{census.vw}} {LOGISTIC} -q pw -q pn"),
    "passes": ("three passes", f"-d {{census.vw}} {LOGISTIC} {PASSES} 3"),
    "csoaa": ("with `--csoaa`", "-d {census-costs.vw} --csoaa 5"),
    "csoaa-ldf": ("with `--csoaa_ldf` and crosses", "-d {census-candidates.vw} --csoaa_ldf m -q pa -q wa -q na"),
    "wap-ldf": ("with `--wap_ldf` and a cross", "-d {census-candidates.vw} --wap_ldf m -q pa"),
}


def _tripled(side: Side) -> Side:
    return replace(side, arguments=side.arguments.replace(".vw", ".x3.vw"))


JOBS = [
    *(beside_vw(f"flat/{name}", title, side) for name, (title, side) in _SIDES.items()),
    *(
        beside_vw(f"flat/{name}-x3", f"{title}; three times the examples", _tripled(side), large=True)
        for name, (title, side) in _SIDES.items()
        if name != "load-model"
    ),
    *(beside_vw(f"census/{name}", f"Census-like rows, {title}", Side(line)) for name, (title, line) in _CENSUS.items()),
]
