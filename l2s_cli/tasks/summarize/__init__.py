"""Summarization within a budget of words, trained for ROUGE-2. See docs/summarization.md."""

from typing import Any, ClassVar

from l2s_cli.features.batch import Batch, Visit
from l2s_cli.formats.documents import Document
from l2s_cli.formats.format import Format
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.metric import Metric
from l2s_cli.options import Option, Saved, Section, Settings
from l2s_cli.tasks._documents import DocumentTask
from l2s_cli.tasks.summarize.collection import Collections, references, summary_text
from l2s_cli.tasks.summarize.decoder import Grower, grow_summary
from l2s_cli.tasks.summarize.features import Coverage
from l2s_cli.tasks.summarize.reference import Lookahead
from l2s_cli.tasks.summarize.scores import Rouge
from l2s_cli.tasks.summarize.summary import Summary


class SummaryOptions(Section):
    title = "Summarization"
    summary_words = Option(
        100, "The most words in a summary, punctuation aside.", low=1, high=2000, metavar="N", saved=Saved.DEFAULT
    )
    summary_method = Option(
        "vine", "Grow parts of dependency trees, or take sentences.", choices=("vine", "extract"), saved=Saved.FIXED
    )


class summarize(DocumentTask):
    """Summarize a parsed document by vine growth or sentence extraction."""

    decoder = staticmethod(grow_summary)
    renews_data = True
    options = (SummaryOptions,)
    defaults: ClassVar[dict[str, Any]] = DocumentTask.defaults | {"search_reduction": "csoaa", "learning_rate": 0.002}

    def __init__(self, settings: Settings, labels: Labels) -> None:
        options = SummaryOptions(settings)
        self.extracts, self.words = options.summary_method == "extract", options.summary_words
        super().__init__(settings, labels)

    def start(self, training: bool) -> None:
        summary = Summary(self.words)
        self.data = Grower(extracts=self.extracts, summary=summary, lookahead=Lookahead(), coverage=Coverage())

    def reader(self) -> Format:
        return Collections(self.labels, needs_trees=not self.extracts)

    def metric(self) -> Metric:
        return Rouge()

    def describe(self, batch: Batch, visit: Visit) -> tuple[str, str]:
        return "".join(references(Document.of(visit))[:1]).strip(), summary_text(batch, visit)
