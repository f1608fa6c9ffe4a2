"""The features of starting a cluster, and of linking a mention to an antecedent and so to its cluster."""

from l2s_cli.sdk import Search, inline, kernel
from l2s_cli.tasks.coref import english as en
from l2s_cli.tasks.coref.clusters import Clusters
from l2s_cli.tasks.coref.mentions import NAME, NONE, Mention, Mentions


@inline
def _bucket(count: int) -> int:
    """Exact up to 4, then by doubling."""
    bucket, bound = min(count, 4), 4
    while count > bound and bucket < 10:
        bucket, bound = bucket + 1, 2 * bound
    return bucket


@kernel
def _shared_words(mentions: Mentions, mention: Mention, other: Mention) -> int:
    """Of the mention's open-class words up to its head: 1 if the other has some, plus 2 if it lacks some."""
    shared = 0
    for at in range(mention.first, mention.head + 1):
        word, found = mentions.word(at), False
        if word.part == en.OPEN:
            for place in range(other.first, min(other.last, other.head + 4) + 1):
                found = found or mentions.word(place).lower == word.lower
            shared |= 1 if found else 2
    return shared


@inline
def _title(mentions: Mentions, mention: Mention) -> int:
    first = mentions.word(mention.first)
    return first.lower if first.part == en.TITLE else 0


@inline
def _opening(mentions: Mentions, mention: Mention) -> int:
    """Its determiner or title, or else the class of its first word."""
    first = mentions.word(mention.first)
    return first.lower if first.part in (en.DETERMINER, en.TITLE) else first.part


@kernel
def add_new_cluster(search: Search, mentions: Mentions, index: int) -> None:
    mention = mentions[index]
    kind, opening = mention.kind, _opening(mentions, mention)
    before, after = mentions.word(mention.first - 1), mentions.word(mention.last + 1)
    matches = (mention.same_head != NONE, mention.same_text != NONE, mention.same_start != NONE)
    search.feature("new", kind)
    search.feature("new quoted", kind, mention.quoted, mention.addressed)
    search.feature("new head", mention.head_word)
    search.feature("new text", mention.text)
    search.feature("new first", kind, mentions.word(mention.first).lower)
    search.feature("new opening", kind, opening, mention.number)
    search.feature("new shape", kind, opening, mention.head < mention.last, _bucket(mention.head - mention.first))
    search.feature("new length", kind, _bucket(mention.last - mention.first))
    search.feature("new before", kind, before.lower)
    search.feature("new after", kind, after.lower)
    search.feature("new modifier", mentions.word(mention.head + 1).lower if mention.head < mention.last else 0)
    search.feature("new role", kind, mention.role)
    search.feature("new matches", kind, matches)
    search.feature("new matches opening", kind, opening, matches)
    search.feature("new place", kind, _bucket(index))
    search.feature("new nested", kind, mention.overlapping != NONE)
    search.feature("new gender", kind, mention.gender, mention.number, opening)


@kernel
def _add_speech(search: Search, mentions: Mentions, clusters: Clusters, index: int, earlier: int) -> None:
    """`I` is whoever speaks, and `you` is often whoever spoke last."""
    mention, other, cluster = mentions[index], mentions[earlier], clusters[earlier].cluster
    kinds, turns = (mention.kind, other.kind), min(mention.turn - other.turn, 5)
    if mention.voice:
        search.feature("voice", kinds, mention.voice == other.voice)
    if not (mention.quoted or other.quoted):
        return
    speaker, other_speaker = mentions.speaker(mention), mentions.speaker(other)
    says_this = speaker != NONE and speaker < index and clusters[speaker].cluster == cluster
    said_that = other_speaker == index
    search.feature("turns", kinds, mention.quoted, other.quoted, turns)
    search.feature("speaks", kinds, says_this, said_that, mention.quoted, other.quoted)
    if mention.addressed or other.addressed:
        search.feature("addressed", kinds, mention.addressed, other.addressed, turns)
    if mention.quoted:
        previous = mentions.turns[mention.turn - 1].speaker
        second = mentions.turns[max(mention.turn - 2, 0)].speaker
        spoke_last = previous != NONE and previous < index and clusters[previous].cluster == cluster
        spoke_second = second != NONE and second < index and clusters[second].cluster == cluster
        search.feature("spoke", mention.kind, mention.addressed, speaker != NONE, says_this, spoke_last, spoke_second)
        if speaker > index:  # The speaker is named later, and so is in no cluster yet.
            later, name = mentions[speaker], clusters[cluster].named
            alike = later.same_head != NONE and later.same_head < index and clusters[later.same_head].cluster == cluster
            search.feature("will speak", mention.kind, later.kind, alike)
            search.feature("will speak gender", mention.kind, later.gender, clusters[cluster].genders, name != NONE)
    if speaker != NONE and other_speaker != NONE and turns:
        one, two = mentions[speaker], mentions[other_speaker]
        known = max(speaker, other_speaker) < index
        same = clusters[speaker].cluster == clusters[other_speaker].cluster if known else one.head_word == two.head_word
        search.feature("speakers", kinds, known, same)


