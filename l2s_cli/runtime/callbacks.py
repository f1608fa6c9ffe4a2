"""A job, which is one run of a model over data, and the callbacks that follow it."""

import functools
import itertools
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence

from l2s_cli.errors import DataError, OptionError
from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.source import Source
from l2s_cli.options import File, Need, Options
from l2s_cli.runtime import model_file
from l2s_cli.runtime.dataset import AnySource, Dataset, can_be_read_again, is_stream
from l2s_cli.runtime.defaults import as_command_line
from l2s_cli.runtime.files import check_outputs, open_source
from l2s_cli.runtime.model import Model
from l2s_cli.runtime.options import JOB_SECTIONS, DistributedOptions, FileOptions, PassOptions
from l2s_cli.runtime.passes import Passes
from l2s_cli.runtime.pipeline import through_earlier_stages
from l2s_cli.runtime.runner import Runner
from l2s_cli.runtime.stage import Contents

Say = Callable[[str], None]


class Callback:
    """Something that follows a job. It may keep JSON values and arrays in the model, in `job.stage.notes`."""

    needs_scores = False  # Batches must keep the scores behind their answers.
    needs_labels = False  # It judges the answers, so labels must be read even in prediction.
    needs_text = False  # It reads the text of blocks, so later passes must keep that.
    # Sees each example with the weights that will predict it. Examples then run one at a time.
    before_example: Callable[[Visit], None] | None = None
    # Sees each batch of a tokenizer that is an earlier stage. A treebank is then read from its raw text.
    after_tokenizer: Callable[[Batch], None] | None = None

    def start(self, job: "Job") -> None:
        """The model has started."""

    def before_batch(self, batch: Batch) -> None:
        """A batch is about to run, perhaps while earlier ones still do. On a pipe, one batch may run many times."""

    def after_batch(self, batch: Batch) -> None:
        """A batch has run. In prediction it may have no visits, if its block holds only comments."""

    def restart(self, job: "Job") -> None:
        """The first pass of training has been undone, and will be made again in another order."""

    def after_pass(self, job: "Job") -> None:
        """A pass of training has ended, and has been judged."""

    def finish(self, job: "Job") -> None:
        """All went well."""

    def fail(self, job: "Job", error: BaseException) -> None:
        """The job is ending early. A note that is added to the error reaches the user."""


