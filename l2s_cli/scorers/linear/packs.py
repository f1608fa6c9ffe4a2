"""Packs: as many neighbouring features as fill `WIDE` lanes with their classes, so that arithmetic always runs wide.

Each function takes `zero`, which has a lane for each of a feature's classes, and works on the pack from feature `i`.
Those that write go feature by feature, because a pack may hold the same one twice.
"""

from l2s_cli.features.vectors import Features
from l2s_cli.native import Float32, Vector, inline
from l2s_cli.native.lanes import WIDE, Lanes, count, load, part, store, where, wide, with_part


@inline
def size(zero: Lanes) -> int:
    return WIDE // count(zero)


@inline
def fill_last(features: Features, zero: Lanes) -> None:
    """Past the features' end, repeat the first ones with the value 0."""
    length = len(features)
    filled = length + -length % size(zero)
    features.at.resize(filled)
    features.value.resize(filled)
    for i in range(length, filled):
        features.at[i], features.value[i] = features.at[i - length], 0.0


@inline
def repeated(lanes: Lanes) -> Lanes:
    """The same classes' values for each feature."""
    pack = wide()
    for place in range(size(lanes)):
        pack = with_part(pack, place, lanes)
    return pack


@inline
def each_feature(numbers: Vector[Float32], i: int, zero: Lanes) -> Lanes:
    """Each feature's own number, for all its classes."""
    pack = load(numbers, i, wide())
    for place in range(size(zero) if count(zero) > 1 else 0):
        pack = with_part(pack, place, (zero + 1.0) * numbers[i + place])
    return pack


@inline
def summed(pack: Lanes, zero: Lanes) -> Lanes:
    """Each class's sum over the features."""
    total = part(pack, 0, zero)
    for place in range(1, size(zero)):
        total += part(pack, place, zero)
    return total


@inline
def take(table: Vector[Float32], features: Features, i: int, offset: int, zero: Lanes) -> Lanes:
    """What stands `offset` beyond where each feature was located."""
    pack = wide()
    for place in range(size(zero)):
        pack = with_part(pack, place, load(table, features.at[i + place] + offset, zero))
    return pack


@inline
def add_to(table: Vector[Float32], features: Features, i: int, offset: int, pack: Lanes, zero: Lanes) -> Lanes:
    """Add to those places, and return the sums."""
    sums = wide()
    for place in range(size(zero)):
        at = features.at[i + place] + offset
        total = load(table, at, zero) + part(pack, place, zero)
        store(table, at, total)
        sums = with_part(sums, place, total)
    return sums


@inline
def raise_to(table: Vector[Float32], features: Features, i: int, offset: int, pack: Lanes, zero: Lanes) -> Lanes:
    """Raise those places that are lower, and return what they held."""
    before = wide()
    for place in range(size(zero)):
        at, least = features.at[i + place] + offset, part(pack, place, zero)
        held = load(table, at, zero)
        store(table, at, where(least > held, least, held))
        before = with_part(before, place, held)
    return before


@inline
def multiply(table: Vector[Float32], features: Features, i: int, offset: int, pack: Lanes, zero: Lanes) -> None:
    for place in range(size(zero)):
        at = features.at[i + place] + offset
        store(table, at, load(table, at, zero) * part(pack, place, zero))
