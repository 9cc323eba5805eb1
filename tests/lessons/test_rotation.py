import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pe_core import sinusoidal
from pe_core.lessons.rotation import maths
from pe_core.ui.recording import record


def test_a_block_takes_its_pair_to_the_later_position():
    step = maths.step(20, 7, 1, 4, base=100)
    assert (step.start, step.turn) == approx((2, 0.7))
    assert step.after == approx([math.sin(2.7), math.cos(2.7)])


@given(st.integers(0, 10**4), st.integers(-500, 500), st.booleans())
def test_the_distance_falls_to_zero_at_the_row_that_the_caption_names(pos, offset, textbook):
    landing = maths.landing(pos, offset, 16, base=10_000, textbook=textbook)
    assert landing.offsets[landing.distances.argmin()] == landing.offset
    assert landing.offset == (-offset if textbook else offset)
    assert landing.distances.min() < 1e-5


@pytest.mark.parametrize(("pos", "bound"), [(20, 1e-14), (10**9, 1e-6)])
def test_the_shift_is_exact_to_rounding(pos, bound):
    assert maths.landing(pos, 10, 64, base=10_000, textbook=False).error < bound


def test_the_textbook_signs_move_backwards():
    landing = maths.landing(20, 10, 64, base=10_000, textbook=True)
    assert landing.rotated == approx(sinusoidal.encode(10, 64))


@pytest.mark.parametrize(("pos", "least"), [(20, 14), (10**9, 6)])
def test_the_product_agrees_to_the_decimals_that_it_claims(pos, least):
    landing = maths.landing(pos, 10, 64, base=10_000, textbook=False)
    assert landing.decimals >= least
    assert landing.rotated == approx(landing.direct, abs=0.5 / 10**landing.decimals)


@pytest.mark.parametrize("pos", range(45))
def test_twins_have_one_sine_and_opposite_cosines(pos):
    ((first, twin), _), (now, _) = maths.twins(pos, 10)
    assert f"{now[0]:z.2f}" == f"{now[1]:z.2f}"
    assert math.cos(first) == approx(-math.cos(twin), abs=1e-4)


@pytest.mark.parametrize(("offset", "said"), [(10, "No rule"), (22, "still"), (0, "still")])
def test_the_caption_says_when_the_twins_stay_together(offset, said):
    assert said in record(f"/Rotation?scene=sine&offset={offset}").text


def test_share_saves_the_matrix_on_screen():
    table = record("/Rotation?scene=matrix&d_model=2&offset=2").table
    expected = [math.cos(2), math.sin(2), -math.sin(2), math.cos(2)]
    assert table.make().ravel() == approx(expected)


KEYS = {
    "One matrix takes row 20 to row 23": lambda values: 500 + 2 * (23 - 20),
    # sin(a + 2) = cos 2 sin a + sin 2 cos a. At a = 0 only the top right number is left.
    "What is the top right number": lambda values: math.sin(0 + 2) / math.cos(0),
    "To get sin 2 from sin 1": lambda values: 0.14112001 / 0.90929743,
}
