"""The options that only the command has."""

from l2s_cli.options import File, Need, Option, Section

_EACH_EXAMPLE = Need.INPUT | Need.EXAMPLES


class InputOptions(Section):
    """Several are VW's switches for what l2s always does. Later passes never parse again, so `-c` needs no file."""

    title = "Files"
    data = Option[tuple[str, ...]](
        (),
        "Read this file, which may be compressed. Standard input by default.",
        short="-d",
        metavar="FILE",
        needs=Need.INPUT,
    )
    testonly = Option(False, "Predict without learning.", short="-t")
    cache = Option(
        False, "Parse only once for all passes. Always so, and no file is left.", short="-c", needs=_EACH_EXAMPLE
    )
    cache_file = Option[str | None](
        None,
        "Keep a copy of the data here, for later runs that are given no data.",
        file=File.WRITTEN,
        needs=_EACH_EXAMPLE,
    )
    kill_cache = Option(
        False, "Never read that copy. Data that is given always replaces it.", short="-k", needs=_EACH_EXAMPLE
    )
    no_stdin = Option(False, "Never read standard input. With no data either, only load and write the model.")
    compressed = Option(False, "Read compressed data. Always so, whatever the file's name.")
    save_resume = Option(False, "Save the state that resuming needs. So by default.")
    strict_parse = Option(False, "Stop at a bad line. So by default.")
    sparse_weights = Option(False, "Spend memory only on the features seen. Always so.")


class ReportOptions(Section):
    title = "Output"
    quiet = Option(False, "Print nothing on stderr but errors.")
    progress = Option(
        "2.0",
        "Show VW's table, with a row each time the examples grow by this: a whole number adds, a decimal multiplies.",
        short="-P",
        metavar="STEP",
        needs=_EACH_EXAMPLE,
    )


def _serves(options: "ServingOptions") -> bool:
    return options.wanted


class ServingOptions(Section):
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
    port_file = Option[str | None](None, "Write the port here, once it is open.", file=File.WRITTEN, only=_serves)
    pid_file = Option[str | None](None, "Write the process's id here. Implies --daemon.", file=File.WRITTEN)

    @property
    def wanted(self) -> bool:
        return self.daemon or self.given("port") or self.given("pid_file")


COMMAND_SECTIONS = (InputOptions, ReportOptions, ServingOptions)
