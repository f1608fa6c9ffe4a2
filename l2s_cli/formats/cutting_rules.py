"""Learning how to cut text, so that it gives the words of training: from lists of words, or from the edges of spans."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import numpy as np

from l2s_cli.features.hashing import mix
from l2s_cli.formats import cutting
from l2s_cli.formats.cutting import KINDS, MARK, SPACE, Cutter, Rules, cut, is_sign, kind_of, sign_key
from l2s_cli.formats.text import append_text
from l2s_cli.native import Byte, Vector

_NEARLY_ALL, _MOST = 0.95, 0.8
_INNER_STOPS = 0.2  # Sentences are kept whole if so many stops fall inside them for each that ends one.
# Neighbours are always parted once this share of the spans' edges falls between such kinds. If the two are of one
# kind, words then come apart into characters.
_SHARE_BETWEEN_KINDS, _SHARE_WITHIN_A_KIND, _FEWEST_EDGES = 0.01, 0.1, 3

Marked = tuple[str, Sequence[tuple[int, int]]]  # A text, and where its spans start and end.


def _unmarked(word: str) -> str:
    """One character for each that the cutter sees."""
    return word if word.isascii() else word[:1] + "".join(one for one in word[1:] if kind_of(one) != MARK)


def _hash(word: str) -> int:
    return reduce(mix, map(ord, word), 0)


def _words(cutter: Cutter, text: str) -> np.ndarray:
    encoded = Vector[int](Byte)
    append_text(encoded, text)
    cut(cutter, encoded, 0, len(encoded))
    return cutter.words.array()


def _sign_votes(before: int, word: str, after: int) -> Iterator[tuple[int, int]]:
    """The rules that a word bears on, with 1 for each that would join it and -1 for each that it shows to be wrong.

    It stands between words that end and start with these kinds. A space may or may not have parted it from them.
    """
    kinds = list(map(kind_of, word))
    for at in range(len(word)):
        if is_sign(kinds[at]):
            is_first, is_last = at == 0, at + 1 == len(word)
            lefts, rights = (
                {before, SPACE} if is_first else [kinds[at - 1]],
                {after, SPACE} if is_last else [kinds[at + 1]],
            )
            for left, right in itertools.product(lefts, rights):
                if left != SPACE:
                    yield sign_key(cutting.JOINS_BEFORE, left, ord(word[at]), right), -1 if is_first else 1
                if right != SPACE:
                    yield sign_key(cutting.JOINS_AFTER, left, ord(word[at]), right), -1 if is_last else 1


def _is_stop(word: str) -> bool:
    return kind_of(word[0]) == kind_of(word[-1]) == cutting.STOP


def _joins(counts: Counter[str]) -> list[bool]:
    """As in `Rules`, for words that are single characters, or that only spaces part. For others it is empty."""
    pairs = list(itertools.product(range(KINDS), repeat=2))
    if sum(count for word, count in counts.items() if len(_unmarked(word)) == 1) > _NEARLY_ALL * counts.total():
        return [False for _ in pairs]
    signed = {word: count for word, count in counts.items() if is_sign(kind_of(word[-1]))}
    if sum(count for word, count in signed.items() if len(word) > 1) > _MOST * sum(signed.values()):
        return [max(pair) < MARK and cutting.UNSPACED not in pair for pair in pairs]
    return []


def rules_of_words(given: Iterable[Sequence[str]]) -> Rules:
    """A sign joins its neighbours where it mostly did. A word that would come apart all the same is kept whole."""
    sentences = [[word for word in sentence if word] for sentence in given]
    counts = Counter(itertools.chain.from_iterable(sentences))
    rules = Rules(joins=_joins(counts))
    contexts, votes = Counter[tuple[int, str, int]](), Counter[int]()
    inner_stops = final_stops = 0
    for sentence in sentences:
        for before, word, after in zip([" ", *sentence], sentence, [*sentence[1:], " "]):
            if not word.isalnum():
                contexts[kind_of(before[-1]), word, kind_of(after[0])] += 1
                inner_stops += _is_stop(word) and cutting.UPPER <= kind_of(after[0]) <= cutting.UNSPACED
        final_stops += any(map(_is_stop, sentence[-2:]))
    for (left, word, right), count in contexts.items():
        for key, vote in _sign_votes(left, _unmarked(word), right):
            votes[key] += vote * count
    rules.keys, rules.keeps_sentences = set(+votes), inner_stops >= _INNER_STOPS * final_stops
    doubtful = [
        word for word in counts if 1 < len(word) <= cutting.LONGEST_KEPT and not (word.isascii() and word.isalnum())
    ]
    rules.keys |= {mix(_hash(_unmarked(word)), cutting.KEPT) for word in doubtful}
    return rules


def _inner_edges(cutter: Cutter, texts: Iterable[Marked]) -> Iterator[tuple[str, str]]:
    """For each edge of a span that falls inside a word, the word's two parts."""
    for text, spans in texts:
        words, edges = _words(cutter, text), np.ravel(spans)
        starts, ends = words["start"], words["end"]
        for edge, word in zip(edges.tolist(), np.searchsorted(ends, edges).tolist()):
            if starts[word] < edge < ends[word] and kind_of(text[edge]) != MARK:
                yield _unmarked(text[starts[word] : edge]), _unmarked(text[edge : ends[word]])


def _part_kinds(rules: Rules, texts: Sequence[Marked]) -> None:
    """Always cut between the kinds of character that spans often part, as in 20mg, or before a Korean particle."""
    pairs = Counter((kind_of(left[-1]), kind_of(right[0])) for left, right in _inner_edges(Cutter(rules), texts))
    edges = 2 * sum(len(spans) for _, spans in texts)
    for (left, right), count in pairs.items():
        is_of_one_kind = left == right or (left, right) == (cutting.UPPER, cutting.LOWER)
        if count >= max(edges * (_SHARE_WITHIN_A_KIND if is_of_one_kind else _SHARE_BETWEEN_KINDS), _FEWEST_EDGES):
            rules.joins[left * KINDS + right] = False


def fit_to_spans(rules: Rules, texts: Sequence[Marked], is_new: bool) -> None:
    """Amend the rules so that each span starts and ends with a word, and lies in one sentence.

    Unless the model `is_new`, only the words at fault are cut otherwise than before.
    """
    if is_new:
        _part_kinds(rules, texts)
    for left, right in _inner_edges(Cutter(Rules(rules.keys, rules.joins)), texts):
        state = _hash(left + right)
        rules.keys |= {mix(state, cutting.CUT), mix(mix(state, cutting.CUT_AT), len(left))}
    cutter, stops, crossed = Cutter(rules), 0, list[int]()
    for text, spans in texts:
        words = _words(cutter, text)
        possible = words[words["abbreviation"] != 0]
        stops += len(possible)
        for first, stop in np.searchsorted(possible["end"], np.reshape(spans, (-1, 2))).tolist():
            crossed += possible["abbreviation"][first:stop].tolist()
    rules.keys.update(crossed)
    rules.keeps_sentences |= is_new and len(crossed) > _INNER_STOPS * (stops - len(crossed))
