"""The task: its options, and how its answers are written."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

from l2s_cli.sdk import Option, Saved, Section, Sentence
from l2s_cli.sdk.formats import UPOS, Conllu
from l2s_cli.tasks._ranking import RankingTask
from l2s_cli.tasks.grammar.decoder import Corrector, correct
from l2s_cli.tasks.grammar.edits import Edits, corrected, phrases_of
from l2s_cli.tasks.grammar.phrases import ARTICLES

_NAMES = ("-N", "-Ns", "aN", "aNs", "theN", "theNs")
_TRAINING_RATE = 0.3
_MARGIN = 0.5  # The log-odds by which a change must win, since precision counts for more than recall.


class GrammarOptions(Section):
    title = "Grammar"
    grammar_error_rate = Option(
        0.1,
        "How often a writer errs in each article and number. Scoring injects so many; fewer make the model more wary.",
        low=1e-6,
        high=0.5,
        saved=Saved.DEFAULT,
    )
    grammar_decisions = Option(
        "joint",
        "Choose a phrase's article and number together, or each without regard to the other's correction.",
        choices=("joint", "independent"),
        saved=Saved.FIXED,
    )


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


class Grammar(RankingTask):
    """Correct the articles and noun number of parsed English, having learned from a treebank alone."""

    decoder = staticmethod(correct)
    labels_are_input = True
    exact_costs = True
    options = (GrammarOptions,)
    defaults: ClassVar[dict[str, Any]] = {"search_reduction": "softmax", "learning_rate": 0.02}

    def reader(self) -> Conllu:
        return Conllu(self.labels, gold=("head", "deprel"))

    def make_data(self) -> Corrector:
        """Training sees many errors. Scores are log-probabilities, so Bayes' rule for fewer is one subtraction."""
        options = GrammarOptions(self.settings)
        return Corrector(
            joint=options.grammar_decisions == "joint",
            training_rate=_TRAINING_RATE,
            rate=options.grammar_error_rate,
            caution=_log_odds(_TRAINING_RATE) - _log_odds(options.grammar_error_rate) + _MARGIN,
        )

    def metric(self) -> Edits:
        return Edits(self.labels)

    def preview(self, sentence: Sentence, outputs: list[int]) -> tuple[str, str]:
        phrases = phrases_of(outputs)
        return " ".join(_NAMES[one.given] for one in phrases), " ".join(_NAMES[one.chosen] for one in phrases)

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> list[dict[str, Any]]:
        return [
            {"start": one.start, "head": one.head, "article": ARTICLES[one.chosen // 2], "plural": one.chosen % 2 == 1}
            for one in phrases_of(outputs)
            if one.chosen != one.given
        ]

    def answer_text(self, sentence: Sentence, outputs: list[int]) -> str:
        edits = [one for one in phrases_of(outputs) if one.chosen != one.given]
        return " ".join(corrected(sentence.words(), sentence.column_texts(UPOS), edits) if edits else sentence.words())
