import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from strategies import bases, layouts, widths

from pe_core import sinusoidal
from pe_core.lessons.wavelengths import maths
from pe_core.ui.recording import record


@given(widths, bases)
def test_the_loop_is_the_formula(d_model, base):
    plain = sinusoidal.encode(range(5), d_model, base=base)
    np.testing.assert_allclose(maths.encode_with_loops(5, d_model, base), plain, atol=1e-12)


@given(st.integers(0, 10**4), st.integers(0, 1023), widths, bases, layouts)
def test_a_cells_steps_lead_to_its_value(pos, column, d_model, base, layout):
    cell = maths.cell(pos, column % d_model, d_model, base=base, layout=layout)
    assert cell.angle == approx(pos / base ** (2 * cell.pair / d_model))
    assert cell.value == approx(getattr(math, cell.function)(cell.angle))


@given(widths, bases)
def test_pair_0_takes_2_pi_and_no_pair_reaches_2_pi_times_the_base(d_model, base):
    lengths = sinusoidal.wavelengths(d_model, base=base)
    assert lengths[0] == approx(math.tau)
    assert lengths[-1] < math.tau * base
    assert (sinusoidal.wavelengths(d_model, base=base / 1.5)[1:] < lengths[1:]).all()


@pytest.mark.parametrize("column", [4, 5])
def test_the_wave_passes_through_its_column(column):
    cell = maths.cell(0, column, 8, base=100)
    positions, values = maths.wave(cell, range(16, 32), 8, base=100)
    function = [math.sin, math.cos][column % 2]
    assert (positions[0], positions[-1]) == (16, 31)
    assert values == approx([function(pos / 10) for pos in positions])


@pytest.mark.parametrize("first", [1, 56, 999_901])
def test_no_position_comes_again_in_55_rounds(first):
    secrets = [maths.game_round(number).pos for number in range(first, first + 55)]
    assert sorted(secrets) == list(range(7, 62))


def test_a_link_to_a_round_that_was_no_repeat_keeps_its_answer():
    assert [maths.game_round(number).pos for number in range(1, 8)] == [
        33,
        53,
        51,
        46,
        43,
        31,
        58,
    ]


def test_no_round_opens_already_answered():
    pages = [record(f"/Wavelengths?scene=clocks&mode=Game&round={n}") for n in range(1, 60)]
    assert len({page.questions[0].name for page in pages}) == len(pages)


def test_the_game_shows_no_slider_that_it_ignores():
    assert record("/Wavelengths?scene=clocks&mode=Game").controls.keys() == {"mode", "round"}


def test_share_saves_the_rows_on_screen():
    table = record("/Wavelengths?pos=1000000&d_model=2&n_pos=8").table
    assert table.make()[:, 0] == approx([math.sin(1_000_000 + row) for row in range(8)])


def test_the_heatmap_does_not_answer_its_own_question():
    page = record("/Wavelengths?column=0")
    assert not re.search(r"6\.28|6\.3\b|2π", page.text + str(page.figures[0]["layout"]["title"]))
