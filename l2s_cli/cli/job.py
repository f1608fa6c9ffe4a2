"""One run of `train` or `predict`: wire the files, the model and the reports together, and go."""

import contextlib
import itertools
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from l2s_cli.cli.arguments import Given
from l2s_cli.cli.extras import EXTRAS
from l2s_cli.cli.files import FileOptions, check_outputs
from l2s_cli.cli.interrupts import Interrupted, Interrupts
from l2s_cli.cli.output import Output
from l2s_cli.cli.progress import Progress, ReportOptions
from l2s_cli.errors import DataError, L2sError, OptionError
from l2s_cli.features.block import Block
from l2s_cli.formats.format import LineFormat, stop_at
from l2s_cli.options import File, Section, Settings
from l2s_cli.runtime import catalogue, model_file
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.model import Contents, Model
from l2s_cli.runtime.passes import Passes, PassOptions

SECTIONS: list[type[Section]] = [FileOptions, *catalogue.SECTIONS, ReportOptions, *(extra.Options for extra in EXTRAS)]
_SKIPS_SHOWN = 5


class Job:
    def __init__(self, given: Given) -> None:
        files = FileOptions(Settings(given))
        initial = files.initial_regressor
        self.model = Model.load(initial, given, files.data) if initial else Model(given, None, files.data)
        self.files = FileOptions(self.model.settings)
        self.training = not self.files.testonly
        self.sources = self.files.sources()
        # Every file that the run reads, and every one that it writes by its option.
        self.reads = [source.path for source in self.sources]
        self.writes = {"-f": self.files.final_regressor, "-p": self.files.predictions, "-r": self.files.raw_predictions}
        self.skipped = 0
        self.streams = True  # Whether a pipe's examples may be answered before its end.
        self.passes = Passes(self.model, self.training)
        self.passes.resumable = not self.files.predict_only_model
        self.passes.on_error = self._skip if self.files.skip_bad_lines else stop_at
        self.passes.keeps_scores = self.files.raw_predictions is not None
        learner = self.model.learner
        writers = ((self.files.predictions, learner.write), (self.files.raw_predictions, learner.write_raw))
        self.outputs = [Output(path, write) for path, write in writers if path]
        self.passes.observers += self.outputs
        self.progress = Progress(self.passes)
        self.quiet = ReportOptions(self.model.settings).quiet
        self.work: Callable[[], None] = self.run_passes  # What to do once the model has started.
        self.after_start: list[Callable[[], None]] = []
        self.at_end: list[Callable[[Contents], None]] = []  # Each is given the model that -f would get.
        for extra in EXTRAS:
            extra.attach(self)

    def _check_files(self) -> None:
        named = self.model.settings.paths(self.model.options, File.READ)
        check_outputs([*self.reads, *itertools.chain(*named.values())], self.writes)
        if self.files.initial_regressor:  # Only -f may replace the model.
            check_outputs([self.files.initial_regressor], self.writes | {"-f": None})
        if self.model.wants_survey and not self.training:
            raise OptionError("predicting needs a model; give one with -i")
        if self.model.wants_survey and any(source.size() is None for source in self.sources):
            raise OptionError(
                "training must read this data twice, which a pipe cannot give; give a file or, for classes and tags,"
                " their number or their names in --named_labels"
            )

    def _skip(self, error: DataError) -> None:
        self.skipped += 1
        if self.skipped <= _SKIPS_SHOWN:
            self.progress.print(f"l2s: skipped {error}")

    def run(self) -> None:
        self._check_files()
        model, passes = self.model, self.passes
        learner, rereads = model.learner, passes.count > 1 or model.wants_survey
        self.data = Dataset(learner.format, self.sources, rereads, passes.on_error, keeps_text=learner.reads_text)
        model.start(self.training, self.data)
        for hook in self.after_start:
            hook()
        model.check_options(self.training, [FileOptions, PassOptions, ReportOptions, *(one.Options for one in EXTRAS)])
        self.work()

    def run_passes(self) -> None:
        passes = self.passes
        passes.guard = Interrupts().guard
        try:
            with self._reporting():
                passes.run(self._blocks())
        except (L2sError, Interrupted, OSError) as error:
            if passes.has_learned and self.files.final_regressor and not isinstance(error, BrokenPipeError):
                error.add_note(self._rescue(self.files.final_regressor))
            raise
        for output in self.outputs:
            output.finish()
        self.save()
        if not self.quiet:
            self.progress.summarise()
        if self.skipped:
            print(f"l2s: bad examples skipped = {self.skipped}", file=sys.stderr)

    def _blocks(self) -> Iterable[Block]:
        format, (source, *others) = self.model.learner.format, self.sources
        if self.passes.scored or not self.streams or others or source.size() is not None:
            return self.data
        if not (isinstance(format, LineFormat) and format.divisible):
            return self.data
        from l2s_cli.runtime.trickle import after_trickle

        return after_trickle(self.passes, format, source)

    def save(self) -> None:
        if self.files.final_regressor or self.at_end:
            # A model that was loaded only to predict has dropped the state that resuming needs.
            unchanged = None if self.training or self.files.predict_only_model else self.files.initial_regressor
            result = model_file.read(unchanged) if unchanged else self.passes.result()
            if self.files.final_regressor:
                model_file.write(self.files.final_regressor, result)
            for hook in self.at_end:
                hook(result)

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            if not self.quiet:
                self.passes.observers.append(self.progress)
            if not self.quiet and sys.stderr.isatty():
                from l2s_cli.cli.progress_bar import ProgressBar

                bar = stack.enter_context(contextlib.closing(ProgressBar(self.passes, self.sources)))
                self.passes.observers.append(bar)
                self.progress.print = bar.print
            yield

    def _rescue(self, path: str) -> str:
        """Save what was learned beside the model file, under a name that nothing has."""
        names = (f"{path}.partial{number or ''}" for number in itertools.count())
        partial = next(name for name in names if not Path(name).exists())
        try:
            model_file.write(partial, self.model.contents())
        except OSError as error:
            return f"what was learned could not be saved ({error.strerror})"
        return f"what was learned is saved: resume with -i {shlex.quote(partial)}"
