"""A line on stderr after each pass of training, with the task's own score and the data that it was measured on."""

from l2s_cli.features.batch import Batch
from l2s_cli.metrics.answers import Misaligned
from l2s_cli.metrics.metric import Metric
from l2s_cli.runtime.callbacks import Callback, Job, Say
from l2s_cli.runtime.results import shown
from l2s_cli.search.answers import Structures


class PassLines(Callback):
    """It scores the answers that training gives anyway: those for the holdout if there is one, or else all of them.

    It shows the loss where workers see the examples, and for a task with a reader of its own, whose metric may be slow.
    """

    needs_text = True

    def __init__(self, say: Say) -> None:
        self.say = say

    def start(self, job: Job) -> None:
        self.holds_out, answers = job.passes.holds_out, job.stage.answers
        is_scored = job.stage.format.name and not (job.dev or job.is_distributed)
        self.metric: Metric | None = answers.task.metric() if is_scored and isinstance(answers, Structures) else None

    def restart(self, job: Job) -> None:
        self.start(job)

    def after_batch(self, batch: Batch) -> None:
        if self.metric is None:
            return
        if self.holds_out:
            visits, blocks = batch.visits.array(), batch.blocks
            batch = Batch([]).set(visits=visits[visits["learn"] == 0], outputs=batch.outputs.array())
            batch.blocks = blocks
        try:
            if len(batch.visits):
                self.metric.add(batch)
        except Misaligned:
            self.metric = None

    def after_pass(self, job: Job) -> None:
        if job.dev:  # The dev set has a line of its own.
            return
        losses, metric = job.stage.curve[-1], self.metric
        data = "holdout" if "holdout" in losses else "training"
        name, value = "loss", losses[data]
        if metric and metric.headline and self.holds_out == (data == "holdout"):
            name, value = metric.headline, metric.results()[metric.headline]
        where = "held-out examples" if data == "holdout" else "training data"
        self.say(f"pass {job.passes.done} of {job.passes.count}: {name} {shown(name, value)} on the {where}")
        self.start(job)

    def finish(self, job: Job) -> None:
        passes = job.passes
        if passes.done and passes.trained.unlabelled_lines:
            self.say(f"tokens without a label = {passes.trained.unlabelled_lines // passes.done}")
        if passes.best is not None:
            self.say(f"kept the model of pass {passes.best['passes'] - job.stage.passes + passes.done}")
