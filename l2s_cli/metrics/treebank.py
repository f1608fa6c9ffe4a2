"""The accuracy of a tagger on CoNLL-U, as the official UD scorer gives it.

Every word counts, with _ as a value. FEATS is compared by its universal features in any order, DEPREL without its
subtype, and a lemma is right wherever the gold one is _.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from l2s_cli.features.batch import Batch
from l2s_cli.features.block import MISSING
from l2s_cli.formats.conllu import Conllu
from l2s_cli.metrics.accuracy import Accuracy
from l2s_cli.metrics.answers import answers
from l2s_cli.metrics.confusion import Confusion
from l2s_cli.metrics.percentages import percent

_UNIVERSAL_FEATURES = {"Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender"}
_UNIVERSAL_FEATURES |= {"Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex"}
_UNIVERSAL_FEATURES |= {"Tense", "VerbForm", "Voice"}


def _compared(column: str, value: str) -> str:
    if column == "feats":
        return "|".join(sorted(one for one in value.split("|") if one.partition("=")[0] in _UNIVERSAL_FEATURES))
    return value.partition(":")[0] if column == "deprel" else value


def agree(columns: Sequence[str], gold: Sequence[str], predicted: Sequence[str]) -> list[bool]:
    return [
        _compared(column, truth) == _compared(column, answer) or (column, truth) == ("lemma", "_")
        for column, truth, answer in zip(columns, gold, predicted)
    ]


class TreebankAccuracy(Accuracy):
    """`accuracy` asks for all of a joint label's columns to be right. Each also gets a score under its own name."""

    def __init__(self, format: Conllu) -> None:
        super().__init__(format.labels)
        self.labels, self.columns = format.labels, [format.names[column] for column in format.columns]
        self.unlabelled = Confusion(format.labels.all_names)  # Only their predictions count.

    def add(self, batch: Batch) -> None:
        gold, predicted, _ = answers(batch, unlabelled=True)
        self.confusion.add(gold[gold != MISSING], predicted[gold != MISSING])
        self.unlabelled.add(predicted[gold == MISSING], predicted[gold == MISSING])

    def results(self) -> dict[str, Any]:
        parts, empty = self.labels.parts_of, ["_"] * len(self.columns)
        pairs = [(parts(gold), parts(answer), count) for (gold, answer), count in self.confusion.cells().items()]
        pairs += [(empty, parts(answer), count) for (_, answer), count in self.unlabelled.cells().items()]
        counts = np.array([count for _, _, count in pairs], int)
        right = np.array([agree(self.columns, gold, answer) for gold, answer, _ in pairs], bool)
        right, total = right.reshape(-1, len(self.columns)), int(counts.sum())
        scores = {"accuracy": percent(counts[right.all(axis=1)].sum(), total)}
        if len(self.columns) > 1:
            scores |= {name: percent(counts[column].sum(), total) for name, column in zip(self.columns, right.T)}
        return super().results() | scores | {self.unit: total}
