"""The command behind `make bench`."""

import json
import os
from dataclasses import asdict
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from scripts.bench import table
from scripts.bench.harness import RunError, install, measure
from scripts.bench.inputs import Inputs
from scripts.bench.job import Job
from scripts.bench.jobs import all_jobs, published_jobs
from scripts.files import CHECKOUT, corpora_folder, written_atomically


@click.command(context_settings={"show_default": True})
@click.option("--only", metavar="PATTERN", multiple=True, default=["*"], help="Part of a job's name, with wildcards.")
@click.option("--repeats", type=click.IntRange(min=1), default=3, help="Timed runs of each program.")
@click.option("--large", is_flag=True, help="Include the jobs on the largest inputs, up to a gigabyte.")
@click.option("--published", is_flag=True, help="Choose among the jobs of docs/performance.md, large or not.")
@click.option("--list", "list_only", is_flag=True, help="Name the jobs and run none.")
@click.option(
    "--json",
    "json_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write every run to this file.",
)
@click.option(
    "--work",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=CHECKOUT / "build" / "bench",
    show_default="build/bench",
    help="The folder for inputs and compiled code, which later runs reuse.",
)
def main(
    only: list[str], repeats: int, large: bool, published: bool, list_only: bool, json_file: Path | None, work: Path
) -> None:
    """Run l2s beside its peers and print a Markdown table of time, memory and quality.

    It installs and runs the wheel that L2S_WHEEL names, or else runs this checkout.
    """
    offered = published_jobs() if published else [job for job in all_jobs() if large or not job.large]
    named = {job.name: job for pattern in only for job in offered if fnmatch(job.name, f"*{pattern}*")}
    jobs = list(named.values())
    if not jobs:
        raise click.UsageError("no job matches; --list --large names them all")
    if list_only:
        click.echo("\n".join(f"{job.name:36}{job.title}" for job in jobs))
        return
    with TemporaryDirectory() as installed:
        if wheel := os.environ.get("L2S_WHEEL"):
            install(Path(wheel), Path(installed))
        _run(jobs, Inputs(corpora_folder(), work), repeats, Path(installed) if wheel else CHECKOUT, json_file)


def _run(jobs: list[Job], inputs: Inputs, repeats: int, package: Path, json_file: Path | None) -> None:
    results = []
    click.echo(table.heading(repeats))
    for job in jobs:
        try:
            results.append(measure(job, inputs, repeats, package))
        except RunError as error:
            click.echo(f"{job.name}: {error}", err=True)
        else:
            click.echo(table.row(results[-1]))
        if json_file:
            with written_atomically(json_file) as file:
                file.write(json.dumps([asdict(result) for result in results], indent=2).encode())
    if len(results) < len(jobs):
        raise click.ClickException(f"{len(jobs) - len(results)} of {len(jobs)} jobs failed")


if __name__ == "__main__":
    main()
