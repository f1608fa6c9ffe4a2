"""Group each word's sounds by the letter that makes them, by expectation maximisation. It does not use l2s."""

import sys
from collections import Counter, defaultdict

PRIOR = (1.0, 1.0, 0.05, 0.001)  # Of a letter's making 0, 1, 2 or 3 sounds.


def arcs(word, sounds):
    """Each way for a letter to make some sounds: the points before and after, and the letter with those sounds."""
    for i, letter in enumerate(word):
        for j in range(len(sounds) + 1):
            for stop in range(j, min(j + len(PRIOR) - 1, len(sounds)) + 1):
                yield (i, j), (i + 1, stop), (letter, sounds[j:stop])


def improved(chances, pairs):
    counts, totals = Counter(), Counter()
    for word, sounds in pairs:
        ways = [(start, end, pair, chances[pair] * PRIOR[len(pair[1])]) for start, end, pair in arcs(word, sounds)]
        forward, backward = defaultdict(float, {(0, 0): 1.0}), defaultdict(float, {(len(word), len(sounds)): 1.0})
        for start, end, _, chance in ways:
            forward[end] += forward[start] * chance
        for start, end, pair, chance in reversed(ways):
            backward[start] += backward[end] * chance
            share = forward[start] * chance * backward[end] / forward[len(word), len(sounds)]
            counts[pair] += share
            totals[pair[0]] += share
    return {pair: max(count / totals[pair[0]], 1e-9) for pair, count in counts.items()}


def best_groups(chances, word, sounds):
    best = {(0, 0): (1.0, [])}
    for start, end, pair in arcs(word, sounds):
        if start in best:
            chance = best[start][0] * chances[pair] * PRIOR[len(pair[1])]
            if end not in best or chance > best[end][0] * 1.000001:
                best[end] = chance, [*best[start][1], "+".join(pair[1]) or "_"]
    return best[len(word), len(sounds)][1]


if __name__ == "__main__":
    rows = (line.split("\t") for line in sys.stdin if line.strip())
    pairs = [(word, tuple(sounds.split())) for word, sounds in rows if len(sounds.split()) <= 3 * len(word)]
    chances = defaultdict(lambda: 1.0)
    for _ in range(4):
        chances = improved(chances, pairs)
    for word, sounds in pairs:
        print(word, " ".join(best_groups(chances, word, sounds)), sep="\t")
