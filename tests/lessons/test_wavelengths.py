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
    secrets = [maths.game_secret(number) for number in range(first, first + 55)]
    assert sorted(secrets) == list(range(7, 62))


def test_a_link_to_a_round_that_was_no_repeat_keeps_its_answer():
    assert [maths.game_secret(n) for n in range(1, 8)] == [33, 53, 51, 46, 43, 31, 58]


@pytest.mark.parametrize(
    ("settings", "n_images"),
    [("d_model=768&n_pos=8", 2), ("scene=bases&d_model=512", 2), ("d_model=512&waves=Apart", 1)],
)
def test_a_wide_table_is_split_once_into_sines_and_cosines(settings, n_images):
    traces = record(f"/Wavelengths?{settings}").figures[0]["data"]
    assert [trace["type"] for trace in traces] == ["image"] * n_images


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


def on_the_dials(values):
    """Play the game from its picture: find the one position that puts both hands there."""
    page = record(f"/Wavelengths?scene=clocks&mode=Game&round={values['round']}")
    (hands,) = (trace for trace in page.figures[0]["data"] if trace["mode"] == "lines+markers")
    tips = [(hands["x"][i + 1] - hands["x"][i], hands["y"][i + 1] - hands["y"][i]) for i in (0, 3)]
    (pos,) = (
        pos
        for pos in range(63)
        if math.dist(tips[0], (math.sin(pos), math.cos(pos))) < 0.01
        and math.dist(tips[1], (math.sin(pos / 10), math.cos(pos / 10))) < 0.01
    )
    return pos


KEYS = {
    "How many tokens does the fastest": lambda values: 2 * math.pi,
    "At d_model 4 and base 100": lambda values: math.sin(9 / math.sqrt(100)),
    # Pair i turns by base ** (-2i / d): that is 1 for pair 0, and grows as the base falls.
    "Guess, then try it": lambda values: "It speeds up" if 100**-0.5 > 10_000**-0.5 else "It slows",
    "Which position is this": on_the_dials,
}
