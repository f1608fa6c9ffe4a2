"""Imports are most of a short job's time, so each module that a flat job loads is named here."""

import subprocess
import sys

from tests.conftest import ROOT

# By package. Before adding to this, try importing the module in the function that needs it.
OURS = {
    "": "errors options system threads",
    "chains": "options",
    "cli": "arguments dispatch job options progress relevance terminal",
    "cli.commands": "predict train",
    "features": "batch block digits hash_map hashing interactions names namespaces ngrams shuffle vectors",
    "formats": """cursor format labels numbers plain_words printing registry source template_options template_sets
        text trees valued_words vw_labels vw_layouts vw_rewrite vw_text vw_words""",
    "native": "callback declaration entries lanes marks primitives room shipped structs target",
    "reductions": "answers flat flat_answers learner line_predictor probabilities regression",
    "runtime": """atomic batching callbacks catalogue choose_learner dataset defaults familiarity files interrupts jobs
        local model model_file options ordering outputs passes pipeline runner stage tally""",
    "scorers": "choice inputs losses options rule scorer targets",
    "scorers.linear": "gradient groups packing prefetcher table",
    "scorers.rules": "adagrad ftrl vw",
    "search": "options",
}
# Besides what numpy and click import for themselves.
OTHERS = "copy errno gc heapq importlib json locale pathlib pkgutil queue safetensors select signal unicodedata zlib"

# An editable checkout loads its machine code through modules that an installed package does without.
PROGRAM = """
import builtins, sys, click, numpy.typing
def noting(name, scope=None, local=None, members=(), level=0, plain=builtins.__import__):
    is_new, by = name not in sys.modules, (scope or {}).get("__name__", "")
    if is_new and by.startswith("l2s_cli") and not by.startswith(ON_DEMAND) and by != "l2s_cli.system":
        others.add(name.partition(".")[0])
    return plain(name, scope, local, members, level)
LOADERS = ("on_demand", "cache", "fingerprint", "compiler", "helpers", "packing")
ON_DEMAND = tuple(f"l2s_cli.native.{name}" for name in LOADERS)
others, builtins.__import__ = set(), noting
from l2s_cli.cli.dispatch import run
assert run(sys.argv[1:]) == 0
print(*(name for name in sys.modules if name.startswith("l2s_cli.") and not name.startswith(ON_DEMAND)))
print(*(name for name in others if name not in ("l2s_cli", "llvmlite")))
"""


def imported(arguments):
    done = subprocess.run([sys.executable, "-c", PROGRAM, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [set(line.split()) for line in done.stdout.splitlines()]


def test_a_flat_job_imports_only_these(tmp_path):
    (data := tmp_path / "data").write_text("1 | a b\n-1 | b c\n")
    allowed = {f"{package}.{name}".lstrip(".") for package, names in OURS.items() for name in names.split()}
    model = tmp_path / "model"
    for arguments in (["train", data, "-f", model], ["predict", data, "-i", model, "-p", tmp_path / "predictions"]):
        ours, others = imported(arguments)
        assert "l2s_cli.runtime.jobs" in ours
        assert {name.removeprefix("l2s_cli.") for name in ours} - allowed - OURS.keys() == set()
        assert others - set(OTHERS.split()) == set()
