"""The lemmatizer's format, its score, and what it keeps in the model."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from l2s_cli.sdk import Block, ExampleMetric, Format, Labels, Metric, Sentence, Settings
from l2s_cli.sdk.formats import LEMMA, ConlluText
from l2s_cli.tasks._dictionary import DictionaryTask
from l2s_cli.tasks.lemmatizer.decoder import Lemmatizer, lemmatize
from l2s_cli.tasks.lemmatizer.edits import Edits
from l2s_cli.tasks.lemmatizer.spelling import CASINGS, Spelling, enter_capitals, enter_lemmas

_SHOWN = 6


class LemmaAccuracy(ExampleMetric):
    """As the official UD scorer has it, a lemma is right wherever the gold one is _."""

    headline = "lemma"
    right = words = 0

    def count(self, sentence: Sentence, outputs: list[int]) -> None:
        golds = (unicodedata.normalize("NFC", gold) for gold in sentence.column_texts(LEMMA))
        self.right += sum(gold in (lemma, "_") for gold, lemma in zip(golds, ConlluText.texts(outputs)))
        self.words += len(sentence)

    def results(self) -> dict[str, Any]:
        return {"lemma": 100 * self.right / self.words, "tokens": self.words}


class lemmatizer(DictionaryTask):
    """Give each word of CoNLL-U its lemma, from its form and its tags."""

    decoder = staticmethod(lemmatize)
    defaults: ClassVar[dict[str, Any]] = {
        "search_history_length": 0,
        "search_reduction": "softmax",
        "learning_rate": 0.1,
    }

    def __init__(self, settings: Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.labels, self.edits = self.format.labels, Edits()

    def reader(self) -> Format:
        return ConlluText(LEMMA)

    def survey(self, blocks: Iterable[Block]) -> None:
        spelling = Spelling(dictionary=self.dictionary, edits=self.edits)
        for enter in (enter_capitals, enter_lemmas):
            for sentence, fold in self.dictionary.in_folds(blocks, self.labels):
                enter(spelling, sentence, fold)

    def state(self) -> dict[str, Any]:
        return super().state() | self.edits.state()

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.edits.restore(state)

    def actions(self) -> dict[str, int]:
        return {"edit": 1, "casing": len(CASINGS)}

    def make_data(self) -> Lemmatizer:
        return Lemmatizer(spelling=Spelling(dictionary=self.dictionary, edits=self.edits))

    def metric(self) -> Metric:
        return LemmaAccuracy(self.labels)

    def preview(self, sentence: Sentence, outputs: list[int]) -> tuple[str, str]:
        return " ".join(sentence.column_texts(LEMMA)[:_SHOWN]), " ".join(ConlluText.texts(outputs)[:_SHOWN])

    def answer(self, outputs: list[int], label: Callable[[int], Any]) -> list[str]:
        return ConlluText.texts(outputs)
