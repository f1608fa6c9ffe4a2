"""The clusters built so far, the antecedents worth scoring, and the rules that force or forbid a link."""

from l2s_cli.sdk import Int32, Records, Struct, Vector, inline, kernel
from l2s_cli.tasks.coref import english as en
from l2s_cli.tasks.coref.mentions import NAME, NONE, Mention, Mentions

_NEAR = 20  # All of so many earlier mentions are candidates,
_FAR = 150  # and within so many, each cluster's latest mention and latest description,
_MATCHES = 4  # and at any distance, so many that share a head or a name.


class Member(Struct):
    """A mention's place in the clustering. A cluster is known by its first mention, which holds the other fields."""

    cluster: Int32  # NONE while it is being decided.
    number: Int32  # From 1, as the answer has it.
    size: Int32
    latest: Int32
    described: Int32  # Its latest mention that is no pronoun, or NONE.
    named: Int32  # Its longest name, or NONE.
    kinds: Int32  # A bit for each kind of mention in it.
    genders: Int32  # A bit for each known gender.


Clusters = Records[Member]


@inline
def begin(member: Member) -> None:
    member.cluster = member.described = member.named = NONE


@inline
def _length(name: Mention) -> int:
    return name.head - name.first


@kernel
def join(clusters: Clusters, mentions: Mentions, index: int, cluster: int) -> None:
    mention, joined = mentions[index], clusters[cluster]
    clusters[index].cluster, joined.latest = cluster, index
    joined.size += 1
    joined.kinds |= 1 << mention.kind
    if mention.gender != en.UNKNOWN:
        joined.genders |= 1 << (mention.gender - 1)
    if mention.kind >= NAME:
        joined.described = index
    if mention.kind == NAME and (joined.named == NONE or _length(mention) >= _length(mentions[joined.named])):
        joined.named = index


@kernel
def _crosses(clusters: Clusters, mentions: Mentions, mention: Mention, cluster: int) -> bool:
    """Whether a member overlaps the mention without holding it, which brackets could not write."""
    other = mention.overlapping
    while other != NONE:
        if clusters[other].cluster == cluster and mention.first <= mentions[other].last < mention.last:
            return True
        other = mentions[other].overlapping
    return False


@inline
def cannot_link(clusters: Clusters, mention: Mention, cluster: int) -> bool:
    """`he` never joins a cluster that holds `she`, nor `she` one that holds `he`."""
    other = en.HIM + en.HER - mention.kind
    return mention.kind in (en.HIM, en.HER) and clusters[cluster].kinds >> other & 1 == 1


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
    """List a mention's candidates, less those that a rule forbids. The mention itself stands for a new cluster."""
    mention = mentions[index]
    antecedents.size = 0
    forced = must_link(mentions, mention) if constrained else NONE
    if forced != NONE and not _crosses(clusters, mentions, mention, clusters[forced].cluster):
        antecedents.push(forced)
        return
    antecedents.push(index)
    for other in range(index - 1, max(index - _FAR, 0) - 1, -1):
        first = clusters[clusters[other].cluster]
        stands_for_it = other == first.latest or other == first.described
        if index - other <= _NEAR or (stands_for_it and (mention.kind >= NAME or first.size > 1)):
            antecedents.push(other)
    for other in (mention.same_head, mention.same_start, mention.same_text):
        for _ in range(_MATCHES):
            if other != NONE:
                _offer(antecedents, other)
                other = mentions[other].same_head
    kept = 1
    for place in range(1, len(antecedents)):
        cluster = clusters[antecedents[place]].cluster
        if not (
            _crosses(clusters, mentions, mention, cluster) or (constrained and cannot_link(clusters, mention, cluster))
        ):
            antecedents[kept] = antecedents[place]
            kept += 1
    antecedents.size = kept
