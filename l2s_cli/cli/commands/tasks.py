import click

from l2s_cli.errors import TaskError
from l2s_cli.runtime.find_task import built_in_names, find_task, installed


def _summary(name: str) -> str:
    try:
        return (find_task(name).__doc__ or "").strip().partition("\n")[0]
    except TaskError as error:
        return f"Cannot be loaded: {str(error).splitlines()[-1]}"


@click.command("tasks")
def command() -> None:
    """List the built-in and installed search tasks.

    `l2s train --search_task NAME --help` shows a task's own options. A task of your own needs no installing: give
    its file, as in `--search_task my_task.py`.
    """
    formatter = click.HelpFormatter(max_width=110)
    for title, names in (("Built in", built_in_names()), ("Installed", sorted(installed()))):
        if names:
            with formatter.section(title):
                formatter.write_dl([(name, _summary(name)) for name in names])
    click.echo(formatter.getvalue(), nl=False)
