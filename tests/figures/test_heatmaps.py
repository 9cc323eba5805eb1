import base64
import io
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor

from pe_core import figures, learned, sinusoidal
from pe_core.ui import recording


def drawn(trace):
    """Read the values back from the colours: orange is above zero, and alpha is the size."""
    png = base64.b64decode(trace["source"].split(",")[1])
    red, _, blue, alpha = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"), float).T
    return np.where(alpha == 0, np.nan, np.sign(red - blue) * alpha / 255).T


def colour_at(figure, x, y):
    """Return the value that a reader sees at a point of the axes."""
    for trace in figure["data"]:
        picture = drawn(trace)
        row = round((y - trace["y0"]) / trace["dy"])
        column = round((x - trace["x0"]) / trace["dx"])
        if 0 <= column < picture.shape[1]:
            return picture[row, column]
    raise AssertionError(f"nothing is drawn at {x}")


def test_a_picture_that_fits_shows_every_cell():
    table = sinusoidal.encode(range(512), 512)
    sines, cosines = map(drawn, figures.encoding_heatmap(table)["data"])
    assert abs(sines - table[:, 0::2]).max() < 0.02
    assert abs(cosines - table[:, 1::2]).max() < 0.02


@pytest.mark.parametrize("n_pos", [768, 1024, 3072, 4096])
def test_a_shrunk_picture_has_no_false_wave(n_pos):
    table = sinusoidal.encode(range(n_pos), 128)
    figure = figures.encoding_heatmap(table)
    assert "averaged" in figure["layout"]["title"]["text"]
    picture = drawn(figure["data"][0])
    assert max(picture.shape) <= 512
    rows_per_wave = sinusoidal.wavelengths(128).repeat(2) * len(picture) / n_pos
    inner = picture[4:-4]
    assert abs(inner[:, rows_per_wave < 2]).max(initial=0) <= 0.035
    centres = (np.arange(len(picture)) + 0.5) * n_pos / len(picture) - 0.5
    error = abs(inner - sinusoidal.encode(centres, 128)[4:-4])
    assert error[:, rows_per_wave > 20].max() < 0.05


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(65, 1100), st.sampled_from([8, 600]), st.integers(0, 3), st.data())
def test_the_ringed_cell_is_never_a_blend_of_sine_and_cosine(width, n_pos, first, data):
    columns = np.arange(first, first + width)
    table = np.tile(columns % 2, (n_pos, 1))  # position 0: every sine is 0 and every cosine 1
    column = data.draw(st.sampled_from(columns.tolist()))
    figure = figures.encoding_heatmap(table, first_column=first, max_side=200)
    figures.mark_cell(figure, column, 3)
    ring = figure["layout"]["shapes"][-1]
    assert colour_at(figure, ring["xanchor"], 3) == pytest.approx(column % 2, abs=0.01)


def test_the_ticks_of_a_table_shown_apart_give_its_own_columns():
    table = np.tile(np.arange(300) / 300, (4, 1))
    figure = figures.encoding_heatmap(table)
    axis = figure["layout"]["xaxis"]
    for place, text in zip(axis["tickvals"], axis["ticktext"], strict=True):
        assert colour_at(figure, place, 0) == pytest.approx(int(text) / 300, abs=0.01)


def test_a_blank_is_not_a_zero():
    table = np.zeros((100, 100))
    table[0, 0] = np.nan
    picture = drawn(figures.heatmap(table, x_title="", y_title="")["data"][0])
    assert np.isnan(picture).sum() == 1 and np.isnan(picture[0, 0])


def scale_of(**options):
    figure = figures.heatmap(np.eye(2), x_title="", y_title="", **options)
    return zip(*figure["layout"]["coloraxis"]["colorscale"], strict=True)


@pytest.mark.parametrize("value", [-0.001, -0.05, -0.2, 0.001, 0.05])
def test_a_small_value_has_the_hue_of_its_sign(value):
    stops, colours = scale_of()
    reds, _, blues, _ = np.array([re.findall(r"[\d.]+", colour) for colour in colours], float).T
    assert np.interp((value + 1) / 2, stops, reds - blues) * np.sign(value) > 150


def test_a_grey_safe_scale_lightens_from_one_end_to_the_other():
    _, colours = scale_of(grey_safe=True)
    greys = [ImageColor.getcolor(colour, "L") for colour in colours]
    assert np.diff(greys).min() > 80


def test_a_notebooks_picture_has_crisp_cells_in_the_same_places():
    table = sinusoidal.encode(range(300), 8)
    whole = figures.standalone(figures.encoding_heatmap(table, first=1000))
    whole["data"].pop()  # the colour key
    for column in (-0.45, 0.45, 0.55, 7.45):
        seen = colour_at(whole, column, 1002.4)
        assert seen == pytest.approx(table[2, round(column)], abs=0.01)


@pytest.mark.parametrize(
    ("settings", "places"),
    [
        ("columns=Busiest", {0: 0, 2: 24, 40: 480, 60: 720}),
        ("columns=All&first=0", {0: 0, 1: 1, 24: 24}),
        ("columns=All&first=480", {480: 480, 481: 481, 607: 607}),
    ],
)
def test_the_long_sinusoid_beside_a_learned_table_invents_no_wave(settings, places):
    figure = recording.record(f"/Learned_tables?length=200&{settings}").figures[1]
    table = sinusoidal.encode(range(2048), 768)
    for pos in range(100, 2000, 190):
        for x, column in places.items():
            # A wave of under 12 tokens cannot be drawn in rows of 8, and must fade.
            wanted = table[pos, column] if column > 24 else 0
            assert colour_at(figure, x, pos) == pytest.approx(wanted, abs=0.06)


def test_a_learned_tables_columns_are_never_averaged_together():
    (trace,) = recording.record("/Learned_tables?model=BERT&columns=All").figures[0]["data"]
    wanted = (learned.table("bert")[:, 320:448] / 0.1).clip(-1, 1)
    np.testing.assert_allclose(drawn(trace), wanted, atol=0.02)
