"""VW's cache options. Later passes never parse again, so `-c` needs no file; see `cli/cache_file.py` for the rest."""

import sys
from typing import TYPE_CHECKING

from l2s_cli.errors import OptionError
from l2s_cli.options import Option, Section

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job


class Options(Section):
    title = "Files"
    cache = Option(False, "Parse only once for all passes. Always so, and no file is left.", short="-c")
    cache_file = Option[str | None](
        None, "Keep a copy of the data here, for later runs that are given no data.", metavar="FILE"
    )
    kill_cache = Option(False, "Never read that copy. Data that is given always replaces it.", short="-k")


def attach(job: "Job") -> None:
    options = Options(job.model.settings)
    path, fresh = options.cache_file, options.kill_cache
    if path is None:
        return
    from l2s_cli.cli.cache_file import CacheFile, Copied, Recalled

    cache = CacheFile(path)
    job.writes["--cache_file"] = path
    recalls = not job.files.data and not fresh and cache.is_ours()
    if not job.files.data and (options.given("no_stdin") or sys.stdin.isatty()):
        if not recalls:
            raise OptionError(f"--cache_file {path}: no l2s cache to read there; name the data with -d")
        job.sources, job.reads = [Recalled(path)], []
    else:
        job.sources = [Copied(source, cache, source is job.sources[-1], recalls) for source in job.sources]
