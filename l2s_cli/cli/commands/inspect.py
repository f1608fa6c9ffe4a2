import json
from typing import Any

import click

from l2s_cli.errors import OptionError
from l2s_cli.formats.printing import printable
from l2s_cli.formats.vw_names import FeatureNames
from l2s_cli.formats.vw_text import VwText
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.files import open_source
from l2s_cli.runtime.inspection import overview, strongest_features
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.results import aligned, shown

HELP = """Show a model's options, labels, training and weight tables.

A model keeps no feature names. Give it files of VW text, and it shows the strongest of the features in them.

\b
  l2s inspect dep.model
  l2s inspect news.model news.vw --top 10
"""
_TOP = 5
_MOST_LABELS = 200


def _option(name: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [f"--{name}"] * value
    return [f"--{name} {one}" for one in (value if isinstance(value, list) else [value])]


def _table(heading: str, rows: list[dict[str, Any]], first: int) -> str:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[str(at), *(shown(name, row.get(name, "")) for name in columns)] for at, row in enumerate(rows, first)]
    return aligned([[heading, *map(printable, columns)], *cells])


def _section(title: str, lines: list[str]) -> str:
    return "\n  ".join(map(printable, [title, *lines])) if lines else ""


def _as_text(facts: dict[str, Any]) -> str:
    labels = facts["labels"]
    listed = ", ".join(labels[:_MOST_LABELS]) + ", …" * (len(labels) > _MOST_LABELS)
    curve = [{name if " " in name else f"{name} loss": value for name, value in row.items()} for row in facts["curve"]]
    parts = [
        _section("options", [line for name, value in facts["options"].items() for line in _option(name, value)]),
        _section(f"{len(labels)} labels", click.wrap_text(listed, 100).splitlines()),
        _section("training", [f"passes: {facts['passes']}", f"examples, over all passes: {facts['examples']}"]),
        _table("pass", curve, 1) if curve else "",
        _table("learner", facts["tables"], 0),
        *(
            _section(f"strongest for {label}", [f"{weight:+.4f}  {name}" for name, weight in features.items()])
            for label, features in facts.get("strongest", {}).items()
        ),
    ]
    return "\n\n".join(filter(None, parts))


@click.command("inspect", help=HELP)
@click.argument("path", metavar="MODEL")
@click.argument("data", nargs=-1, metavar="[FILE]...")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help=f"Show this many features a class. [{_TOP}]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--search_task", metavar="TASK", help="Your own task, if the model was trained with one.")
@click.option("--encoding", metavar="NAME", help="The files' encoding, if it is not UTF-8.")
def command(path: str, data: tuple[str, ...], top: int | None, as_json: bool, **given: str | None) -> None:
    if not data and (top or given["encoding"]):
        raise OptionError("--top and --encoding need a file of VW text, from which to take the features' names")
    model = Model.load(path, given, data)
    model.start(training=False)
    facts = overview(model)
    if data:
        if not isinstance(model.format, VwText):
            raise OptionError("only the features of VW text have names; leave out the data")
        names = FeatureNames(model.format)
        for block in Dataset(model.format, [open_source(one, given["encoding"]) for one in data], rereads=False):
            names.learn(block)
        facts["strongest"] = strongest_features(model, names.by_key, top or _TOP)
    click.echo(json.dumps(facts, indent=2) if as_json else _as_text(facts))
