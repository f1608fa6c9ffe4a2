"""Summarization within a budget of words, trained for ROUGE-2. See docs/summarization.md."""

from typing import Any, ClassVar

from l2s_cli.sdk import Option, Saved, Section, Sentence
from l2s_cli.tasks._documents import DocumentTask
from l2s_cli.tasks.summarize.collection import Collections, references
from l2s_cli.tasks.summarize.decoder import Workspace, grow_summary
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
    labels_are_input = True
    options = (SummaryOptions,)
    defaults: ClassVar[dict[str, Any]] = DocumentTask.defaults | {"search_reduction": "csoaa", "learning_rate": 0.002}

    def reader(self) -> Collections:
        return Collections(self.labels, needs_trees=SummaryOptions(self.settings).summary_method == "vine")

    def make_data(self) -> Workspace:
        options = SummaryOptions(self.settings)
        summary, extracts = Summary(options.summary_words), options.summary_method == "extract"
        return Workspace(extracts=extracts, summary=summary, lookahead=Lookahead(), coverage=Coverage())

    def metric(self) -> Rouge:
        return Rouge(self.labels)

    def answer_text(self, sentence: Sentence, outputs: list[int]) -> str:
        return " ".join(sentence.words(outputs))

    def preview(self, sentence: Sentence, outputs: list[int]) -> tuple[str, str]:
        return "".join(references(sentence.document())[:1]).strip(), self.answer_text(sentence, outputs)
