"""Find the verb, run it, and turn any failure into one line and an exit status."""

import contextlib
import gc
import importlib
import pkgutil
import signal
import sys

import click

from l2s_cli.cli import commands
from l2s_cli.cli.arguments import NO_VERB
from l2s_cli.cli.terminal import Escaping
from l2s_cli.errors import L2sError
from l2s_cli.runtime.interrupts import Interrupted
from l2s_cli.system import BROKEN_PIPE_STATUS

_OVERVIEW = """Learn linear, multiclass and structured predictors from a stream of examples.

\b
  l2s train pos.vw --search 45 --search_task sequence -f pos.model
  cat new.vw | l2s predict -i pos.model > tags

With no verb, l2s takes VW's command line: `l2s -d FILE …` is `l2s train`, with VW's table of progress.
"""


class Verbs(click.Group):
    def list_commands(self, ctx: click.Context | None) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        gc.freeze()  # What the imports made will last, so the collector need never look at it.
        gc.enable()
        return command


@click.group(
    cls=Verbs,
    help=_OVERVIEW,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="l2s-cli", message="l2s %(version)s")
def l2s() -> None:
    pass


def _fail(message: str, error: BaseException, status: int = 1) -> int:
    print("; ".join([f"l2s: {message}", *getattr(error, "__notes__", ())]), file=sys.stderr)
    return status


def run(arguments: list[str]) -> int:
    with contextlib.redirect_stderr(Escaping(sys.stderr)):
        return _run(arguments)


def _run(arguments: list[str]) -> int:
    if sys.stdout is None:  # The next file to be opened would take its number, and get the predictions.
        print("l2s: standard output is closed; redirect it to /dev/null to discard it", file=sys.stderr)
        return 1
    given = arguments
    if not arguments:
        arguments = ["--help"] if sys.stdin is None or sys.stdin.isatty() else ["train"]
    elif arguments[0] not in ("-h", "--help", "--version", *l2s.list_commands(None)):
        arguments = ["train", *arguments]
    origin = None if arguments == given else NO_VERB
    try:
        status = l2s.main(arguments, "l2s", obj=origin, standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except click.ClickException as error:
        return _fail(error.format_message(), error)
    except L2sError as error:
        return _fail(str(error), error)
    except Interrupted as error:
        return _fail("interrupted", error, 128 + error.signal)
    except click.Abort as error:
        return _fail("interrupted", error, 128 + signal.SIGINT)
    except MemoryError as error:
        return _fail("out of memory; lower -b, or use fewer classes or interactions, or shorter examples", error)
    except (BrokenPipeError, SystemExit):  # Click turns the one into the other.
        return BROKEN_PIPE_STATUS
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), error)
    return status or 0
