import itertools

import numpy as np
import pytest

from l2s_cli.errors import DataError
from l2s_cli.sdk.transitions import Transitions
from tests.support import DATA, predict, train

TRAIN, TEST = ((DATA / f"tagging.{part}.vw").read_text() for part in ("train", "test"))


def test_costs_teach_what_references_do():
    one, other = (train(TRAIN, search=9, search_task=task) for task in ("sequence", "sequence_ctg"))
    assert predict(one, TEST, raw=True) == predict(other, TEST, raw=True)


@pytest.mark.parametrize("seed", range(20))
def test_allowed_actions_are_those_that_can_finish_the_sentence(seed):
    follows = np.random.default_rng(seed).random((4, 4)) < 0.45
    transitions = Transitions(follows)
    for previous, left in itertools.product(range(4), range(6)):
        paths = ((previous, *rest, 0) for rest in itertools.product((1, 2, 3), repeat=left + 1))
        legal = {path[1] for path in paths if all(follows[pair] for pair in itertools.pairwise(path))}
        assert set(transitions.after(previous, left).tolist()) == legal


@pytest.mark.parametrize("task", ["sequence", "sequence_ctg", "sequencespan"])
@pytest.mark.parametrize("beam", [1, 3])
def test_transitions_are_enforced_by_the_saved_model(tmp_path, task, beam):
    pairs = {(0, 2), (2, 3), (3, 1), (1, 1), (1, 2), (1, 0), (3, 4), (4, 0)}
    file = tmp_path / "allowed"
    file.write_text("".join(f"{before}:{after}\n" for before, after in pairs))
    text = "1 | a\n2 | b\n2 | b\n4 | c\n5 | d\n\n" * 5
    model = train(text, search=5, search_task=task, search_allowed_transitions=file, search_beam=beam)
    file.unlink()
    for line in predict(model, text + "| b\n" * 8).splitlines():
        assert set(itertools.pairwise([0, *map(int, line.split()), 0])) <= pairs
    with pytest.raises(DataError, match="no sequence of labels"):
        predict(model, "| a\n")


def test_a_transition_of_unknown_labels_is_named(tmp_path):
    (tmp_path / "allowed").write_text("1:2\n2:10\n")
    with pytest.raises(DataError, match="2: '2:10' is not from:to"):
        train(TRAIN, search=9, search_task="sequence", search_allowed_transitions=tmp_path / "allowed")


def test_the_manuals_own_tagger_trains_as_a_chain_and_converts(l2s, tmp_path):
    manual = (DATA.parent / "docs" / "tagging.md").read_text()
    (tmp_path / "mine.py").write_text(manual.partition("```python\n")[2].partition("```")[0])
    text = (DATA / "names.train.conll").read_text()
    for options in ({}, {"structured": "crf"}):
        mine, built_in = (
            train(text, search_task=task, format="conll", **options)
            for task in (f"{tmp_path}/mine.py:Mine", "sequence")
        )
        assert predict(mine, text) == predict(built_in, text)
    path = DATA / "names.train.conll"
    assert l2s("convert --search_task mine.py:Mine", path).stdout == l2s("convert", path).stdout
