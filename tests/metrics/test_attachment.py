import io
import random

import pytest
from udtools import udeval

from l2s_cli.formats import vw_labels
from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.attachment import Attachment
from tests.metrics.batches import answered

KNOWN = ["nsubj", "obl", "obl:agent", "punct", "nmod:poss"]
UNSEEN = ["obl:tmod", "nmod", "orphan"]


def tree(draw, size, relations):
    order = draw.sample(range(1, size + 1), size)
    heads = {word: draw.choice(order[:place] or [0]) for place, word in enumerate(order)}
    return [(heads[word], draw.choice(relations)) for word in sorted(heads)]


def treebank(trees):
    row = "{}\tw\t_\t_\t_\t_\t{}\t{}\t_\t_\n".format
    text = "".join("".join(row(at, *arc) for at, arc in enumerate(arcs, 1)) + "\n" for arcs in trees)
    return udeval.load_conllu(io.StringIO(text), "trees", {})


@pytest.mark.parametrize("seed", range(3))
def test_scores_agree_with_the_official_scorer_on_subtypes_and_unseen_relations(seed):
    draw = random.Random(seed)
    gold = [tree(draw, draw.randint(1, 5), KNOWN + UNSEEN) for _ in range(100)]
    predicted = [tree(draw, len(arcs), KNOWN) for arcs in gold]
    labels = Labels(names=KNOWN)
    answered(labels, [UNSEEN], [[]])  # Reading gives the unseen names their actions.
    action = {name: number for number, name in enumerate(labels.all_names(), 1)}
    lines = [[f"{head},{action[relation]}" for head, relation in arcs] for arcs in gold]
    outputs = [[number for head, relation in arcs for number in (head, action[relation])] for arcs in predicted]
    metric = Attachment(labels)
    metric.add(answered(Labels(len(action)), lines, outputs, vw_labels.ARC))

    theirs = udeval.evaluate(treebank(gold), treebank(predicted))
    assert metric.results()["uas"] == pytest.approx(100 * theirs["UAS"].f1)
    assert metric.results()["las"] == pytest.approx(100 * theirs["LAS"].f1)
