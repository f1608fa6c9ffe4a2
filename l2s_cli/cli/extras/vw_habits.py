"""VW's switches for what l2s always does, and `--no_stdin`."""

from typing import TYPE_CHECKING

from l2s_cli.errors import OptionError
from l2s_cli.formats.source import Source
from l2s_cli.options import Option, Section

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job


class Options(Section):
    title = "Files"
    no_stdin = Option(False, "Never read standard input. With no data either, only load and write the model.")
    compressed = Option(False, "Read compressed data. Always so, whatever the file's name.")
    save_resume = Option(False, "Save the state that resuming needs. So by default.")
    strict_parse = Option(False, "Stop at a bad line. So by default.")
    sparse_weights = Option(False, "Spend memory only on the features seen. Always so.")


def attach(job: "Job") -> None:
    options, files = Options(job.model.settings), job.files
    if options.save_resume and files.predict_only_model:
        raise OptionError("--save_resume and --predict_only_model contradict each other; give one")
    if options.strict_parse and files.skip_bad_lines:
        raise OptionError("--strict_parse and --skip_bad_lines contradict each other; give one")
    if options.no_stdin and not files.data and not options.given("cache_file"):
        if not files.initial_regressor:
            raise OptionError("--no_stdin leaves nothing to read; name the data with -d, or a model with -i")
        job.sources, job.reads, job.passes.count = [Source("<no data>", content=b"")], [], 0