@kernel
def _add_description(search: Search, mentions: Mentions, clusters: Clusters, index: int, earlier: int) -> None:
    """Compare a name or a noun phrase with the antecedent, and with its cluster's own description and name."""
    mention, other, cluster = mentions[index], mentions[earlier], clusters[earlier].cluster
    kind, opening, distance = mention.kind, _opening(mentions, mention), _bucket(index - earlier)
    if other.kind >= NAME:
        match = (mention.head_word == other.head_word) + (mention.phrase == other.phrase) + (mention.text == other.text)
        shared = (_shared_words(mentions, mention, other), _shared_words(mentions, other, mention))
        search.feature("match", kind, other.kind, match)
        search.feature("shared", kind, other.kind, match, shared)
        search.feature("openings", match, opening, _opening(mentions, other))
        search.feature("heads", mention.head_word, other.head_word)
        if match:
            search.feature("match head", mention.head_word)
            search.feature("match distance", kind, match, distance)
            search.feature("match number", kind, match, opening, mention.number)
            search.feature("match modified", kind, match, mention.head < mention.last, other.head < other.last)
    search.feature("head distance", mention.head_word, min(distance, 7) // 2)
    search.feature("head kind", mention.head_word, other.kind, clusters[cluster].genders)
    search.feature("opening", kind, opening, other.kind, min(distance, 7) // 2)
    name = clusters[cluster].named
    if kind == NAME and name != NONE:
        named = mentions[name]
        shared = (_shared_words(mentions, mention, named), _shared_words(mentions, named, mention))
        title, other_title = _title(mentions, mention), _title(mentions, named)
        search.feature("name", shared, title != 0, other_title != 0, title == other_title)
    described = clusters[cluster].described
    if described != NONE:
        same_head = mention.head_word == mentions[described].head_word
        search.feature("described", kind, mentions[described].kind, same_head, name != NONE)


@kernel
def add_link(search: Search, mentions: Mentions, clusters: Clusters, index: int, earlier: int) -> None:
    mention, other, cluster = mentions[index], mentions[earlier], clusters[earlier].cluster
    kind, kinds = mention.kind, (mention.kind, other.kind)
    broad = max(kind, NAME - 1) if kind > en.YOU else 0  # Speaker or hearer, other pronoun, name, or noun.
    distance, sentences = _bucket(index - earlier), _bucket(mention.sentence - other.sentence)
    gap, size = mention.first - other.last, _bucket(clusters[cluster].size)
    latest = clusters[cluster].latest
    search.feature("kinds", kinds, mention.quoted, other.quoted)
    search.feature("distance", broad, distance)
    search.feature("kinds distance", kinds, distance)
    search.feature("sentences", broad, sentences, other.kind >= NAME)
    search.feature("kinds sentences", kinds, min(sentences, 3))
    search.feature("gender", kind, mention.gender, other.gender, other.kind >= NAME)
    search.feature("number", kind, mention.number, other.number, max(other.kind, NAME - 1))
    search.feature("cluster gender", kind, mention.gender, clusters[cluster].genders)
    search.feature("cluster kinds", kind, mention.quoted, clusters[cluster].kinds)
    search.feature("cluster size", kind, size)
    search.feature("cluster latest", broad, _bucket(index - latest), latest == earlier, min(size, 3))
    search.feature("antecedent head", kind, other.head_word)
    search.feature("antecedent role", broad, other.role, min(sentences, 2))
    search.feature("antecedent rank", broad, min(other.rank, 3), other.overlapping != NONE, min(sentences, 3))
    if gap <= 0:
        search.feature("nested", kinds, mention.first == other.first, mention.last == other.last)
    elif gap <= 3:
        between = (mentions.word(other.last + 1).lower * (gap > 1), mentions.word(mention.first - 1).lower * (gap > 2))
        search.feature("between", broad, max(other.kind, NAME - 1), between)
        search.feature("gap", kinds, gap)
    if mention.overlapping != NONE and clusters[mention.overlapping].cluster == cluster:
        search.feature("within", broad, mention.first <= mentions[mention.overlapping].head)
    if kind < NAME:
        search.feature(
            "pronouns", mention.head_word, other.head_word if other.kind < NAME else other.kind, sentences == 0
        )
        search.feature("pronoun distance", mention.head_word, min(distance, 5), sentences == 0)
        search.feature("roles", broad, mention.role, min(distance, 3), sentences == 0)
        if other.kind >= NAME:
            search.feature("antecedent first", kind, mentions.word(other.first).lower)
            search.feature("antecedent before", broad, mentions.word(other.first - 1).lower)
            search.feature("antecedent after", broad, mentions.word(other.last + 1).lower)
    else:
        _add_description(search, mentions, clusters, index, earlier)
    _add_speech(search, mentions, clusters, index, earlier)
