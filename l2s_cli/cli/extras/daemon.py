"""`--daemon`: answer examples that come over TCP, by VW's line protocol."""

from typing import TYPE_CHECKING

from l2s_cli.cli.files import STDOUT
from l2s_cli.errors import OptionError
from l2s_cli.options import Option, Section

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job

_NEED_AN_INPUT = (
    *(
        "data",
        "raw_predictions",
        "skip_bad_lines",
        "progress",
        "dev",
        "workers",
        "scheduler",
        "audit",
        "invert_hash",
        "kill_cache",
        "threads",
        "search_confidence",
    ),
    *("passes", "holdout_period", "holdout_after", "early_terminate", "save_per_pass", "cache", "cache_file"),
)


def _serves(options: "Options") -> bool:
    return options.daemon or options.given("port") or options.given("pid_file")


class Options(Section):
    title = "Serving"
    daemon = Option(False, "Answer examples over TCP, in the background. It learns from labelled ones unless -t.")
    port = Option(26542, "The port to listen on; 0 for any that is free. Implies --daemon.", low=0, high=65535)
    bind = Option(
        "127.0.0.1",
        "The address to listen on. Whoever can reach it can use the model.",
        metavar="ADDRESS",
        only=_serves,
    )
    foreground = Option(False, "Do not go into the background.", only=_serves)
    num_children = Option(256, "Serve this many clients at once; others wait their turn.", low=1, only=_serves)
    port_file = Option[str | None](None, "Write the port here, once it is open.", metavar="FILE", only=_serves)
    pid_file = Option[str | None](None, "Write the process's id here. Implies --daemon.", metavar="FILE")


def attach(job: "Job") -> None:
    options = Options(job.model.settings)
    if not _serves(options):
        return
    from l2s_cli.cli.serving.daemon import Daemon

    refused = [name for name in _NEED_AN_INPUT if options.given(name)]
    if refused or job.files.predictions not in (None, *STDOUT):
        name = refused[0] if refused else "predictions"
        raise OptionError(f"--{name} has no effect on a daemon, which reads and answers its clients; leave it out")
    job.writes |= {"--port_file": options.port_file, "--pid_file": options.pid_file}
    job.work = Daemon(job, options).run
