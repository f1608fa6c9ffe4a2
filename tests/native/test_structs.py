import numpy as np
import pytest

from l2s_cli.native import Byte, Float32, Int32, Struct, Vector, entry
from l2s_cli.native.primitives import find, members


class Point(Struct):
    x: Int32
    weight: float


class Cloud(Struct):
    points: Vector[Point]
    values: Vector[Float32]
    text: Vector[Byte]
    origin: Point

    @property
    def offset(self):
        return self.origin.x

    def total(self, extra=None):
        total = 0.0
        for point in self.points:
            total += point.weight * (point.x - self.offset)
        for one in members(extra):
            total += one
        return total


@entry
def fill(cloud: Cloud, count: int) -> float:
    for index in range(count):
        point = cloud.points.add()
        point.x, point.weight = index, 0.5
        cloud.values.push(index)
    return cloud.total() + cloud.total(extra=(1, 2.5)) + find(cloud.text, 0, (32, 10))


@entry
def refuse(number: int) -> int:
    if number == 7:
        raise KeyError("seven")
    return number + 1


@entry
def relay(number: int) -> int:
    return 2 * refuse(number)


@entry
def hoard(cloud: Cloud) -> None:
    cloud.values.resize(1 << 58)


def cloud():
    return Cloud(origin=Point(x=3), text=list(b"a" * 40 + b" b"))


def test_compiled_code_and_the_interpreter_agree_while_vectors_grow():
    compiled, interpreted = cloud(), cloud()
    expected = 2 * 0.5 * sum(x - 3 for x in range(1000)) + 3.5 + 40
    assert fill(compiled, 1000) == fill.py_func(interpreted, 1000) == expected
    assert np.array_equal(compiled.values.array(), np.arange(1000))
    assert compiled.points[999].x == 999


def test_an_exception_crosses_entries_into_python():
    assert relay(1) == 4
    with pytest.raises(KeyError, match="seven"):
        relay(7)


def test_memory_that_cannot_be_had_is_an_exception():
    with pytest.raises(MemoryError):
        hoard(cloud())
