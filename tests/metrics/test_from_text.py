"""The scores from raw text equal the official scorer's, however the two sides cut that text."""

import random

import pytest

from l2s_cli.metrics.from_text import scores_from_text
from tests.treebanks import official

COLUMNS = [["a", "b", "_"], ["X", "NOUN"], ["x", "y"], ["_", "Case=Nom", "Case=Nom|Style=Rare"]]


def cut(items, draw, longest):
    while items:
        size = draw.randint(1, longest)
        yield items[:size]
        items = items[size:]


def analysis(text, draw):
    conllu = ""
    for tokens in cut(list(cut(text, draw, 3)), draw, 4):
        number = 0
        for token in tokens:
            words = draw.choices(["a", "A", "b", "ab"], k=draw.randint(2, 3)) if draw.random() < 0.3 else [token]
            if len(words) > 1:
                conllu += "\t".join([f"{number + 1}-{number + len(words)}", token, *"_" * 8]) + "\n"
            elif draw.random() < 0.2:
                words = [" ".join(token)]
            for word in words:
                head, number = draw.randint(1, number) if number else 0, number + 1
                relation = draw.choice(["obj", "obl", "obl:tmod"])
                conllu += (
                    "\t".join([str(number), word, *map(draw.choice, COLUMNS), str(head), relation, "_", "_"]) + "\n"
                )
        conllu += "\n"
    return conllu


@pytest.mark.parametrize("seed", range(20))
def test_equal_to_the_official_scorer(seed):
    draw = random.Random(seed)
    text = "".join(draw.choices("ab", k=400))
    gold, found = analysis(text, draw), analysis(text, draw)
    scores = scores_from_text(gold.encode(), found.encode())
    del scores["gold words"]
    assert scores == pytest.approx(official(gold, found))
