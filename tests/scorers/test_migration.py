"""The models in `format-1/` were saved by the release, with `-b 12`, from `sentences` of two labels and of four."""

from pathlib import Path

import pytest

from l2s_cli.runtime.model import Model
from tests.support import run


def sentences(labels):
    return ("".join(f"{label} | {label}1 {label}2 {label}3\n" for label in labels) + "\n") * 10


@pytest.mark.filterwarnings("ignore:far fewer features")
@pytest.mark.parametrize("learner", ["search", "crf"])
@pytest.mark.parametrize(("labels", "key_bits"), [("ab", 11), ("abcd", 10)])
def test_new_labels_leave_the_keys_as_they_were(learner, labels, key_bits):
    model = Model.load(str(Path(__file__).parent / "format-1" / f"{learner}-{len(labels)}.model"), {"learning_rate": 0})
    run(model, sentences("tuvwxyz"), training=True)
    reloaded = Model({}, model.contents())
    assert run(reloaded, sentences(labels), training=False) == f"{' '.join(labels)} \n" * 10
    assert [scorer.key_mask.bit_length() for scorer in reloaded.learner.scorers()] == [key_bits]
