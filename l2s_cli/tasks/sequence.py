from typing import Any, ClassVar

from l2s_cli.features.block import MISSING
from l2s_cli.metrics.metric import Metric
from l2s_cli.metrics.spans import tagging_metric
from l2s_cli.native import Struct
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks._tagger import Tagger, cross_with_label
from l2s_cli.tasks._transitions import NO_SEQUENCE, Transitions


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
            allowed = rules.transitions.after(previous, len(sentence) - position - 1)
            if not len(allowed):
                token.reject(NO_SEQUENCE)
            label = search.predict(token, reference=token.label if token.label in allowed else MISSING, allowed=allowed)
        else:
            label = search.predict(token, reference=token.label)
        search.loss(token.labelled and label != token.label)
        search.output(label)


class Sequence(Tagger):
    """Label each token, left to right, for Hamming loss."""

    decoder = staticmethod(tag)
    hamming = True
    column_defaults: ClassVar[dict[str, Any]] = {"search_history_length": 2, "search_max_bias_ngram_length": 2}

    def start(self, training: bool) -> None:
        follows = self.allowed_labels()
        self.data = Rules(templated=self.templated, constrained=follows is not None)
        if follows is not None:
            self.data.set(transitions=Transitions(follows))

    def metric(self) -> Metric:
        return tagging_metric(self.labels)
