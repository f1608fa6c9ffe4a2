"""`--ratio`: keep labels in proportion over the whole of the input."""

from typing import TYPE_CHECKING

from l2s_cli.errors import OptionError
from l2s_cli.options import Option, Section

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job


class Options(Section):
    title = "Corpus constraints"
    ratio = Option[tuple[str, ...]](
        (), "In prediction, keep label A at this share of A and B, over the whole input.", metavar="A[:B][@SHARE]"
    )
    ratio_data = Option[str | None](
        None, "Take the shares from this file's labels.", metavar="FILE", only=lambda options: options.ratio
    )
    ratio_margin = Option(
        0.05, "How far a predicted share may stray.", low=0, high=1, only=lambda options: options.ratio
    )


def attach(job: "Job") -> None:
    options = Options(job.model.settings)
    if not options.ratio:
        return
    if job.training:
        raise OptionError("--ratio has no effect on training; give it to predict or eval")
    if any(map(options.given, ("daemon", "port", "pid_file"))):
        raise OptionError("--ratio needs the whole input before its first answer, which a daemon never has")
    from l2s_cli.cli.constrained import Constrained

    Constrained(job, options.ratio, options.ratio_data, options.ratio_margin)
