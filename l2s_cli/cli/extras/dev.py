"""`--dev FILE`: score each pass on other data, and keep the best."""

from typing import TYPE_CHECKING

from l2s_cli.formats.source import Source
from l2s_cli.options import Option, Section

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job


class Options(Section):
    title = "Passes"
    dev = Option[str | None](
        None, "Score each pass on this file, in place of a holdout, and keep the best.", metavar="FILE"
    )


def attach(job: "Job") -> None:
    path = Options(job.model.settings).dev
    if path is None:
        return
    from l2s_cli.cli.results import shown
    from l2s_cli.runtime.evaluation import DevSet

    passes, dev = job.passes, DevSet(job.passes, [Source(path, job.files.encoding)])
    job.reads.append(path)

    def report() -> None:
        scores = (f"{name} {shown(name, value)}" for name, value in dev.results.items() if isinstance(value, float))
        job.progress.print(f"dev after pass {passes.done}: {', '.join(scores)}{' (best)' * dev.is_best}")

    if not job.quiet:
        passes.after_pass.append(report)
