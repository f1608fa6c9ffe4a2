from l2s_cli.features.block import MISSING
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence
from l2s_cli.tasks._tagger import allowed_at, cross_with_label
from l2s_cli.tasks.sequence import Rules, Sequence


def tag_by_costs(search: Search, sentence: Sentence, rules: Rules) -> None:
    costs = search.scratch(search.actions(), 0.0)
    for position in search.steps(len(sentence)):
        token, previous = sentence[position], search.action_at(position - 1)
        allowed = allowed_at(rules.transitions, sentence, position, previous)
        known = len(allowed) if search.needs_reference and token.labelled else 0
        for place in range(known):
            costs[place] = allowed[place] != token.label
        if rules.templated:
            cross_with_label(search, token, previous)
        label = search.predict(token, reference=MISSING, allowed=allowed, costs=costs[:known])
        search.loss(token.labelled and label != token.label)
        search.output(label)


class SequenceCostToGo(Sequence):
    """Label each token, stating each action's cost in place of a reference."""

    decoder = staticmethod(tag_by_costs)
    lists_actions = True
