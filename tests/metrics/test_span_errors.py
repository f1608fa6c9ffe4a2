import random
from collections import Counter

from l2s_cli import Estimator
from l2s_cli.metrics.span_errors import KINDS, SpanErrors


def test_the_kinds_agree_with_brute_force():
    draw = random.Random(0)

    def spans():
        return {(start, start + draw.randint(1, 4), draw.choice("AB")) for start in draw.sample(range(12), 3)}

    def touches(span, others):
        return any(set(range(*span[:2])) & set(range(*other[:2])) for other in others)

    errors, expected = SpanErrors(), Counter()
    for _ in range(300):
        gold, predicted = spans(), spans()
        errors.add(gold, predicted)
        expected["spurious"] += sum(not touches(span, gold) for span in predicted)
        for span in gold - predicted:
            same_bounds = any(span[:2] == other[:2] for other in predicted)
            expected["mistyped" if same_bounds else "misplaced" if touches(span, predicted) else "missed"] += 1
    assert {kind: errors.results()[kind] for kind in KINDS} == expected


def test_eval_counts_each_kind_by_type():
    words, tags = [list("abcdefgh")], [["B-X", "I-X", "O", "B-Y", "O", "B-X", "O", "B-Y"]]
    tagger = Estimator().fit(words * 10, tags * 10)
    assert tagger.predict(words) == tags
    results = tagger.evaluate(words, [["B-X", "O", "O", "B-X", "B-Y", "O", "O", "B-Y"]])
    assert results["errors"] == {
        "X": {"missed": 0, "spurious": 1, "mistyped": 1, "misplaced": 1},
        "Y": {"missed": 1, "spurious": 0, "mistyped": 0, "misplaced": 0},
    }
