from l2s_cli.sdk import MISSING, Search, Sentence
from l2s_cli.sdk.tagger import Tagger, TagSet


def tag(search: Search, sentence: Sentence, tags: TagSet) -> None:
    for position in search.steps(len(sentence)):
        token, previous = sentence[position], search.action_at(position - 1)
        tags.add_label_features(search, token, previous)
        if tags.constrained:
            allowed = tags.allowed(sentence, position, previous)
            label = search.predict(token, reference=token.label if token.label in allowed else MISSING, allowed=allowed)
        else:
            label = search.predict(token, reference=token.label)
        search.loss(token.labelled and label != token.label)
        search.output(label)


class Sequence(Tagger):
    """Label each token, left to right, for Hamming loss."""

    decoder = staticmethod(tag)
    exact_costs = True
