import click

from l2s_cli.errors import L2sError
from l2s_cli.native import cache
from l2s_cli.runtime.model import Model

HELP = """Compile ahead of time, so that the first run need not, as when building a container.

It compiles a task of your own, if one is given, and whatever built-in code the installed package does not carry. The
code goes to the folder that L2S_CACHE_DIR names, or to your cache folder.

\b
  l2s compile my_task.py
  l2s compile my_task.py -i my.model
"""
_STAND_IN_LABELS = 2  # Without a model there are none, and the code does not depend on their number.


def _start(task: str | None, path: str | None) -> None:
    """Starting a model compiles its task's decoder."""
    given = {"search_task": task}
    if path:
        Model.load(path, given).start(training=False)
        return
    model = Model(given)
    if model.format.labels.collecting:
        model = Model(given | {"search": _STAND_IN_LABELS})
    model.start(training=True)


@click.command("compile", help=HELP)
@click.argument("task", required=False, metavar="[TASK]")
@click.option("--search_task", metavar="TASK", help="The task, as for the other verbs.")
@click.option("-i", "--initial_regressor", "path", metavar="MODEL", help="Its model, if it cannot start without one.")
def command(task: str | None, search_task: str | None, path: str | None) -> None:
    from l2s_cli.precompile import fill_cache

    if not cache.is_writable():
        raise L2sError(f"{cache.folder()} cannot be written; set L2S_CACHE_DIR to a folder that can")
    task = task or search_task
    if task or path:
        _start(task, path)
    fill_cache()
    click.echo(f"l2s: the compiled code is ready; the cache is {cache.folder()}", err=True)
