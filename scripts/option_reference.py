"""Write docs/options.md from the options' declarations: `python -m scripts.option_reference`."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from l2s_cli.cli.arguments import as_parameter
from l2s_cli.cli.job import SECTIONS
from l2s_cli.options import Option, Saved, declared_in
from l2s_cli.runtime.find_task import built_in_names, find_task
from scripts.files import CHECKOUT

PAGE = CHECKOUT / "docs" / "options.md"
_OPENING = """# Options

The same names serve `l2s train`, `l2s predict` and the Python API. An option that would have no effect on the job is
refused. In the last column, *kept* means that a model remembers the value until you give another, and *fixed* that it
cannot change after training starts. `python -m scripts.option_reference` writes this page.
"""
_IN_MODEL = {Saved.NO: "", Saved.DEFAULT: "kept", Saved.FIXED: "fixed", Saved.FIRST: "kept"}


def _table(title: str, options: Iterable[Option[Any]]) -> Iterator[str]:
    yield f"\n## {title}\n\n| Option | Meaning | In the model |\n|---|---|---|\n"
    for option in options:
        record = as_parameter(option).get_help_record(click.Context(click.Command("l2s"))) or ()
        spelling, meaning = (text.replace("|", "\\|") for text in record)
        yield f"| `{spelling}` | {meaning} | {_IN_MODEL[option.saved]} |\n"


def page() -> str:
    groups = {section.title: declared_in(one for one in SECTIONS if one.title == section.title) for section in SECTIONS}
    groups |= {f"The task `{name}`": declared_in(find_task(name).options) for name in built_in_names()}
    return _OPENING + "".join(line for title, options in groups.items() if options for line in _table(title, options))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
