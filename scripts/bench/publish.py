"""Put a benchmark's results into the docs: `python -m scripts.bench.publish RESULTS.json …`.

The table and the chart then hold those results and no others.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from scripts.bench import table
from scripts.bench.harness import Measurement, Result, Run
from scripts.bench.scores import Score
from scripts.files import CHECKOUT

DOCS = CHECKOUT / "docs"
_TICKS = (0.5, 1, 2, 3, 5, 10, 20, 50, 100, 200)


def _measurement(saved: dict[str, Any]) -> Measurement:
    runs, score = [Run(**run) for run in saved["runs"]], saved["score"] and Score(**saved["score"])
    return Measurement(saved["module"], runs, score, saved["model_bytes"])


def _read(paths: list[str]) -> list[Result]:
    """A later file's result replaces an earlier one's for the same job."""
    saved = {one["job"]: one for path in paths for one in json.loads(Path(path).read_text())}
    return [
        Result(job, one["title"], _measurement(one["ours"]), one["peer"] and _measurement(one["peer"]))
        for job, one in saved.items()
    ]


def _chart(results: list[Result]) -> Figure:
    ratios = sorted(
        (result.peer.seconds / result.ours.seconds, result.title.replace("`", ""))
        for result in results
        if result.peer and table.peer_name(result.peer.module) != "l2s"
    )
    figure = Figure((8, 0.9 + 0.21 * len(ratios)), layout="constrained")
    axes = figure.subplots()
    colours = ["#2b6cb0" if ratio >= 1 else "#a0aec0" for ratio, _ in ratios]
    bars = axes.barh([title for _, title in ratios], [ratio - 1 for ratio, _ in ratios], left=1, color=colours)
    axes.bar_label(bars, [f"{ratio:.1f}×" for ratio, _ in ratios], padding=3)
    axes.set(xscale="log", ymargin=0.01, xmargin=0.12, title="Times faster than the peer")
    ticks = [tick for tick in _TICKS if axes.get_xlim()[0] <= tick <= axes.get_xlim()[1]]
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def main(paths: list[str]) -> None:
    results, page = _read(paths), DOCS / "performance.md"
    rows = "\n".join([table.HEAD, *map(table.row, results)])
    page.write_text(re.sub(r"\| Job \| Peer .*?\n\n", lambda _: f"{rows}\n\n", page.read_text(), count=1, flags=re.S))
    with rc_context({"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": "l2s"}):
        _chart(results).savefig(DOCS / "performance.svg", metadata={"Date": None})


if __name__ == "__main__":
    main(sys.argv[1:])