class Job:
    """Making one checks the options and the files, before any work is done."""

    def __init__(
        self,
        model: Model,
        sources: Iterable[AnySource | str],
        training: bool,
        *,
        once: bool = False,
        dev: Iterable[AnySource | str] = (),
        warn: Say = warnings.warn,
        report: Say = lambda line: None,
        skips_shown: int = 5,
        other_options: Options = (),
        lacks: Mapping[Need, str] | None = None,
    ) -> None:
        """A source may be a path. With no sources there are no passes, and with `once` there is one, over all the data.

        `dev` stands in for --dev. `warn` gets the lines that the user must see, and `report` those on how it goes.
        `other_options` are those that the caller obeys itself, and `lacks` is as in `Settings.check`.
        """
        self.model, self.stage, self.settings = model, model.last, model.settings
        self.training, self.once, self.warn, self.report = training, once, warn, report
        self.files, options = FileOptions(self.settings), PassOptions(self.settings)
        self.is_distributed = training and not once and DistributedOptions(self.settings).wanted
        self.options = [*self.stage.options, *JOB_SECTIONS, *other_options]
        self._check_options(lacks or {})
        self.sources = [open_source(source, self.files.encoding) for source in sources]
        dev = () if once else list(dev) or filter(None, [options.dev])
        self.dev = [open_source(source, self.files.encoding) for source in dev]
        self.check_outputs()
        count = 0 if not self.sources else 1 if once else options.passes
        validates = not (once or options.holdout_off) and (count > 1 or options.holdout_after is not None)
        self.passes = Passes(self.stage, count, training and validates, bool(self.dev))
        self.callbacks: Sequence[Callback] = ()
        self.skipped, self.skips_shown = 0, skips_shown
        self._skipped_on_workers: set[str] = set()

    def _check_options(self, lacks: Mapping[Need, str]) -> None:
        unmet = {Need.PREDICTION: "training"} if self.training else {Need.TRAINING: "prediction"}
        if self.is_distributed:
            unmet[Need.EXAMPLES] = "distributed training, where workers read the examples"
        self.settings.check(self.options, self.stage.learner.title, {**lacks, **unmet})
        if PassOptions(self.settings).passes > 1 and "passes" in self.settings.given and not self.training:
            raise OptionError("--passes has no effect on prediction; leave it out")

    def check_outputs(self, more: Mapping[str, str] | None = None) -> None:
        """Refuse any output, of the options or of `more`, that cannot be written or would erase another file."""
        named = self.settings.paths(self.options, File.WRITTEN)
        if outputs := {option: path for option, paths in named.items() for path in paths} | dict(more or {}):
            inputs = [one.path for one in self.sources if isinstance(one, Source) and one.content is None]
            inputs += itertools.chain(*self.settings.paths(self.options, File.READ).values())
            check_outputs(inputs, outputs, self.files.initial_regressor)

    def on_error(self, error: DataError) -> None:
        """Stop at a bad example, or under --skip_bad_lines count it."""
        if not self.files.skip_bad_lines:
            raise error
        if self.is_distributed:  # This process and several workers may all meet the same line.
            if str(error) in self._skipped_on_workers:
                return
            self._skipped_on_workers.add(str(error))
        self.skipped += 1
        if self.skipped <= self.skips_shown:
            self.warn(f"skipped {error}")

    def start(self, callbacks: Sequence[Callback], rereads: bool = False) -> Dataset:
        """Start the model, unless it has started, and then the callbacks. Returns the data for its last stage."""
        stage, self.callbacks = self.stage, callbacks
        has_end = bool(self.sources) and not any(map(is_stream, self.sources))
        if self.training:
            self.model.check_can_train()
        if stage.needs_data_to_start and not self.training:
            raise OptionError("predicting needs a model; give one with -i")
        if stage.needs_data_to_start and not has_end:
            raise OptionError(
                "training must read this data twice, which a pipe cannot give; give a file or, for classes and tags,"
                " their number or their names in --named_labels"
            )
        reads_first = self.training and has_end and (stage.needs_data_to_start or stage.format.labels.collected)
        checks_order_first = self.once and all(map(can_be_read_again, self.sources))
        scored = self.training or any(callback.needs_labels for callback in callbacks)
        watch = next((callback.after_tokenizer for callback in callbacks if callback.after_tokenizer), None)
        data = Dataset(
            stage.format,
            through_earlier_stages(self.model, self.sources, self.on_error, scored, watch),
            rereads or reads_first or self.passes.count > 1 or checks_order_first,
            self.on_error,
            keeps_text=stage.learner.reads_text or any(callback.needs_text for callback in callbacks),
            keeps_empty=not self.training,
        )
        if not stage.has_started:
            self.model.start(self.training, data if reads_first else None)
            if stage.chosen and self.training:
                self.report(f"l2s: chose {as_command_line(stage.chosen)}")
        elif reads_first:
            stage.add_labels(data)
        for callback in callbacks:
            callback.start(self)
        return data

    def runner(self) -> Runner:
        """One that gives the callbacks what they need."""

        def before_batch(batch: Batch) -> None:
            for callback in self.callbacks:
                callback.before_batch(batch)

        def after_batch(batch: Batch) -> None:
            for callback in self.callbacks:
                callback.after_batch(batch)

        def before_example(visit: Visit) -> None:
            for watcher in watchers:
                watcher(visit)

        watchers = [callback.before_example for callback in self.callbacks if callback.before_example]
        return Runner(
            self.stage,
            after_batch,
            self.on_error,
            scored=self.training or any(callback.needs_labels for callback in self.callbacks),
            keeps_scores=any(callback.needs_scores for callback in self.callbacks),
            before_example=before_example if watchers else None,
            before_batch=before_batch,
        )

    def restart(self, data: Dataset) -> None:
        if not data.stored:  # Its bad lines will be met again.
            self.skipped = 0
        for callback in self.callbacks:
            callback.restart(self)

    def finish(self) -> None:
        for callback in self.callbacks:
            callback.finish(self)
        if self.skipped:
            self.warn(f"bad examples skipped = {self.skipped}")

    @functools.cached_property
    def contents(self) -> Contents:
        """The model to keep, once the passes are over."""
        if self.files.initial_regressor and not (self.training or self.files.predict_only_model):
            return model_file.read(self.files.initial_regressor)  # Prediction has dropped what resuming needs.
        return self.model.contents_with(self.passes.result())
