import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import assert_matches, cases

from pe_core import grid, learned
from pe_core.analysis import anatomy
from pe_core.lessons.images_and_audio import patches

sides = st.integers(2, 12)
widths = st.integers(1, 16).map(lambda n: 4 * n)


@cases("sinusoid_2d")
def test_reference(case):
    p = case["params"]
    ours = grid.encode(p["height"], p["width"], p["d_model"], base=p["base"], first=p["first_half"])
    assert_matches(np.pad(ours, [(int(p["cls_token"]), 0), (0, 0)]), case)


@given(sides, sides, widths)
def test_one_half_follows_the_column_and_the_other_the_row(height, width, d_model):
    columns, rows = np.split(grid.encode(height, width, d_model).reshape(height, width, -1), 2, -1)
    assert (columns == columns[:1]).all() and (rows == rows[:, :1]).all()
    shared = min(height, width)
    np.testing.assert_allclose(columns[0, :shared], rows[:shared, 0])  # the same waves in each


def test_patch_order_is_not_2d_position():
    flat, square, _ = patches.encodings(14, 14, 64)
    assert round(math.dist(flat[13], flat[14]), 2) == 1.47  # opposite edges
    assert round(math.dist(flat[0], flat[14]), 2) == 4.86  # touching
    assert math.dist(square[13], square[14]) > 2 * math.dist(square[0], square[14])
    assert math.dist(square[0], square[14]) == pytest.approx(math.dist(square[0], square[1]))


def test_uncentred_2d_patches_all_look_alike():
    assert anatomy.cosines(grid.encode(14, 14, 64)).min() > 0.6


@given(sides, sides, sides, sides)
def test_stretching_a_slope_gives_the_same_slope(old_height, old_width, height, width):
    def slope(n_rows, n_columns):
        return np.add.outer(np.linspace(0, 3, n_rows), np.linspace(0, 1, n_columns))[..., None]

    stretched = grid.stretch(slope(old_height, old_width), height, width)
    np.testing.assert_allclose(stretched, slope(height, width), atol=1e-6)


def test_vit_is_untouched_on_its_own_grid():
    np.testing.assert_array_equal(patches.encodings(14, 14, 4)[2], learned.table("vit")[1:])


@pytest.mark.parametrize("centred", [False, True])
def test_vit_found_the_grid(centred):
    vit = patches.encodings(14, 14, 4)[2]
    cosines = anatomy.cosines(vit, centred=centred)
    assert patches.below_share(cosines, 14) > 0.95
    jumbled = np.random.default_rng(0).permutation(vit)
    assert patches.below_share(anatomy.cosines(jumbled, centred=centred), 14) < 0.1
    row, column = np.divmod(np.arange(196), 14)
    in_line = (row[:, None] == row) ^ (column[:, None] == column)
    assert cosines[in_line].mean() > cosines.mean() + 0.15


def test_vit_is_not_the_2d_sinusoid():
    _, square, vit = patches.encodings(14, 14, 768)
    assert abs(np.corrcoef(square.ravel(), vit.ravel())[0, 1]) < 0.1


@given(sides, sides, st.data())
def test_neighbours_are_on_the_grid(height, width, data):
    patch = data.draw(st.integers(0, height * width - 1))
    following, below = patches.neighbours(patch, height, width)
    assert {following, below} <= set(range(height * width))
    assert (abs(following - patch), abs(below - patch)) == (1, width)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: grid.encode(2, 2, 6), "d_model must be a multiple of 4.*6"),
        (lambda: grid.encode(0, 2, 8), "height must be a whole number.*0"),
        (lambda: grid.encode(2, 2.5, 8), "width must be a whole number.*2.5"),
        (lambda: grid.encode(2, 2, 8, first="x"), "first must be one of.*'x'"),
        (lambda: grid.encode(2, 2, 8, base=-1), "base must be.*-1"),
    ],
)
def test_what_has_no_answer_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
