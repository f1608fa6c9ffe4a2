"""ROUGE of the summaries as they are printed, averaged over each document's references and then over documents."""

from typing import Any

from l2s_cli.sdk import ExampleMetric, Labels, Sentence
from l2s_cli.sdk.metrics import rouge_recall, rouge_terms
from l2s_cli.tasks.summarize.collection import count_words, references


class Rouge(ExampleMetric):
    headline = "rouge_2"

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        self.totals = {"rouge_2": 0.0, "rouge_1": 0.0, "words": 0.0}
        self.documents = 0

    def count(self, sentence: Sentence, outputs: list[int]) -> None:
        summary, wanted = " ".join(sentence.words(outputs)), list(map(rouge_terms, references(sentence.document())))
        self.documents += 1
        self.totals["words"] += count_words(summary)
        for size in (1, 2):
            self.totals[f"rouge_{size}"] += 100 * rouge_recall(rouge_terms(summary), wanted, size)

    def results(self) -> dict[str, Any]:
        means = {name: total / max(self.documents, 1) for name, total in self.totals.items()}
        return means | {"documents": self.documents}
