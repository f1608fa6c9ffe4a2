import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l2s_cli.errors import DataError, OptionError
from l2s_cli.training.distributed.changes import applied, difference, mixture
from l2s_cli.training.distributed.tables import minus, plus

WIDTH = 16
CELLS = st.dictionaries(
    st.tuples(st.sampled_from([0, 1, 7, 2**31, 2**32 - 1]), st.integers(0, WIDTH - 1)),
    st.tuples(*[st.integers(-2, 2)] * 3),
)


def table(cells, initial=0.0, **more):
    """Packed by hand from {(key, class): planes}."""
    keys = list(dict.fromkeys(key for key, _ in cells))
    bits = np.array([[(key, lane) in cells for lane in range(WIDTH)] for key in keys], bool)
    values = [cells[key, lane] for key in keys for lane in range(WIDTH) if (key, lane) in cells]
    return {
        "keys": np.array(keys, np.uint32),
        "touched": np.packbits(bits, bitorder="little"),
        "values": np.array(values, np.float32).reshape(-1, 3),
        "initial": np.full((3, WIDTH), initial, np.float32),
    } | ({"shrinkage": 1.0, "threshold": 0.0, "clock": 1.0} | more)


def cells_of(packed):
    rows, lanes = np.nonzero(np.unpackbits(packed["touched"], bitorder="little").reshape(-1, WIDTH))
    places = zip(packed["keys"][rows].tolist(), lanes.tolist())
    return dict(zip(places, map(tuple, packed["values"].tolist()), strict=True))


@settings(derandomize=True, deadline=None)
@given(CELLS, CELLS, st.sampled_from([0, 1]))
def test_sums_and_differences_are_those_of_dictionaries(left, right, initial):
    def combined(sign):
        absent = (initial,) * 3
        return {at: tuple(np.add(left.get(at, absent), sign * np.array(right.get(at, absent)))) for at in left | right}

    assert cells_of(plus(table(left, initial), table(right, initial))) == combined(1)
    changed = {at: planes for at, planes in combined(-1).items() if any(planes)}
    found = minus(table(left, initial), table(right, initial))
    assert cells_of(found) == changed
    assert set(found["keys"].tolist()) == {key for key, _ in changed}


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
    assert (found["clock"], cells_of(found)) == (30, {(1, 0): (1, 1, 20), (2, 0): (1, 1, 20)})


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
