import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from l2s_cli.formats.printing import put_fixed, put_significant
from l2s_cli.native import Byte, Vector, entry


@entry
def put_both(out: Vector[Byte], value: float) -> None:
    put_significant(out, value)
    out.push(32)
    put_fixed(out, value)


@settings(deadline=None, derandomize=True, max_examples=500)
@given(
    st.floats(-(2.0**50), 2.0**50, width=32) | st.integers(-(10**7), 10**7).map(lambda n: float(np.float32(n / 997)))
)
def test_numbers_are_spelled_as_printf_spells_them(value):
    out, value = Vector(Byte), value + 0.0
    put_both(out, value)
    assert out.array().tobytes().decode() == f"{value:g} {value:.{0 if value.is_integer() else 6}f}"
