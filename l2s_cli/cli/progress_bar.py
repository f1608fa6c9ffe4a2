"""A progress bar with an estimate, for when stderr is a terminal."""

import sys
from typing import NoReturn

from tqdm import tqdm

from l2s_cli.cli.terminal import Forgiving, say
from l2s_cli.features.batch import Batch
from l2s_cli.formats.source import Source
from l2s_cli.runtime.callbacks import Callback, Job


class ProgressBar(Callback):
    """The first pass is measured in bytes of the files, and later ones in examples. A pipe has no total."""

    bar: "tqdm[NoReturn] | None" = None

    def start(self, job: Job) -> None:
        self.passes, self.sources = job.passes, [source for source in job.sources if isinstance(source, Source)]
        sizes = [source.size() for source in self.sources]
        self.size = None if None in sizes else sum(size or 0 for size in sizes)
        self.examples = self.examples_a_pass = 0
        layout = (
            "{percentage:3.0f}% |{bar}| {desc} [{elapsed}, {remaining} left]" if self.size else "{desc} [{elapsed}]"
        )
        self.bar = tqdm(
            total=self.size and job.passes.count,
            bar_format=layout,
            file=Forgiving(sys.__stderr__),
            leave=False,
            delay=0.3,
        )

    def after_batch(self, batch: Batch) -> None:
        assert self.bar is not None
        self.examples += len(batch.visits)
        if self.passes.done:
            reached = self.examples / self.examples_a_pass
        else:
            self.examples_a_pass = self.examples
            reached = sum(source.position for source in self.sources) / self.size if self.size else self.examples
        self.bar.set_description_str(f"pass {self.passes.done + 1}, {self.examples:,} examples", refresh=False)
        self.bar.update(reached - self.bar.n)

    def say(self, line: str) -> None:
        if self.bar is not None:
            self.bar.clear()
        say(line)

    def finish(self, job: Job) -> None:
        if self.bar is not None:
            self.bar.close()

    def fail(self, job: Job, error: BaseException) -> None:
        self.finish(job)
