"""ROUGE of the summaries as they are printed, averaged over each document's references and then over documents."""

from typing import Any

from l2s_cli.features.batch import Batch
from l2s_cli.formats.documents import Document
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.rouge import recall, terms
from l2s_cli.tasks.summarize.collection import count_words, references, summary_text


class Rouge(Metric):
    headline = "rouge_2"

    def __init__(self) -> None:
        self.totals = {"rouge_2": 0.0, "rouge_1": 0.0, "words": 0.0}
        self.documents = 0

    def add(self, batch: Batch) -> None:
        for visit in batch.visits:
            if wanted := list(map(terms, references(Document.of(visit)))):
                summary = summary_text(batch, visit)
                self.documents += 1
                self.totals["words"] += count_words(summary)
                for size in (1, 2):
                    self.totals[f"rouge_{size}"] += 100 * recall(terms(summary), wanted, size)

    def results(self) -> dict[str, Any]:
        means = {name: total / max(self.documents, 1) for name, total in self.totals.items()}
        return means | {"documents": self.documents}
