"""Passes of training in this process, over the examples in an order that suits an online learner."""

from l2s_cli.runtime.batching import Batching
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.dataset import Dataset
from l2s_cli.runtime.options import PassOptions
from l2s_cli.runtime.ordering import LabelSample
from l2s_cli.runtime.tally import Tally


def order_fault(job: Job, labels: LabelSample) -> str | None:
    """Why the job's examples must be shuffled, if they must."""
    options = PassOptions(job.settings)
    is_periodic = job.passes.holds_out and options.holdout_after is None
    return None if options.keep_order else labels.fault(options.holdout_period if is_periodic else None)


class LocalTraining:
    """The order is judged beforehand if the data is at hand, and otherwise by the first pass, which may be made again.

    So data in an ordinary order is read once, and streams.
    """

    def __init__(self, job: Job, data: Dataset) -> None:
        self.job, self.data, self.runner = job, data, job.runner()
        self.batching = Batching(job.stage, job.passes.holds_out)

    def one_pass(self) -> tuple[Tally, Tally]:
        """The totals of the examples that were trained on, and of those held out."""
        if self.job.passes.done or PassOptions(self.job.settings).keep_order:
            return self._train()
        if self.data.stored or (self.job.once and self.data.store):
            if fault := order_fault(self.job, LabelSample().read(self.data)):
                self._shuffle(f"{fault}, so they are shuffled")
            return self._train()
        return self._first_pass()

    def _train(self) -> tuple[Tally, Tally]:
        return self.runner.train(self.batching.batches(self.data))

    def _shuffle(self, reason: str) -> None:
        self.job.report(f"l2s: {reason}")
        self.batching = Batching(self.job.stage, self.job.passes.holds_out, harmful_order=True)

    def _first_pass(self) -> tuple[Tally, Tally]:
        job, labels = self.job, LabelSample()
        untrained = job.stage.contents() if self.data.can_be_read_again else None
        totals = self.runner.train(self.batching.batches(labels.watch(self.data)))
        if not (fault := order_fault(job, labels)):
            return totals
        if untrained is None:
            job.warn(f"{fault}, which spoils the model; give a file or a list, which l2s can shuffle, and not a stream")
            return totals
        self._shuffle(f"{fault}, so training starts again with them shuffled")
        if "format" in untrained["learner"]:  # What the reader has found out about the data still holds.
            untrained["learner"]["format"] = job.stage.format.state()
        job.stage.restore(untrained)
        job.restart(self.data)
        return self._train()
