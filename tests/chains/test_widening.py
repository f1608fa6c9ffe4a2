"""A chain model that meets a new label keeps the weights of its edges, the start's and the end's among them."""

import pytest

from l2s_cli.runtime.model import Model
from tests.support import run, train

OLD = "first | x\nmiddle | x\nlast | x\n\n" * 20  # Only the edges tell the labels apart.
NEW = "new | y\n\n"


def edges(model):
    """The scores of the old states, after each of them and then at the start and at the end."""
    lattice = model.learner.chain.lattice
    rows = lattice.edges.array().reshape(-1, lattice.width)
    return rows[[0, 1, 2, lattice.start(), lattice.end()], :3]


@pytest.mark.parametrize("format_1", [False, True])
@pytest.mark.parametrize("options", [{}, {"bit_precision": 16}], ids=str)
def test_the_edges_survive(options, format_1):
    saved = train(OLD, search_task="sequence", structured="crf", **options).contents()
    if format_1:
        del saved["stages"][0]["learner"]["first_states"]
    resumed = Model({"learning_rate": 0}, saved)
    run(resumed, NEW, training=True)
    before, after = Model({}, saved), Model({}, resumed.contents())
    answers = [run(model, OLD, training=False) for model in (before, after)]
    assert after.format.labels.names() == ["first", "middle", "last", "new"]
    assert answers[0] == answers[1] == "first middle last \n" * 20
    assert edges(after) == pytest.approx(edges(before), rel=0.2, abs=0.02)  # Their mean over time has moved on.
