"""The clusters built so far, the antecedents worth scoring, and the rules that force or forbid a link."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from l2s_cli.native import Vector, inline, kernel
from l2s_cli.search.interface import Search
from l2s_cli.tasks.coref import english as en
from l2s_cli.tasks.coref.mentions import NAME, NONE, Mention, Mentions

_NEAR = 20  # All of so many earlier mentions are candidates,
_FAR = 150  # and within so many, each cluster's latest mention and latest description,
_MATCHES = 4  # and at any distance, so many that share a head or a name.


class Clusters(NamedTuple):
    """`of` is by mention. The others are by cluster, which has the number of its first mention."""

    of: NDArray[Any]
    size: NDArray[Any]
    latest: NDArray[Any]
    described: NDArray[Any]  # Its latest mention that is no pronoun, or NONE.
    named: NDArray[Any]  # Its longest name, or NONE.
    kinds: NDArray[Any]  # A bit for each kind of mention in it.
    genders: NDArray[Any]  # Likewise.


@kernel
def no_clusters(search: Search, size: int) -> Clusters:
    return Clusters(
        search.array(size, NONE),
        search.array(size, 0),
        search.array(size, NONE),
        search.array(size, NONE),
        search.array(size, NONE),
        search.array(size, 0),
        search.array(size, 0),
    )


@kernel
def join(clusters: Clusters, mentions: Mentions, index: int, cluster: int) -> None:
    mention, name = mentions[index], clusters.named[cluster]
    clusters.of[index], clusters.latest[cluster] = cluster, index
    clusters.size[cluster] += 1
    clusters.kinds[cluster] |= 1 << mention.kind
    clusters.genders[cluster] |= 1 << mention.gender >> 1
    if mention.kind >= NAME:
        clusters.described[cluster] = index
    if mention.kind == NAME and (
        name == NONE or mention.head - mention.first >= mentions[name].head - mentions[name].first
    ):
        clusters.named[cluster] = index


@kernel
def _crosses(clusters: Clusters, mentions: Mentions, mention: Mention, cluster: int) -> bool:
    """Whether a member overlaps the mention without holding it, which brackets could not write."""
    other = mention.overlapping
    while other != NONE:
        if clusters.of[other] == cluster and mention.first <= mentions[other].last < mention.last:
            return True
        other = mentions[other].overlapping
    return False


@inline
def cannot_link(clusters: Clusters, mention: Mention, cluster: int) -> bool:
    """`he` never joins a cluster that holds `she`, nor `she` one that holds `he`."""
    other = en.HIM + en.HER - mention.kind
    return mention.kind in (en.HIM, en.HER) and clusters.kinds[cluster] >> other & 1 == 1


@inline
def must_link(mentions: Mentions, mention: Mention) -> int:
    """A name of several words joins its last occurrence. Returns that, or NONE."""
    is_full_name = mention.kind == NAME and mention.first < mention.head == mention.last
    starts_as_name = mentions.word(mention.first).capital and mentions.word(mention.first).part in (en.OPEN, en.TITLE)
    return mention.same_text if is_full_name and starts_as_name else NONE


@kernel
def _offer(antecedents: Vector[int], other: int) -> None:
    for offered in antecedents:
        if offered == other:
            return
    antecedents.push(other)


@kernel
def list_antecedents(
    clusters: Clusters, mentions: Mentions, index: int, constrained: bool, antecedents: Vector[int]
) -> None:
    """A bounded number of candidates, the mention itself standing for a new cluster. Rules act by leaving some out."""
    mention = mentions[index]
    antecedents.size = 0
    forced = must_link(mentions, mention) if constrained else NONE
    if forced != NONE and not _crosses(clusters, mentions, mention, clusters.of[forced]):
        antecedents.push(forced)
        return
    antecedents.push(index)
    for other in range(index - 1, max(index - _FAR, 0) - 1, -1):
        cluster = clusters.of[other]
        is_latest = other == clusters.latest[cluster] and (mention.kind >= NAME or clusters.size[cluster] > 1)
        is_described = other == clusters.described[cluster] and (mention.kind >= NAME or clusters.size[cluster] > 1)
        if index - other <= _NEAR or is_latest or is_described:
            antecedents.push(other)
    for other in (mention.same_head, mention.same_start, mention.same_text):
        for _ in range(_MATCHES):
            if other != NONE:
                _offer(antecedents, other)
                other = mentions[other].same_head
    kept = 1
    for place in range(1, len(antecedents)):
        cluster = clusters.of[antecedents[place]]
        if not (
            _crosses(clusters, mentions, mention, cluster) or (constrained and cannot_link(clusters, mention, cluster))
        ):
            antecedents[kept] = antecedents[place]
            kept += 1
    antecedents.size = kept
