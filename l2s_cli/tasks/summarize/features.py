"""The features of adding a unit. They describe its whole branch, since the unit is the way to all that is beneath it.

Those of words and bigrams are means over the branch, as worth is recall for each word.
"""

import math

from l2s_cli.sdk import Search, Struct, Vector, inline, kernel
from l2s_cli.tasks.summarize.summary import Summary
from l2s_cli.tasks.summarize.vine import NONE, Word


@inline
def _bucket(count: int) -> int:
    """0, 1, 2, 3–4, 5–8 and so on."""
    bucket = min(count, 1)
    while count > 1 << bucket >> 1 and bucket < 8:
        bucket += 1
    return bucket


class Coverage(Struct):
    """What the summary holds before a decision."""

    stems: Vector[int]  # How often it has each stem, and each pair of them.
    words: Vector[bool]
    branch: Vector[int]  # Scratch: the units being tried.

    @kernel
    def count(self, summary: Summary) -> None:
        vine = summary.vine
        self.stems.zeros(len(vine.stems))
        self.words.zeros(len(vine.words))
        for index in summary.words:
            word, before = vine.words[index], summary.neighbour(index, -1)
            self.stems[word.stem] += 1
            self.words[index] = True
            if word.size and before != NONE and vine.pair(vine.words[before], word):
                self.stems[vine.pair(vine.words[before], word)] += 1


@kernel
def _add_bigram(search: Search, summary: Summary, covered: Coverage, left: Word, right: Word, share: float) -> None:
    vine = summary.vine
    number, content = vine.pair(left, right), (left.content, right.content)
    pair, one, two = vine.stems[number], vine.stems[left.stem], vine.stems[right.stem]
    if covered.stems[number]:
        search.real_feature(share, "repeated", content)
    elif not number:
        search.real_feature(share, "unseen", content)
    else:
        repeats, early = math.log(pair.count), 1 / (1 + pair.first_sentence)
        search.real_feature(share, "bigram", content)
        search.real_feature(share * repeats, "bigram repeats", content)
        search.real_feature(share * early, "bigram early", content)
        search.real_feature(share * math.sqrt(early), "bigram fairly early", content)
        search.real_feature(share * repeats * math.sqrt(early), "bigram early repeats", content)
        search.real_feature(share * math.log(min(one.count, two.count)), "rarer word", content)
        search.real_feature(share / (1 + right.place / 50), "bigram place", content)
        search.real_feature(share * math.log(one.count) * math.log(two.count) / 4, "both salient", content)
        search.real_feature(share, "relations", left.relation, right.relation)
        search.real_feature(share, "tags", left.tag, right.tag)
        search.real_feature(share * repeats, "tags repeats", left.tag, right.tag)
        search.real_feature(
            share, "function words", 0 if left.content else left.lower, 0 if right.content else right.lower
        )
        if one.in_query or two.in_query:
            search.real_feature(share, "query", content, one.in_query, two.in_query, pair.in_query)
            search.real_feature(share * repeats, "query repeats", content)


@kernel
def _add_word(search: Search, summary: Summary, covered: Coverage, word: Word, share: float) -> None:
    stem, is_new = summary.vine.stems[word.stem], not covered.stems[word.stem]
    search.real_feature(share, "tag", word.tag, is_new)
    search.real_feature(share, "word relation", word.relation)
    search.real_feature(share, "depth", min(word.depth, 6))
    if word.bracketed:
        search.real_feature(share, "bracketed")
    if not word.content:
        search.real_feature(share, "function word", word.lower)
    else:
        search.real_feature(share * math.log(stem.count) / (1 + stem.first_sentence), "early salience", is_new)
        search.real_feature(share, "count", _bucket(stem.count), is_new)
        search.real_feature(share * math.log(stem.count), "salience", word.tag, is_new)
        search.real_feature(share / (1 + stem.first_sentence), "early", is_new)
        if stem.in_query:
            search.real_feature(share, "in query", is_new)


@kernel
def _add_members(search: Search, summary: Summary, covered: Coverage, number: int, share: float) -> None:
    vine, unit = summary.vine, summary.vine.units[number]
    for member in range(unit.first, unit.stop):
        index = vine.members[member]
        word = vine.words[index]
        if word.size and summary.chosen[index]:
            _add_word(search, summary, covered, word, share)
            before, after = summary.neighbour(index, -1), summary.neighbour(index, 1)
            if before != NONE:
                _add_bigram(search, summary, covered, vine.words[before], word, share)
            if after != NONE and covered.words[after]:
                _add_bigram(search, summary, covered, word, vine.words[after], share)


@kernel
def _try_branch(summary: Summary, branch: Vector[int], number: int) -> None:
    """Add a unit and those beneath it that fit, nearest first, and list them."""
    units, at = summary.vine.units, 0
    branch.size = 0
    branch.push(number)
    summary.add(number)
    while at < len(branch):
        child = units[branch[at]].first_child
        while child != NONE:
            if units[child].size <= summary.room():
                branch.push(child)
                summary.add(child)
            child = units[child].sibling
        at += 1


@kernel
def add_branch(search: Search, summary: Summary, covered: Coverage, number: int) -> None:
    vine, size, recall = summary.vine, summary.size, summary.recall
    unit = vine.units[number]
    top, opens = vine.words[unit.top], unit.parent == NONE
    sentence = vine.sentences[top.sentence]
    _try_branch(summary, covered.branch, number)
    for tried in covered.branch:
        _add_members(search, summary, covered, tried, summary.share(size))
    for tried in covered.branch:
        summary.remove(tried)
    summary.recall = recall
    beneath, whole = max(unit.words, 1), max(sentence.words, 1)
    search.feature("opens", opens)
    search.feature("relation", unit.relation)
    search.feature("size", opens, _bucket(unit.size))
    search.feature("words beneath", opens, _bucket(unit.words - unit.size))
    search.feature("sentence", _bucket(top.sentence))
    search.feature("sentence length", _bucket(sentence.words))
    search.real_feature(1 / (1 + top.place / 50), "place", opens)
    search.real_feature(unit.salience / beneath, "salience beneath", opens)
    search.real_feature(unit.repeats / beneath, "repeats beneath", opens)
    search.real_feature(unit.queried / beneath, "query beneath", opens)
    search.real_feature(sentence.salience / whole, "sentence salience")
    search.real_feature(sentence.names / whole, "names")
    search.real_feature(sentence.pronouns / whole, "pronouns")
    search.real_feature(min(sentence.queried, 3) / 3, "sentence query")
    search.feature("ending", sentence.ending)
