from l2s_cli.sdk import MISSING, Search, Sentence
from l2s_cli.sdk.tagger import Tagger, TagSet


def tag_by_costs(search: Search, sentence: Sentence, tags: TagSet) -> None:
    costs = search.scratch(search.actions(), 0.0)
    for position in search.steps(len(sentence)):
        token, previous = sentence[position], search.action_at(position - 1)
        allowed = tags.allowed(sentence, position, previous)
        known = 0
        if search.needs_reference and token.labelled:
            known = len(allowed)
            for place in range(known):
                costs[place] = allowed[place] != token.label
        tags.add_label_features(search, token, previous)
        label = search.predict(token, reference=MISSING, allowed=allowed, costs=costs[:known])
        search.loss(token.labelled and label != token.label)
        search.output(label)


class SequenceCostToGo(Tagger):
    """Label each token, stating each action's cost in place of a reference."""

    decoder = staticmethod(tag_by_costs)
    exact_costs = True
    lists_actions = True
