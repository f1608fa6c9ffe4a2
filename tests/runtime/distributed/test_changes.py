import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l2s_cli.errors import DataError, OptionError
from l2s_cli.runtime.distributed.changes import applied, difference, mixture
from l2s_cli.scorers.linear.packing import pack, unpack
from l2s_cli.scorers.linear.weights import Weights

WIDTH = 16
CELLS = st.dictionaries(
    st.tuples(st.sampled_from([0, 1, 7, 2**31, 2**32 - 1]), st.integers(0, WIDTH - 1)),
    st.tuples(*[st.integers(-2, 2)] * 3),
)


def table(cells, **more):
    """Weights from {(key, class): planes}."""
    keys = list(dict.fromkeys(key for key, _ in cells))
    bits = np.array([[(key, lane) in cells for lane in range(WIDTH)] for key in keys], bool)
    values = [cells[key, lane] for key in keys for lane in range(WIDTH) if (key, lane) in cells]
    packed = {
        "keys": np.array(keys, np.uint32),
        "touched": np.packbits(bits, bitorder="little"),
        "values": np.array(values, np.float32).reshape(-1, 3),
        "initial": np.zeros((3, WIDTH), np.float32),
    } | ({"shrinkage": 1.0, "threshold": 0.0, "clock": 1.0} | more)
    unpack(weights := Weights(WIDTH, None), packed)
    return weights


def cells_of(table):
    packed = pack(table) if isinstance(table, Weights) else table
    rows, lanes = np.nonzero(np.unpackbits(packed["touched"], bitorder="little").reshape(-1, WIDTH))
    places = zip(packed["keys"][rows].tolist(), lanes.tolist())
    return dict(zip(places, map(tuple, packed["values"].tolist()), strict=True))


@settings(derandomize=True, deadline=None)
@given(CELLS, st.lists(CELLS, min_size=1, max_size=3), st.sampled_from([1.0, 10.0]))
def test_the_mixture_follows_its_formula(before, increases, clock):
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
    found = cells_of(mixed(*({"w": table(cells, clock=clock)} for cells in (before, *afters)))["w"])
    for at in found.keys() | expected.keys():
        assert found.get(at, (0, 0, 0)) == pytest.approx(expected[at], abs=1e-5)


@pytest.mark.parametrize("spreads", [False, True])
def test_regularisation_moves_untouched_weights_without_sending_them(spreads):
    def narrow(cells, **more):
        weights = Weights(1, 6)
        keys, values = np.array(list(cells), np.uint32), np.array(list(cells.values()), np.float32)
        start = {"keys": keys, "touched": np.ones(len(keys), np.uint8), "values": values, "clock": 1.0}
        unpack(weights, start | {"initial": np.float32([[2], [0], [0]]), "shrinkage": 1.0, "threshold": 0.0} | more)
        return weights

    before, after = narrow({3: (4, 1, 1)}), narrow({3: (4, 1, 1), 5: (6, 1, 1)}, shrinkage=0.5)
    if spreads:
        after.spread()
    changes = difference({"w": before}, {"w": after})
    assert changes["w",].amount["keys"].tolist() == [3, 5]
    found = pack(applied({"w": before}, mixture([changes]))["w"])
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
    assert (found.clock, cells_of(found)) == (30, {(1, 0): (1, 1, 20), (2, 0): (1, 1, 20)})


def test_pending_regularisation_is_applied_first():
    after = table({(1, 0): (5, 1, 1)}, shrinkage=0.5, threshold=1.0)
    assert cells_of(mixed({"w": table({})}, {"w": after})["w"]) == {(1, 0): (2, 1, 1)}


def test_the_rest_of_the_state():
    before = {"time": 5, "lowest": 0, "passes": 1, "labels": {"base": -1}, "task": {"own": 0}}
    one, other = before | {"time": 7, "lowest": -1, "passes": 2}, before | {"time": 7, "lowest": -3, "passes": 2}
    assert mixed(before, one, other) == before | {"time": 9, "lowest": -3, "passes": 2}
    with pytest.raises(DataError, match="both from 0 and from 1"):
        mixed(before, before | {"labels": {"base": 0}}, before | {"labels": {"base": 1}})
    with pytest.raises(OptionError, match=r"task\.own cannot be mixed"):
        mixed(before, before | {"task": {"own": 1}}, before | {"task": {"own": 2}})
