"""SIMD groups: as many neighbouring features as fill `WIDE` lanes with their classes, so that arithmetic runs wide.

Each function takes `zero`, which has a lane for each of a feature's classes, and works on the group from feature `i`.
Those that write go feature by feature, because a group may hold the same one twice.
"""

from l2s_cli.native import Float32, Vector, inline
from l2s_cli.native.lanes import WIDE, Lanes, count, load, part, store, where, wide, with_part
from l2s_cli.scorers.inputs import Inputs


@inline
def size(zero: Lanes) -> int:
    return WIDE // count(zero)


@inline
def fill_last(inputs: Inputs, zero: Lanes) -> None:
    """Past the features' end, repeat the first ones with the value 0."""
    length = len(inputs.features)
    filled = length + -length % size(zero)
    inputs.rows.resize(filled)
    inputs.features.value.resize(filled)
    for i in range(length, filled):
        inputs.rows[i], inputs.features.value[i] = inputs.rows[i - length], 0.0


@inline
def repeated(lanes: Lanes) -> Lanes:
    """The same classes' values for each feature."""
    group = wide()
    for place in range(size(lanes)):
        group = with_part(group, place, lanes)
    return group


@inline
def each_feature(numbers: Vector[Float32], i: int, zero: Lanes) -> Lanes:
    """Each feature's own number, for all its classes."""
    group = load(numbers, i, wide())
    if count(zero) == 1:
        return group
    for place in range(size(zero)):
        group = with_part(group, place, (zero + 1.0) * numbers[i + place])
    return group


@inline
def summed(group: Lanes, zero: Lanes) -> Lanes:
    """Each class's sum over the features."""
    total = part(group, 0, zero)
    for place in range(1, size(zero)):
        total += part(group, place, zero)
    return total


@inline
def take(table: Vector[Float32], inputs: Inputs, i: int, offset: int, zero: Lanes) -> Lanes:
    """What stands `offset` beyond where each feature was located."""
    group = wide()
    for place in range(size(zero)):
        group = with_part(group, place, load(table, inputs.rows[i + place] + offset, zero))
    return group


@inline
def add_to(table: Vector[Float32], inputs: Inputs, i: int, offset: int, group: Lanes, zero: Lanes) -> Lanes:
    """Add to those places, and return the sums."""
    sums = wide()
    for place in range(size(zero)):
        at = inputs.rows[i + place] + offset
        total = load(table, at, zero) + part(group, place, zero)
        store(table, at, total)
        sums = with_part(sums, place, total)
    return sums


@inline
def raise_to(table: Vector[Float32], inputs: Inputs, i: int, offset: int, group: Lanes, zero: Lanes) -> Lanes:
    """Raise those places that are lower, and return what they held."""
    before = wide()
    for place in range(size(zero)):
        at, least = inputs.rows[i + place] + offset, part(group, place, zero)
        held = load(table, at, zero)
        store(table, at, where(least > held, least, held))
        before = with_part(before, place, held)
    return before


@inline
def multiply(table: Vector[Float32], inputs: Inputs, i: int, offset: int, group: Lanes, zero: Lanes) -> None:
    for place in range(size(zero)):
        at = inputs.rows[i + place] + offset
        store(table, at, load(table, at, zero) * part(group, place, zero))
