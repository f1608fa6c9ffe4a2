"""The splits of ALG514 and DRAW-1K, with one problem a line."""

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Problem = dict[str, Any]
FOLDS = range(5)


def _listed(corpus: Path, lists: Iterable[Path]) -> list[Problem]:
    """The problems that the lists name. DRAW-1K holds one of them twice."""
    problems = {problem["iIndex"]: problem for problem in json.loads(gzip.decompress(corpus.read_bytes()))}
    wanted = {int(index) for path in lists for index in gzip.decompress(path.read_bytes()).split()}
    return [problem for index, problem in problems.items() if index in wanted]


def alg514(corpora: Path, folds: Iterable[int]) -> list[Problem]:
    folder = corpora / "alg514"
    return _listed(folder / "kushman.json.gz", (folder / f"kushman-fold-{fold}.txt.gz" for fold in folds))


def draw(corpora: Path, split: str) -> list[Problem]:
    return _listed(corpora / "draw1k/draw.json.gz", [corpora / f"draw1k/draw-{split}.txt.gz"])


def as_lines(problems: Iterable[Problem]) -> Iterator[str]:
    """Without the corpora's own templates and alignments, which the task does not read."""
    for problem in problems:
        kept = {name: problem[name] for name in ("iIndex", "sQuestion", "lEquations", "lSolutions") if name in problem}
        yield json.dumps(kept) + "\n"
