"""From a command line to a job: its model, its input, and its reports on stderr."""

import sys
from collections.abc import Sequence
from typing import Any

from l2s_cli.cli.arguments import Given, has_verb
from l2s_cli.cli.options import COMMAND_SECTIONS, InputOptions, ReportOptions, ServingOptions
from l2s_cli.cli.progress import Progress
from l2s_cli.cli.terminal import prints_to_stderr, say
from l2s_cli.errors import OptionError
from l2s_cli.formats.source import Source
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import Options, Section, Settings
from l2s_cli.runtime import catalogue
from l2s_cli.runtime.callbacks import Callback, Job, Say
from l2s_cli.runtime.interrupts import raise_on_signals
from l2s_cli.runtime.jobs import predict, train
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.options import FileOptions

SECTIONS: list[type[Section]] = [InputOptions, *catalogue.SECTIONS, ReportOptions, ServingOptions]


@prints_to_stderr()
def model_of(given: Given) -> Model:
    settings = Settings(given)
    files, options = FileOptions(settings), InputOptions(settings)
    if options.save_resume and files.predict_only_model:
        raise OptionError("--save_resume and --predict_only_model contradict each other; give one")
    if options.strict_parse and files.skip_bad_lines:
        raise OptionError("--strict_parse and --skip_bad_lines contradict each other; give one")
    if files.initial_regressor:
        return Model.load(files.initial_regressor, given, options.data)
    return Model(given, None, options.data, options.data or ["-"])


def sources_of(settings: Settings) -> list[Source]:
    options, files = InputOptions(settings), FileOptions(settings)
    sources = [Source(path, files.encoding) for path in options.data or ["-"]]
    if options.cache_file:
        from l2s_cli.cli.cache_file import through_cache

        return through_cache(options.cache_file, sources, options)
    if options.no_stdin and not options.data:
        if not files.initial_regressor:
            raise OptionError("--no_stdin leaves nothing to read; name the data with -d, or a model with -i")
        return []
    return sources


def _progress(model: Model, show: Say) -> Callback:
    """VW's table for VW's text, command line or options, and otherwise a line a pass."""
    if isinstance(model.format, VwText) or not has_verb() or model.settings.given.keys() & {"progress", "testonly"}:
        return Progress(model, show)
    from l2s_cli.cli.pass_lines import PassLines

    return PassLines(show)


@prints_to_stderr()
def run(model: Model, callbacks: Sequence[Callback] = (), other_options: Options = (), **keywords: Any) -> Job:
    """Train or predict, as the model's settings say. The keywords are those of `Job`."""
    settings, show = model.settings, say
    quiet = ReportOptions(settings).quiet
    if not quiet and sys.stderr.isatty():
        from l2s_cli.cli.progress_bar import ProgressBar

        bar = ProgressBar()
        callbacks, show = [*callbacks, bar], bar.say
    progress = _progress(model, show)  # It checks -P even when it has nothing to show.
    if not quiet:
        callbacks = callbacks if len(model.plan) > 1 else [*callbacks, progress]  # Planned stages report a line each.
        keywords.setdefault("report", show)
    raise_on_signals()
    return (predict if InputOptions(settings).testonly else train)(
        model,
        sources_of(settings),
        callbacks,
        warn=lambda line: show(f"l2s: {line}"),
        other_options=[*COMMAND_SECTIONS, *other_options],
        **keywords,
    )


@prints_to_stderr()
def run_or_serve(given: Given, **keywords: Any) -> None:
    model = model_of(given)
    if ServingOptions(model.settings).wanted:
        from l2s_cli.cli.serving.daemon import Daemon

        Daemon(model).run()
    else:
        run(model, **keywords)
