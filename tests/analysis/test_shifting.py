import pytest
from pytest import approx

from pe_core import sinusoidal
from pe_core.analysis import shifting


@pytest.mark.parametrize(("pos", "bound"), [(20, 1e-14), (10**9, 1e-6)])
def test_the_shift_is_exact_to_rounding(pos, bound):
    assert shifting.shift(pos, 10, 64).error < bound


def test_the_textbook_signs_move_backwards():
    assert shifting.shift(20, 10, 64, textbook=True).rotated == approx(sinusoidal.encode(10, 64))
