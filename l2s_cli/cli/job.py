"""One run of `train` or `predict`: wire the files, the model and the reports together, and go."""

import contextlib
import itertools
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from l2s_cli.cli.arguments import Given
from l2s_cli.cli.files import FileOptions, Output, check_outputs
from l2s_cli.cli.interrupts import Interrupted, Interrupts
from l2s_cli.cli.progress import Progress, ReportOptions
from l2s_cli.errors import DataError, OptionError
from l2s_cli.formats.format import stop_at
from l2s_cli.options import Settings
from l2s_cli.training import catalogue, model_file
from l2s_cli.training.dataset import Dataset
from l2s_cli.training.model import Model
from l2s_cli.training.passes import Passes

SECTIONS = (FileOptions, *catalogue.SECTIONS, ReportOptions)
_SKIPS_SHOWN = 5


class Job:
    def __init__(self, given: Given) -> None:
        initial = FileOptions(Settings(given)).initial_regressor
        self.model = Model.load(initial, given) if initial else Model(given)
        self.files = FileOptions(self.model.settings)
        self.training = not self.files.testonly
        self.sources = self.files.sources()
        self._check_files()
        self.skipped = 0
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

    def _check_files(self) -> None:
        files, inputs = self.files, [source.path for source in self.sources]
        written = {"-p": files.predictions, "-r": files.raw_predictions}
        check_outputs(inputs, {"-f": files.final_regressor} | written)
        if files.initial_regressor:  # Only -f may replace the model.
            check_outputs([files.initial_regressor], written)
        if self.model.wants_survey and not self.training:
            raise OptionError("predicting needs a model; give one with -i")
        if self.model.wants_survey and any(source.size() is None for source in self.sources):
            raise OptionError("training from a pipe needs the number of classes, or their names in --named_labels")

    def _skip(self, error: DataError) -> None:
        self.skipped += 1
        if self.skipped <= _SKIPS_SHOWN:
            self.progress.print(f"l2s: skipped {error}")

    def run(self) -> None:
        model, passes = self.model, self.passes
        data = Dataset(model.learner.format, self.sources, passes.count > 1 or model.wants_survey, passes.on_error)
        model.start(self.training, data)
        model.settings.refuse_unread(model.learner.title)
        passes.guard = Interrupts().guard
        try:
            with self._reporting():
                passes.run(data)
        except (DataError, Interrupted) as error:
            if passes.has_learned and self.files.final_regressor:
                error.add_note(self._rescue(self.files.final_regressor))
            raise
        for output in self.outputs:
            output.finish()
        if self.files.final_regressor:
            model_file.write_atomically(self.files.final_regressor, model_file.encode(passes.result()))
        if not self.quiet:
            self.progress.summarise()
        if self.skipped:
            print(f"l2s: bad examples skipped = {self.skipped}", file=sys.stderr)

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
        model_file.write_atomically(partial, model_file.encode(self.model.contents()))
        return f"what was learned is saved: resume with -i {shlex.quote(partial)}"
