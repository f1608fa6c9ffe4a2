import math

import numpy as np
import pytest

from l2s_cli.formats.cursor import Cursor
from l2s_cli.formats.numbers import read_number
from l2s_cli.native import Byte, Vector, entry


@entry
def number_in(cursor: Cursor, text: Vector[Byte], start: int, stop: int) -> float:
    return read_number(cursor, text, start, stop)


@pytest.mark.parametrize("start", range(4))
def test_a_number_ends_with_its_range_even_where_digits_follow(start):
    spelled, text = b"May-12345678901.5e10990", Vector[int](Byte)
    text.assign(np.frombuffer(spelled, np.uint8))
    for stop in range(start, 20):
        try:
            expected = float(spelled[start:stop])
        except ValueError:
            expected = math.nan
        assert number_in(Cursor(), text, start, stop) == pytest.approx(expected, nan_ok=True)
