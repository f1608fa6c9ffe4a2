"""`--least_certain`: the texts that a model is least sure of, which are the best to label next."""

import bisect

from l2s_cli.errors import OptionError
from l2s_cli.features.batch import Batch
from l2s_cli.reductions.answers import Answers
from l2s_cli.runtime.callbacks import Job
from l2s_cli.runtime.outputs import Output
from l2s_cli.search.answers import Structures


class LeastCertain(Output):
    """It keeps only so many answers, and writes them at the end, the least certain first."""

    def __init__(self, path: str | None, answers: Answers, count: int) -> None:
        if not (path and isinstance(answers, Structures) and answers.task.format.holds_texts):
            raise OptionError("--least_certain needs l2s predict, on JSON Lines or with --format text")
        super().__init__(path, answers.write)
        self.extraction, self.count = answers.extraction, count
        self.kept: list[tuple[float, bytes]] = []

    def after_batch(self, batch: Batch) -> None:
        for text in self.extraction.texts(batch):
            if len(self.kept) < self.count or text.certainty < self.kept[-1][0]:
                answer = (text.certainty, text.as_json(certainty=text.certainty))
                bisect.insort(self.kept, answer, key=lambda one: one[0])
                del self.kept[self.count :]

    def finish(self, job: Job) -> None:
        self._put(b"".join(line for _, line in self.kept))
        super().finish(job)
