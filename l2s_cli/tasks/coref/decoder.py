"""Left-linking: each mention in turn links to one earlier mention, or starts a cluster.

The latent model (Chang, Samdani and Roth, 2013) takes the best link, and learns from whichever right link it
scores highest. Its probabilistic form (Samdani, Chang and Roth, 2014) has P(link) ∝ exp(score / γ), and joins the
cluster whose links are likeliest in sum. The weights hold w / γ, so γ shows only in the costs and the step size.
The two baselines classify each pair on its own.
"""

from l2s_cli.sdk import Search, Sentence, Struct, Vector, inline, kernel
from l2s_cli.tasks.coref.clusters import Clusters, Member, begin, join, list_antecedents
from l2s_cli.tasks.coref.features import add_link, add_new_cluster
from l2s_cli.tasks.coref.mentions import Mentions

LATENT, PROBABILISTIC, PAIRWISE, ALL_LINKS = range(4)
_APART, _TOGETHER = 1, 2
_FALSE_LINK, _FALSE_NEW, _WRONG_LINK = 1.0, 1.5, 1.0


class Linker(Struct):
    model: int
    gamma: float
    constrained: bool
    mentions: Mentions
    # For one decision, by candidate.
    antecedents: Vector[int]
    costs: Vector[float]
    groups: Vector[int]
    scores: Vector[float]


class Progress(Struct):
    clusters: int  # How many there are so far.


@inline
def _is_right(mentions: Mentions, index: int, earlier: int) -> bool:
    return earlier < index and mentions[earlier].entity == mentions[index].entity


@kernel
def _set_costs(linker: Linker, index: int) -> None:
    """Where no candidate is of the mention's entity, a new cluster is right."""
    has_antecedent = False
    for earlier in linker.antecedents:
        has_antecedent = has_antecedent or _is_right(linker.mentions, index, earlier)
    for earlier in linker.antecedents:
        if earlier == index:
            cost = _FALSE_NEW if has_antecedent else 0.0
        else:
            cost = 0.0 if _is_right(linker.mentions, index, earlier) else _WRONG_LINK if has_antecedent else _FALSE_LINK
        linker.costs.push(cost / linker.gamma)


@kernel
def _link_jointly(search: Search, linker: Linker, clusters: Clusters, index: int) -> int:
    linker.costs.size = linker.groups.size = 0
    if search.needs_features:
        list_antecedents(clusters, linker.mentions, index, linker.constrained, linker.antecedents)
        for earlier in linker.antecedents:
            search.candidate(earlier + 1)
            if earlier == index:
                add_new_cluster(search, linker.mentions, index)
            else:
                add_link(search, linker.mentions, clusters, index, earlier)
            if linker.model == PROBABILISTIC:
                linker.groups.push(clusters[earlier].cluster)
    if search.needs_reference:
        _set_costs(linker, index)
    return search.predict(costs=linker.costs.array(), groups=linker.groups.array()) - 1


@kernel
def _link_by_pairs(search: Search, linker: Linker, clusters: Clusters, index: int) -> int:
    """The antecedent with the best positive score; for all-links, with the best sum over its cluster."""
    mentions, antecedents, scores = linker.mentions, linker.antecedents, linker.scores
    list_antecedents(clusters, mentions, index, linker.constrained, antecedents)
    scores.zeros(len(antecedents))
    for place in range(1, len(antecedents)):
        search.candidate(_APART)
        add_new_cluster(search, mentions, index)
        search.candidate(_TOGETHER)
        add_link(search, mentions, clusters, index, antecedents[place])
        search.predict(reference=_TOGETHER if _is_right(mentions, index, antecedents[place]) else _APART)
        first = place
        if linker.model == ALL_LINKS:
            first = 1
            while clusters[antecedents[first]].cluster != clusters[antecedents[place]].cluster:
                first += 1
        scores[first] += search.score(_TOGETHER) - search.score(_APART)
    return antecedents[int(scores.array().argmax())]


def link_mentions(search: Search, document: Sentence, linker: Linker) -> None:
    """Its loss is the share of mentions that are linked wrongly, or not at all though their entity is old."""
    mentions = linker.mentions
    if search.first_run:
        mentions.read(document)
    progress, clusters = search.state(Progress), search.records(Member, len(mentions))
    for index in search.steps(len(mentions)):
        begin(clusters[index])
        if linker.model >= PAIRWISE:
            earlier = _link_by_pairs(search, linker, clusters, index)
        else:
            earlier = _link_jointly(search, linker, clusters, index)
        if earlier == index:
            progress.clusters += 1
            clusters[index].number = progress.clusters
            cluster, is_wrong = index, mentions[index].is_anaphoric
        else:
            cluster, is_wrong = clusters[earlier].cluster, not _is_right(mentions, index, earlier)
        join(clusters, mentions, index, cluster)
        search.output(clusters[cluster].number)
        search.loss(is_wrong / len(mentions))
