import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l2s_cli.errors import DataError, OptionError
from l2s_cli.options import Settings
from l2s_cli.runtime.distributed.changes import applied, difference, mixture
from l2s_cli.scorers import Scorer, ScorerChoice, Use
from l2s_cli.scorers.linear.packing import add

WIDTH, MARGIN = 16, Use(rate=1.0)
CELLS = st.dictionaries(
    st.tuples(st.sampled_from([0, 1, 7, 2**31, 2**32 - 1]), st.integers(0, WIDTH - 1)),
    st.tuples(*[st.integers(-2, 2)] * 3),
)


def table(cells, classes=WIDTH, use=MARGIN, initial=(0, 0, 0), **fields):
    """A scorer from {(key, class): planes}. Cells are made in their order, as training would make them."""
    scorer = ScorerChoice(Settings({}), use).make(classes, training=True)
    scorer.table.set(**fields).rows()[0] = np.float32(initial)[:, None]
    for (key, lane), planes in cells.items():
        add(scorer.table, {"keys": [key], "counts": [1], "columns": [lane], "values": np.subtract([planes], initial)})
    return scorer


def cells_of(table):
    packed = table.state(resumable=True) if isinstance(table, Scorer) else table["table"]
    places = zip(np.repeat(packed["keys"], packed["counts"]).tolist(), packed["columns"].tolist())
    return dict(zip(places, map(tuple, packed["values"].tolist()), strict=True))


@settings(derandomize=True, deadline=None)
@given(CELLS, st.lists(CELLS, min_size=1, max_size=3), st.sampled_from([1.0, 10.0]), st.sampled_from([WIDTH, 999]))
def test_the_mixture_follows_its_formula(before, increases, clock, classes):
    """Every increase of G is at least 1, and the clock stands still."""
    increases = [
        {at: (moved, abs(squares) + 1, timed) for at, (moved, squares, timed) in one.items()} for one in increases
    ]
    before = {at: planes for at, planes in before.items() if any(planes)}
    afters = [before | {at: np.add(before.get(at, 0), planes) for at, planes in one.items()} for one in increases]
    expected = dict(before)
    for at in set().union(*increases):
        moved, squares, timed = np.array([one[at] for one in increases if at in one], float).T
        shares = np.sqrt(squares)
        divisor = np.sqrt(shares.sum() * np.sqrt(squares.sum())) if clock > 1 else shares.sum()
        expected[at] = np.add(before.get(at, 0), (shares @ moved / divisor, squares.sum(), shares @ timed / divisor))
    found = cells_of(mixed(*({"w": table(cells, classes, clock=clock)} for cells in (before, *afters)))["w"])
    for at in found.keys() | expected.keys():
        assert found.get(at, (0, 0, 0)) == pytest.approx(expected[at], abs=1e-5)


@pytest.mark.parametrize("dense", [False, True])
def test_regularisation_moves_untouched_weights_without_sending_them(dense):
    def narrow(cells, **more):
        cells = {(key, 0): planes for key, planes in cells.items()}
        return table(cells, 1, Use(flat=True), initial=(2, 0, 0), **more)

    before, after = narrow({3: (4, 1, 1)}), narrow({3: (4, 1, 1), 5: (6, 1, 1)}, shrinkage=0.5)
    if dense:
        after.table.densify()
    changes = difference({"w": before}, {"w": after})
    assert changes["w",].amount["table"]["keys"].tolist() == [3, 5]
    found = applied({"w": before}, mixture([changes]))["w"].state(resumable=True)
    assert (found["initial"].ravel().tolist(), found["values"].tolist()) == ([1, 0, 0], [[2, 1, 1], [3, 1, 1]])


def mixed(before, *afters):
    return applied(before, mixture([difference(before, after) for after in afters]))


def test_a_weight_that_one_worker_moved_keeps_its_whole_change():
    before = {(1, 0): (1, 1, 0), (2, 0): (5, 1, 0)}
    one, other = before | {(1, 0): (3, 2, 2)}, before | {(9, 3): (4, 9, 4)}
    assert cells_of(difference({"w": table(before)}, {"w": table(one)})["w",].amount) == {(1, 0): (2, 1, 2)}
    found = cells_of(mixed(*({"w": table(cells)} for cells in (before, one, other)))["w"])
    assert found == {(1, 0): (3, 2, 2), (2, 0): (5, 1, 0), (9, 3): (4, 9, 4)}


def test_a_weight_that_several_moved_follows_the_one_that_saw_more():
    found = mixed({"w": table({})}, {"w": table({(1, 0): (4, 9, 1)})}, {"w": table({(1, 0): (8, 1, 1)})})
    assert cells_of(found["w"]) == {(1, 0): (5, 10, 1)}


def test_the_average_over_time_survives_clocks_that_differ():
    """Each worker moves its own weight by 1 halfway through its round, which starts at 10."""
    start = {"w": table({}, clock=10.0)}
    slow, quick = table({(1, 0): (1, 1, 15)}, clock=20.0), table({(2, 0): (1, 1, 20)}, clock=30.0)
    found = mixed(start, {"w": slow}, {"w": quick})["w"]
    assert (found.table.clock, cells_of(found)) == (30, {(1, 0): (1, 1, 20), (2, 0): (1, 1, 20)})


def test_pending_regularisation_is_applied_first():
    after = table({(1, 0): (5, 1, 1)}, shrinkage=0.5, threshold=1.0)
    assert cells_of(mixed({"w": table({})}, {"w": after})["w"]) == {(1, 0): (2, 1, 1)}


def test_the_rest_of_the_state():
    before = {"trials": 5, "lowest": 0, "passes": 1, "labels": {"base": -1}, "task": {"own": 0}}
    one, other = before | {"trials": 7, "lowest": -1, "passes": 2}, before | {"trials": 7, "lowest": -3, "passes": 2}
    assert mixed(before, one, other) == before | {"trials": 9, "lowest": -3, "passes": 2}
    with pytest.raises(DataError, match="both from 0 and from 1"):
        mixed(before, before | {"labels": {"base": 0}}, before | {"labels": {"base": 1}})
    with pytest.raises(OptionError, match=r"task\.own cannot be mixed"):
        mixed(before, before | {"task": {"own": 1}}, before | {"task": {"own": 2}})
