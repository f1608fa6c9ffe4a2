"""The callbacks that show weights to people: `--readable_model`, `--invert_hash` and `--audit`."""

import sys
from typing import cast

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.formats.vw_names import FeatureNames
from l2s_cli.formats.vw_text import VwText
from l2s_cli.reductions.answers import Kind
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.runtime.atomic import write_atomically
from l2s_cli.runtime.audit import Audit
from l2s_cli.runtime.callbacks import Callback, Job
from l2s_cli.runtime.files import STDOUT
from l2s_cli.runtime.inspection import UNNAMED, feature_names, has_names
from l2s_cli.runtime.weight_list import list_weights


class ReadableModel(Callback):
    """Lists the weights at the end, `with_names` for the features that the first pass met."""

    def __init__(self, job: Job, path: str, with_names: bool) -> None:
        self.path, self.passes, self.needs_text = path, job.passes, with_names
        if with_names and not has_names(job.stage):
            raise OptionError(f"{UNNAMED}; use --readable_model in place of --invert_hash")

    def start(self, job: Job) -> None:
        self.names = feature_names(job.stage) if self.needs_text else None

    def after_batch(self, batch: Batch) -> None:
        if self.names and not self.passes.done:
            for block in batch.blocks:
                self.names.learn(block)

    def finish(self, job: Job) -> None:
        text = b"".join(list_weights(job.contents["stages"][-1], job.stage.learner, self.names))
        if self.path in STDOUT:
            sys.stdout.buffer.write(text)
        else:
            write_atomically(self.path, text)


class Auditing(Callback):
    needs_text = True

    def __init__(self, job: Job) -> None:
        if job.stage.answers.kind is Kind.STRUCTURE:
            raise OptionError("--audit does not work under search; -r gives the scores, and --invert_hash the weights")
        assert isinstance(job.stage.format, VwText)  # Flat learners read nothing else.
        self.before_example = Audit(cast(FlatLearner, job.stage.learner), FeatureNames(job.stage.format))

    def after_batch(self, batch: Batch) -> None:
        sys.stdout.buffer.flush()
