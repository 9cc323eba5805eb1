import math

import numpy as np
import pytest

from pe_core import figures, sinusoidal
from pe_core.figures.canvas import Canvas, around


def test_a_dial_starts_at_the_top_and_turns_right():
    assert around(50 + 50j, 10, [0, math.pi / 2]).tolist() == pytest.approx([50 + 40j, 60 + 50j])


def test_lines_of_one_style_share_a_trace_and_are_not_joined():
    sheet = Canvas()
    sheet.line([0, 1 + 1j], "red")
    sheet.line([5, 6], "blue")
    sheet.line([2, 3 + 4j], "red")
    red, blue = sheet.figure()["data"]
    np.testing.assert_array_equal(red["x"], [0, 1, np.nan, 2, 3, np.nan])
    assert blue["line"]["color"] == "blue"


def test_the_matrix_has_square_cells_and_legible_digits_in_their_places():
    blocks = sinusoidal.shift_blocks(2, 4, base=100)
    picture = figures.block_diagonal(np.array([0, 1]), blocks, title="")
    cells, digits = picture["data"][:2]
    assert cells["dx"] == cells["dy"]
    assert picture["layout"]["yaxis"]["scaleanchor"] == "x"
    assert digits["textfont"]["size"] >= 11
    assert digits["text"][:4] == ["−0.42", "0.91", "−0.91", "−0.42"]  # cos 2 and sin 2
    assert digits["x"][1] > digits["x"][0]
    assert digits["y"][2] > digits["y"][0]
