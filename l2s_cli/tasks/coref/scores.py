"""MUC, B³ and CEAF-e for two clusterings of the same mentions, with counts summed over documents.

With n_kr the mentions that gold cluster k shares with predicted cluster r, and |k| and |r| their sizes, recall is

    MUC     Σ (n_kr − 1) over n_kr > 0,  divided by Σ (|k| − 1)
    B³      Σ n_kr² / |k|,  divided by the number of mentions
    CEAF-e  the best one-to-one sum of 2·n_kr / (|k| + |r|),  divided by the number of gold clusters

and precision swaps the sides. The CoNLL score is the mean of the three F1.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.sdk import ExampleMetric, Labels, OptionError, Sentence
from l2s_cli.sdk.metrics import Mark, Sketch, Structure, percent
from l2s_cli.tasks.coref.annotation import gold_spans

_NAMES = ("muc", "b_cubed", "ceaf_e")


def _best_matching(rows: NDArray[Any], columns: NDArray[Any], gains: NDArray[Any]) -> float:
    """The largest total gain of a one-to-one matching in a sparse graph.

    scipy matches every row, so each gets a spare column of no gain. It takes 0 for no edge, so all gains get 1 more.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    spare = np.arange(rows.max() + 1)
    places = np.r_[rows, spare].astype(np.int32), np.r_[columns, columns.max() + 1 + spare].astype(np.int32)
    graph = csr_array((np.r_[gains + 1, np.ones(len(spare))], places))
    return float(graph[min_weight_full_bipartite_matching(graph, maximize=True)].sum()) - len(spare)


class Coreference(ExampleMetric):
    headline = "conll_f1"

    def __init__(self, labels: Labels) -> None:
        if not find_spec("scipy"):
            raise OptionError("scoring coreference needs scipy: pip install 'l2s-cli[coref]'")
        super().__init__(labels)
        # For each measure, recall's numerator and denominator, then precision's.
        self.counts = np.zeros((len(_NAMES), 4))
        self.documents = self.mentions = 0

    def count(self, sentence: Sentence, outputs: list[int]) -> None:
        self.add_document([span.entity for span in gold_spans(sentence.document())], outputs)

    def add_document(self, gold: Sequence[int], predicted: Sequence[int]) -> None:
        """Each gives the mentions' clusters."""
        total = len(gold)
        self.documents, self.mentions = self.documents + 1, self.mentions + total
        if not total:
            return
        _, keys, key_sizes = np.unique(gold, return_inverse=True, return_counts=True)
        _, responses, response_sizes = np.unique(predicted, return_inverse=True, return_counts=True)
        (k, r), shared = np.unique([keys, responses], axis=1, return_counts=True)
        links = total - len(shared)
        matched = _best_matching(k, r, 2 * shared / (key_sizes[k] + response_sizes[r]))
        self.counts += [
            (links, total - len(key_sizes), links, total - len(response_sizes)),
            (np.sum(shared**2 / key_sizes[k]), total, np.sum(shared**2 / response_sizes[r]), total),
            (matched, len(key_sizes), matched, len(response_sizes)),
        ]

    def draw(self, sentence: Sentence, outputs: list[int]) -> Sketch:
        """Each mention is labelled with the place of its cluster's first, so that the two sides can agree."""
        spans = gold_spans(sentence.document())

        def structure(entities: Sequence[int]) -> Structure:
            firsts: dict[int, int] = {}
            labels = [str(firsts.setdefault(entity, place)) for place, entity in enumerate(entities, 1)]
            return Structure([Mark(span.first, span.last, label) for span, label in zip(spans, labels)])

        return Sketch(sentence.words(), structure([span.entity for span in spans]), structure(outputs))

    def results(self) -> dict[str, Any]:
        measures = {}
        for name, (found, wanted, right, given) in zip(_NAMES, self.counts.tolist()):
            recall, precision = percent(found, wanted), percent(right, given)
            f1 = 2 * precision * recall / (precision + recall or 1)
            measures[name] = {"precision": precision, "recall": recall, "f1": f1}
        mean = sum(measure["f1"] for measure in measures.values()) / len(measures)
        return {"conll_f1": mean, "documents": self.documents, "mentions": self.mentions, "measures": measures}
