from typing import Any, ClassVar

import numpy as np

from l2s_cli.features.block import MISSING
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.spans import tagging_metric
from l2s_cli.native import Struct
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks._tagger import Tagger, allowed_at, cross_with_label
from l2s_cli.tasks._transitions import Transitions


class Rules(Struct):
    templated: bool
    constrained: bool
    transitions: Transitions


def tag(search: Search, sentence: Sentence, rules: Rules) -> None:
    for position in search.steps(len(sentence)):
        token, previous = sentence[position], search.action_at(position - 1)
        if rules.templated:
            cross_with_label(search, token, previous)
        if rules.constrained:
            allowed = allowed_at(rules.transitions, sentence, position, previous)
            label = search.predict(token, reference=token.label if token.label in allowed else MISSING, allowed=allowed)
        else:
            label = search.predict(token, reference=token.label)
        search.loss(token.labelled and label != token.label)
        search.output(label)


class Sequence(Tagger):
    """Label each token, left to right, for Hamming loss."""

    decoder = staticmethod(tag)
    hamming = True
    lists_actions = False  # Whether its decoder needs `transitions` even when all are allowed.
    column_defaults: ClassVar[dict[str, Any]] = {"search_history_length": 2, "search_max_bias_ngram_length": 2}

    def start(self, training: bool) -> None:
        follows = self.follows = self.allowed_labels()
        self.data = Rules(templated=self.templated, constrained=follows is not None)
        if follows is not None or self.lists_actions:
            anything = np.ones((self.labels.count + 1,) * 2, np.bool_)
            self.data.set(transitions=Transitions(anything if follows is None else follows))

    def metric(self) -> Metric:
        return tagging_metric(self.labels)
