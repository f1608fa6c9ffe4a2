"""Weights for people to read: `--readable_model`, `--invert_hash` and `--audit`."""

import sys
from typing import TYPE_CHECKING

from l2s_cli.cli.files import STDOUT
from l2s_cli.errors import OptionError
from l2s_cli.formats.vw_text import VwText
from l2s_cli.options import File, Option, Section
from l2s_cli.reductions.flat import FlatLearner
from l2s_cli.runtime.atomic import write_atomically

if TYPE_CHECKING:
    from l2s_cli.cli.job import Job
    from l2s_cli.features.batch import Batch
    from l2s_cli.formats.vw_names import FeatureNames
    from l2s_cli.runtime.model import Contents


class Options(Section):
    title = "Output"
    readable_model = Option[str | None](None, "Write the weights here as text.", file=File.WRITTEN)
    invert_hash = Option[str | None](None, "The same, with the names of the features in the data.", file=File.WRITTEN)
    audit = Option(False, "Print each example's scores, features and weights.", short="-a")


def _write_at_end(job: "Job", option: str, path: str, names: "FeatureNames | None") -> None:
    from l2s_cli.cli.weight_list import list_weights

    def write(contents: "Contents") -> None:
        text = b"".join(list_weights(contents, job.model.learner, names))
        if path in STDOUT:
            sys.stdout.buffer.write(text)
        else:
            write_atomically(path, text)

    job.writes[option] = path
    job.at_end.append(write)


def attach(job: "Job") -> None:
    options, learner = Options(job.model.settings), job.model.learner
    if options.readable_model:
        _write_at_end(job, "--readable_model", options.readable_model, None)
    if not options.invert_hash and not options.audit:
        return
    if not isinstance(learner.format, VwText):
        raise OptionError("--invert_hash and --audit name the features of VW text only; try `l2s inspect`")
    from l2s_cli.formats.vw_names import FeatureNames

    names = FeatureNames(learner.format)

    def note_names(batch: "Batch") -> None:
        for block in batch.blocks if not job.passes.done else ():
            names.learn(block)

    if options.invert_hash:
        _write_at_end(job, "--invert_hash", options.invert_hash, names)
        job.passes.observers.append(note_names)
    if options.audit:
        if not isinstance(learner, FlatLearner):
            raise OptionError("--audit does not work under search; -r gives the scores, and --invert_hash the weights")
        from l2s_cli.cli.audit import Audit

        learner.before_each = Audit(learner, names, job.training)
        job.passes.observers.insert(0, lambda _: sys.stdout.buffer.flush())
