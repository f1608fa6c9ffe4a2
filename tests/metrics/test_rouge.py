import random

import pytest
from rouge_score.rouge_scorer import RougeScorer

from l2s_cli.metrics.rouge import rouge_recall, rouge_terms

WORDS = ["The", "the", "dying", "dies", "skies", "sky", "U.S.", "n't", "café", "22-506", ",", "runs", "running", "was"]


def test_recall_agrees_with_rouge_score():
    scorer, draw = RougeScorer(["rouge1", "rouge2"], use_stemmer=True), random.Random(0)
    for _ in range(200):
        summary, *references = (" ".join(draw.choices(WORDS, k=draw.randint(0, 25))) for _ in range(4))
        for size in (1, 2):
            expected = sum(scorer.score(one, summary)[f"rouge{size}"].recall for one in references) / 3
            assert rouge_recall(rouge_terms(summary), list(map(rouge_terms, references)), size) == pytest.approx(
                expected
            )
