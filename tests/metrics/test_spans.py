import random

import pytest
from seqeval.metrics import accuracy_score, classification_report

from l2s_cli.formats.labels import Labels
from l2s_cli.metrics.accuracy import Accuracy
from l2s_cli.metrics.sketch import Mark
from l2s_cli.metrics.spans import Spans, tagging_metric
from tests.metrics.batches import answered


def scored(metric, known, gold, predicted):
    labels = Labels(names=known)
    scorer = metric(labels)
    for part in (slice(0, 7), slice(7, None)):
        scorer.add(answered(labels, gold[part], [[known.index(tag) + 1 for tag in tags] for tags in predicted[part]]))
    return scorer.results()


@pytest.mark.parametrize("prefixes", ["BI", "BIES", "BILU"])
@pytest.mark.parametrize("seed", range(5))
def test_scores_agree_with_seqeval_on_any_tags_and_on_unseen_types(prefixes, seed):
    draw = random.Random(seed)
    known = ["O", *(f"{prefix}-{kind}" for prefix in prefixes for kind in ("PER", "A-B"))]
    every = [*known, *(f"{prefix}-{kind}" for prefix in prefixes for kind in ("NEW", "NEWER"))]
    gold = [draw.choices(every, k=draw.randint(1, 9)) for _ in range(60)]
    predicted = [[tag if tag in known and draw.random() < 0.8 else draw.choice(known) for tag in tags] for tags in gold]
    ours = scored(Spans, known, gold, predicted)

    rename = {"L": "E", "U": "S"}  # The letters that seqeval's default mode knows.
    both = [[[rename.get(tag[0], tag[0]) + tag[1:] for tag in tags] for tags in side] for side in (gold, predicted)]
    theirs = classification_report(*both, output_dict=True, zero_division=0)
    assert set(ours["types"]) == {name for name in theirs if not name.endswith(" avg")}
    for name, row in (ours["types"] | {"micro avg": ours | {"gold": ours["spans"]}}).items():
        expected = [100 * theirs[name][score] for score in ("precision", "recall", "f1-score")]
        assert [row["precision"], row["recall"], row["f1"]] == pytest.approx(expected)
        assert row["gold"] == theirs[name]["support"]
    assert ours["accuracy"] == pytest.approx(100 * accuracy_score(*both))
    assert scored(Accuracy, known, gold, predicted)["accuracy"] == ours["accuracy"]


def test_numbered_labels_are_read_as_vw_reads_them():
    labels = Labels(5)
    batch, metric = answered(labels, [[2, 3, 1, 4, 4, 5]], [[2, 3, 1, 4, 5, 5]]), Spans(labels)
    metric.add(batch)
    assert (metric.results()["precision"], metric.results()["recall"]) == pytest.approx((50, 100 / 3))
    assert metric.sketch(batch, batch[0]).gold.spans == [Mark(0, 1, "2"), Mark(3, 3, "4"), Mark(4, 5, "4")]


@pytest.mark.parametrize("kind", [Accuracy, Spans])
def test_tokens_without_a_label_are_left_out(kind):
    labels = Labels(names=["O", "B-X"])
    metric = kind(labels)
    metric.add(answered(labels, [["B-X", "", "O"]], [[2, 2, 1]]))
    assert (metric.results()[metric.headline], metric.results()["tokens"]) == (100, 2)


@pytest.mark.parametrize(("names", "kind"), [("O B-X I-X", Spans), ("NOUN B-X", Accuracy), ("B E I O S", Accuracy)])
def test_a_tagger_is_scored_by_spans_only_if_its_labels_are_span_tags(names, kind):
    assert type(tagging_metric(Labels(names=names.split()))) is kind
