import json
import textwrap
from typing import Any

import click

from l2s_cli.errors import OptionError
from l2s_cli.formats.printing import printable
from l2s_cli.runtime.files import open_source
from l2s_cli.runtime.inspection import TOP, has_names, inspect_model
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.results import aligned, shown

HELP = """Show a model's options, labels, training, transitions and strongest features.

A model keeps no feature names. Give it data too, such as its training file, and it shows the strongest of the
features in that.

\b
  l2s inspect dep.model
  l2s inspect ner.model train.conll --top 10
"""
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


def _transitions(transitions: list[dict[str, Any]], count: int) -> list[str]:
    """The sections of those that the model favours most, and of those that it shuns most."""
    sides = {
        "likeliest transitions": [one for one in transitions if one["weight"] > 0],
        "least likely transitions": [one for one in reversed(transitions) if one["weight"] < 0],
    }
    return [
        _section(title, [f"{one['weight']:+.4f}  {one['from']} -> {one['to']}" for one in side[:count]])
        for title, side in sides.items()
    ]


def _as_text(facts: dict[str, Any], top: int) -> str:
    labels = facts["labels"]
    listed = ", ".join(labels if len(labels) <= _MOST_LABELS else [*labels[:_MOST_LABELS], "…"])
    curve = [{name if " " in name else f"{name} loss": value for name, value in row.items()} for row in facts["curve"]]
    parts = [
        _section("options", [line for name, value in facts["options"].items() for line in _option(name, value)]),
        _section(f"{len(labels)} labels", click.wrap_text(listed, 100).splitlines()),
        _section("templates", textwrap.wrap(" ".join(facts.get("templates", ())), 100, break_on_hyphens=False)),
        _section("training", [f"passes: {facts['passes']}", f"examples, over all passes: {facts['examples']}"]),
        _table("pass", curve, 1) if curve else "",
        _table("learner", facts["tables"], 0),
        *_transitions(facts.get("transitions", []), 2 * top),
        *(
            _section(f"strongest for {label}", [f"{weight:+.4f}  {name}" for name, weight in features.items()])
            for label, features in facts.get("strongest", {}).items()
        ),
    ]
    return "\n\n".join(filter(None, parts))


@click.command("inspect", help=HELP)
@click.argument("path", metavar="MODEL")
@click.argument("data", nargs=-1, metavar="[FILE]...")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Show this many features a label, and twice as many transitions. [{TOP}]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--search_task", metavar="TASK", help="Your own task, if the model was trained with one.")
@click.option("--encoding", metavar="NAME", help="The files' encoding, if it is not UTF-8.")
def command(path: str, data: tuple[str, ...], top: int | None, as_json: bool, **given: str | None) -> None:
    if not data and given["encoding"]:
        raise OptionError("--encoding needs a file of data, from which to take the features' names")
    model = Model.load(path, given, data)
    model.start(training=False)
    facts = inspect_model(model, [open_source(one, given["encoding"]) for one in data], top or TOP)
    stages = [*facts.get("earlier_stages", ()), facts]
    if top and not (data or any("transitions" in stage for stage in stages)):
        raise OptionError("--top needs a file of data, from which to take the features' names")
    if as_json:
        click.echo(json.dumps(facts, indent=2))
        return
    parts = [_as_text(stage, top or TOP) for stage in stages]
    if len(parts) > 1:
        parts = [f"stage {number} of {len(parts)}\n\n{part}" for number, part in enumerate(parts, 1)]
    if not data and any(map(has_names, model.stages)):
        parts.append("To see the strongest features, give the training data after the model.")
    click.echo("\n\n".join(parts))
