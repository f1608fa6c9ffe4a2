"""The callbacks that write what a job's options ask for: predictions, models and lists of weights."""

import functools
import itertools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.formats.text import append_text
from l2s_cli.native import Byte, Vector
from l2s_cli.reductions.answers import Answers
from l2s_cli.runtime import model_file
from l2s_cli.runtime.callbacks import Callback, Job
from l2s_cli.runtime.files import STDOUT
from l2s_cli.runtime.interrupts import Abandoned
from l2s_cli.runtime.options import OutputOptions, PassOptions


def outputs_of(job: Job) -> list[Callback]:
    files, options, answers = job.files, OutputOptions(job.settings), job.stage.answers
    outputs: list[Callback] = []
    if options.audit:
        from l2s_cli.runtime.readable import Auditing

        outputs.append(Auditing(job))
    if options.least_certain:
        outputs.append(LeastCertain(files.predictions, answers, options.least_certain))
    elif files.predictions:
        outputs.append(Output(files.predictions, answers.write))
    if files.raw_predictions:
        outputs.append(Output(files.raw_predictions, answers.write_raw, needs_scores=True))
    if options.search_confidence:
        outputs.append(Confidences(options.search_confidence, answers))
    if files.final_regressor:
        outputs.append(Saving(files.final_regressor, PassOptions(job.settings).save_per_pass))
    elif PassOptions(job.settings).save_per_pass:
        raise OptionError("--save_per_pass needs a name for the models; give one with -f")
    for path, with_names in ((options.readable_model, False), (options.invert_hash, True)):
        if path:
            from l2s_cli.runtime.readable import ReadableModel

            outputs.append(ReadableModel(job, path, with_names))
    return outputs


class Output(Callback):
    """Writes each batch as soon as it has run. The file is opened, and so emptied, only when there is one."""

    def __init__(self, path: str, write: Callable[[Batch, Vector[Byte]], None], needs_scores: bool = False) -> None:
        self.path, self.write, self.needs_scores = path, write, needs_scores
        self.buffer = Vector[int](Byte)
        self._repeating = False  # The pass under way has been written already.

    def restart(self, job: Job) -> None:
        self._repeating = True

    def after_pass(self, job: Job) -> None:
        self._repeating = False

    @functools.cached_property
    def _file(self) -> BinaryIO:
        standard = {"/dev/stderr": sys.stderr} | dict.fromkeys(STDOUT, sys.stdout)
        if self.path in standard:  # Opening it again by name would empty a file that it is appending to.
            return open(standard[self.path].fileno(), "wb", closefd=False)
        return Path(self.path).open("wb")

    def after_batch(self, batch: Batch) -> None:
        if self._repeating:
            return
        self.buffer.size = 0
        self.write(batch, self.buffer)
        if not (len(batch.visits) or len(self.buffer)):
            return
        self._put(self.buffer.tobytes())

    def _put(self, text: bytes) -> None:
        try:
            self._file.write(text)
            self._file.flush()
        except OSError as error:
            error.filename = self.path
            raise

    def finish(self, job: Job) -> None:
        self._file.close()


class Confidences(Output):
    """`--search_confidence`: a line for each example, with a number for each decision."""

    def __init__(self, path: str, answers: Answers) -> None:
        super().__init__(path, self._write, needs_scores=True)
        self.answers = answers

    def start(self, job: Job) -> None:
        self.answers.confidences(Batch([]))  # A learner that has none says so before any work is done.

    def _write(self, batch: Batch, out: Vector[Byte]) -> None:
        for confidences in self.answers.confidences(batch):
            append_text(out, " ".join(f"{confidence:.4f}" for confidence in confidences) + "\n")


class LeastCertain(Output):
    """`--least_certain`: the answers for the texts that the model is least sure of, in that order, at the end."""

    def __init__(self, path: str | None, answers: Answers, count: int) -> None:
        from l2s_cli.search.answers import Structures

        if not (path and isinstance(answers, Structures) and answers.task.format.holds_texts):
            raise OptionError("--least_certain needs l2s predict, on JSON Lines or with --format text")
        super().__init__(path, answers.write)
        self.extraction, self.count = answers.extraction, count
        self.kept: list[tuple[float, bytes]] = []

    def after_batch(self, batch: Batch) -> None:
        limit = self.kept[-1][0] if len(self.kept) == self.count else float("inf")
        for text in self.extraction.texts(batch):
            if text.certainty < limit:
                self.kept.append((text.certainty, text.as_json(certainty=text.certainty)))
        self.kept.sort(key=lambda one: one[0])
        del self.kept[self.count :]

    def finish(self, job: Job) -> None:
        self._put(b"".join(line for _, line in self.kept))
        super().finish(job)


class Saving(Callback):
    """`-f`. Any model that it saves beside that one, after a pass or a failure, gets the same permissions."""

    def __init__(self, path: str, each_pass: bool) -> None:
        self.path, self.each_pass = path, each_pass

    def after_pass(self, job: Job) -> None:
        if self.each_pass:
            path = f"{self.path}.{job.passes.done}"
            job.check_outputs({"--save_per_pass": path})
            model_file.write(path, job.model.contents(job.passes.resumable), like=self.path)

    def finish(self, job: Job) -> None:
        model_file.write(self.path, job.contents)

    def fail(self, job: Job, error: BaseException) -> None:
        if isinstance(error, Abandoned):
            error.add_note("an example would not end, so nothing was saved")
        elif job.model.has_learned:
            error.add_note(self._rescue(job))

    def _rescue(self, job: Job) -> str:
        """Save what was learned under a name that nothing has, and say so."""
        import shlex

        names = (f"{self.path}.partial{number or ''}" for number in itertools.count())
        partial = next(name for name in names if not Path(name).exists())
        try:
            model_file.write(partial, job.model.contents(), like=self.path)
        except OSError as error:
            return f"what was learned could not be saved ({error.strerror})"
        except MemoryError:
            return "what was learned could not be saved (out of memory)"
        return f"what was learned is saved: resume with -i {shlex.quote(partial)}"
