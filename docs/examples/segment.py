"""Word segmentation with a lexicon. The loss is 1 − F1 of the words, and the score is the F1 of the whole corpus."""

import itertools
import re
from pathlib import Path

from l2s_cli import task

LEXICON = set(Path("lexicon.txt").read_text(encoding="utf-8").split())
PREFIXES = {word[:stop] for word in LEXICON for stop in range(1, len(word) + 1)}
KINDS = re.compile(r"(?P<N>[\d○〇一二三四五六七八九十百千万亿.．])|(?P<L>[A-Za-z])|(?P<H>\w)|(?P<P>.)")
JOIN, SPLIT = 1, 2


def word_counts(text, found, gold):
    spans = [set(itertools.pairwise(itertools.accumulate(map(len, words), initial=0))) for words in (found, gold)]
    return len(spans[0] & spans[1]), len(found) + len(gold)


def longest(text, start, at):
    """How far beyond `at` the longest word that begins at `start` goes."""
    best, stop = 0, at + 1
    while stop <= min(at + 5, len(text)) and text[start:stop] in PREFIXES:
        best, stop = stop - at if text[start:stop] in LEXICON else best, stop + 1
    return best


@task(
    labels=["join", "split"],
    read_line=lambda line: ("".join(line.split()), line.split()),
    prepare=lambda text: (f"^^{text}$$", "".join(kind.lastgroup for kind in KINDS.finditer(f"^^{text}$$"))),
    prepare_gold=lambda text, words: [JOIN if at else SPLIT for word in words for at in range(len(word))] + [SPLIT],
    answer=lambda text, ends: [text[start:stop] for start, stop in itertools.pairwise([0, *ends])],
    writer=lambda text, words: " ".join(words),
    metric=word_counts,
    corpus_metric=lambda counts: {"f1": 200 * sum(right for right, _ in counts) / sum(words for _, words in counts)},
)
def segment(search, text, gold, prepared):
    letters, kinds = prepared
    start = true_start = right = words = 0
    for i in range(1, len(text) + 1):
        truth, action = JOIN if gold is None else gold[i], SPLIT
        if i < len(text):
            if search.needs_features:
                known = text[start:i] in LEXICON
                for a, b in ((0, 1), (1, 2), (2, 3), (3, 4), (0, 2), (1, 3), (2, 4)):
                    search.feature(a, letters[i + a : i + b])
                search.feature("kinds", kinds[i + 1 : i + 4])
                search.feature("word", text[start:i])
                search.feature("known", known, min(i - start, 5))
                search.feature("prefix", text[start : i + 1] in PREFIXES)
                search.feature("longest", known, longest(text, start, i), longest(text, i, i))
            action = search.predict(reference=truth)
        right += action == truth == SPLIT and start == true_start
        if action == SPLIT:
            start, words = i, words + 1
            search.output(i)
        if truth == SPLIT:
            true_start, words = i, words + 1
    search.loss(1 - 2 * right / max(words, 1))
