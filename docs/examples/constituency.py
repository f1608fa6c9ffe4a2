"""A top-down constituency parser (Stern et al., 2017): label a span, cut it in two, and go on with the halves."""

import re

import numpy as np

from l2s_cli import task

NOTHING = 1  # The label of a span that is no constituent. A chain of constituents over one span is one label: S+VP.


def read(line):
    """From `(S (NP (DT the) (NN cat)) …)`, the tagged words and the label of each span. Words alone have no gold."""
    words, spans, opened = [], {}, []
    for tag, word, label in re.findall(r"\(([^\s()]+)\s+([^\s()]+)\s*\)|(\([^\s()]*)|\)", line):
        if word:
            words.append((word, tag))
        elif label:
            opened.append((label[1:], len(words)))
        else:
            label, start = opened.pop()
            spans[start, len(words)] = "+".join(filter(None, [label, spans.get((start, len(words)))]))
    return words, {span: label for span, label in spans.items() if label} or None


def chart(words, spans, action):
    labels = np.full((len(words) + 1, len(words) + 1), NOTHING)
    for span, label in spans.items():
        labels[span] = action(label)
    return labels


def constituents(words, outputs, label):
    return {(start, stop): label(action) for start, stop, action in np.reshape(outputs, (-1, 3)).tolist()}


def bracketed(words, spans):
    parts = [f"({tag} {word})" for word, tag in words]
    for start, stop in sorted(spans, key=lambda span: span[1] - span[0]):
        for label in reversed(spans[start, stop].split("+")):
            parts[start] = f"({label} {parts[start]}"
            parts[stop - 1] += ")"
    return " ".join(parts)


def bracket_counts(words, found, gold):
    sides = [{(span, one) for span, chain in spans.items() for one in chain.split("+")} for spans in (found, gold)]
    return len(sides[0] & sides[1]), len(sides[0]) + len(sides[1])


def f1(counts):
    return 200 * sum(right for right, _ in counts) / sum(brackets for _, brackets in counts)


def describe(search, role, words, start, stop):
    """Features of a span's ends, and of the words beside it."""
    before, after = words[start - 1] if start else ("", ""), words[stop] if stop < len(words) else ("", "")
    first, last, length = words[start], words[stop - 1], min(stop - start, 6)
    for place, (word, tag) in enumerate((before, first, last, after)):
        search.feature(role, place, word)
        search.feature(role, place, tag, length)
    search.feature(role, "opens", before[1], first[1])
    search.feature(role, "closes", last[1], after[1])
    search.feature(role, "ends", first[1], last[1], length)


def crossed(gold, start, cut, stop):
    """How many gold constituents within a span are lost by cutting it there."""
    lost = 0
    for i in range(start, cut):
        for j in range(cut + 1, stop + 1):
            lost += gold[i, j] != NOTHING and (i, j) != (start, stop)
    return lost


@task(
    labels=["NOTHING", ...],
    read_line=read,
    prepare_gold=chart,
    answer=constituents,
    writer=bracketed,
    metric=bracket_counts,
    corpus_metric=f1,
    exact_costs=True,
    search_history_length=0,
)
def parse(search, words, gold):
    spans = [(0, len(words), NOTHING)]  # Each with the label of the constituent above it.
    while spans:
        start, stop, parent = spans.pop()
        describe(search, "span", words, start, stop)
        search.feature("under", parent, words[start][1], words[stop - 1][1])
        truth = NOTHING if gold is None else gold[start, stop]
        label = search.predict(reference=truth)
        search.loss(label != truth)
        if label != NOTHING:
            parent = label
            for number in (start, stop, label):
                search.output(number)
        if stop - start > 1:
            cuts = range(start + 1, stop)
            for cut in cuts:
                search.candidate(cut)
                describe(search, "left", words, start, cut)
                describe(search, "right", words, cut, stop)
                search.feature("cut", parent, words[cut - 1][1], words[cut][1])
            costs = [0 if gold is None else crossed(gold, start, cut, stop) for cut in cuts]
            cut = search.predict(costs=costs)
            search.loss(costs[cut - start - 1])
            spans += [(cut, stop, parent), (start, cut, parent)]
