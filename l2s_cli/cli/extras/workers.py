"""`--workers` and `--scheduler`: have Dask workers make the passes."""

from typing import TYPE_CHECKING

from l2s_cli.errors import OptionError
from l2s_cli.runtime.distributed import DistributedOptions

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job

Options = DistributedOptions
_NEED_EACH_EXAMPLE = (
    "predictions",
    "raw_predictions",
    "audit",
    "invert_hash",
    "progress",
    "cache",
    "kill_cache",
    "cache_file",
    "search_confidence",
)


def attach(job: "Job") -> None:
    options = Options(job.model.settings)
    if not options.wanted:
        return
    from l2s_cli.runtime.distributed.driver import Driver

    driver, passes, seen = Driver(job.passes, job.sources), job.passes, job.progress.seen
    if refused := [name for name in _NEED_EACH_EXAMPLE if options.given(name)]:
        raise OptionError(f"--{refused[0]} cannot be used when workers read the examples; leave it out")

    def report() -> None:
        point = job.model.curve[-1]
        losses = ", ".join(f"{name} loss {point[name]:.6f}" for name in ("training", "holdout") if name in point)
        job.progress.print(f"pass {passes.done} on {driver.shards} shards: {losses}")

    def work() -> None:
        with driver.leading(job.files.skip_bad_lines):
            job.run_passes()

    driver.after_round.append(seen.merge)
    if not job.quiet:
        passes.after_pass.append(report)
    job.work = work
