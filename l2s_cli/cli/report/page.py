"""Fill the report's template. Jinja escapes every value, so text from a corpus stays text."""

import base64
import io
import re
from collections import Counter
from typing import Any, NamedTuple

import jinja2
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from l2s_cli.cli.report import drawing
from l2s_cli.cli.report.worst import Mistake
from l2s_cli.formats.printing import printable
from l2s_cli.metrics.confusion import Confusion
from l2s_cli.metrics.sketch import Sketch
from l2s_cli.metrics.span_errors import KINDS, SpanErrors
from l2s_cli.runtime.evaluation import Evaluation, Results
from l2s_cli.runtime.results import split

_MOST_LABELS = 40
_MOST_ROWS = 200
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Matrix(NamedTuple):
    labels: list[str]
    cells: Counter[tuple[str, str]]
    totals: Counter[str]  # Of each gold label.
    worst: int  # The largest count off the diagonal.
    left_out: int


def _matrix(confusion: Confusion) -> Matrix:
    cells, (_, predicted, gold) = confusion.cells(), confusion.margins()
    seen = gold + predicted
    labels = sorted((name for name, _ in seen.most_common(_MOST_LABELS)), key=lambda name: (-gold[name], name))
    worst = max((count for (truth, answer), count in cells.items() if truth != answer), default=1)
    return Matrix(labels, cells, gold, worst, len(seen) - len(labels))


def _curve(points: list[dict[str, float]], kept: int) -> str:
    """A panel for each measure, as a data address. A dashed line marks the pass that the model is from."""
    names = list(dict.fromkeys(name for point in points for name in point))
    figure = Figure(figsize=(4.6 * len(names), 2.8), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names):
        axes.plot(*zip(*((at, point[name]) for at, point in enumerate(points, 1) if name in point)), "o-", ms=4)
        axes.axvline(kept, color="grey", linestyle="--", linewidth=1)
        axes.set_title(name if " " in name else f"{name} loss", fontsize=11, parse_math=False)
        axes.set_xlabel("pass")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.spines[["top", "right"]].set_visible(False)
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def _errors_in(sketch: Sketch) -> dict[str, int]:
    errors, sides = SpanErrors(), (sketch.gold, sketch.predicted)
    errors.add(*({(first, last + 1, label) for first, last, label in side.spans} for side in sides))
    results = errors.results()
    return {kind: results[kind] for kind in KINDS if results[kind]}


def _shown(value: Any) -> Any:
    """A browser would hide control characters. What a macro has made is a subclass of `str`, and is left alone."""
    if type(value) is str:
        return _CONTROL.sub(lambda found: printable(found[0]), value)
    return f"{value:.6g}" if isinstance(value, float) else value


def render(title: str, evaluation: Evaluation, results: Results, mistakes: list[Mistake]) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    templates.filters["printable"] = printable
    stage, metric = evaluation.model.last, evaluation.metric
    numbers, tables = split(results)
    values: dict[str, Any] = {
        "title": title,
        "numbers": numbers,
        "headline": evaluation.headline,
        "tables": tables,
        "most_rows": _MOST_ROWS,
        "curve": _curve(stage.curve, stage.passes) if any(stage.curve) else None,
        "kept": stage.passes,
        "matrix": _matrix(metric.confusion) if metric and metric.confusion else None,
        "mistakes": mistakes,
        "drawing": drawing,
        "tells_errors": results.keys() >= set(KINDS),
        "errors_in": _errors_in,
    }
    return templates.get_template("page.html.j2").render(values).encode(errors="backslashreplace")
