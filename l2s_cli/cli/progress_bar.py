"""A progress bar with an estimate, for when stderr is a terminal."""

import sys
from collections.abc import Sequence

from tqdm import tqdm

from l2s_cli.features.batch import Batch
from l2s_cli.formats.source import Source
from l2s_cli.runtime.passes import Passes


class ProgressBar:
    """The first pass is measured in bytes of the files, and later ones in examples. A pipe has no total."""

    def __init__(self, passes: Passes, sources: Sequence[Source]) -> None:
        self.passes, self.sources = passes, sources
        sizes = [source.size() for source in sources]
        self.size = None if None in sizes else sum(size or 0 for size in sizes)
        self.examples = self.examples_a_pass = 0
        layout = (
            "{percentage:3.0f}% |{bar}| {desc} [{elapsed}, {remaining} left]" if self.size else "{desc} [{elapsed}]"
        )
        self.bar = tqdm(total=self.size and passes.count, bar_format=layout, file=sys.stderr, leave=False, delay=0.3)

    def __call__(self, batch: Batch) -> None:
        self.examples += len(batch.visits)
        if self.passes.done:
            reached = self.examples / self.examples_a_pass
        else:
            self.examples_a_pass = self.examples
            reached = sum(source.position for source in self.sources) / self.size if self.size else self.examples
        self.bar.set_description_str(f"pass {self.passes.done + 1}, {self.examples:,} examples", refresh=False)
        self.bar.update(reached - self.bar.n)

    def print(self, line: str) -> None:
        self.bar.clear()
        print(line, file=sys.stderr)

    def close(self) -> None:
        self.bar.close()
