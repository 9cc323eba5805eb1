import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core import figures, sinusoidal


@given(st.integers(0, 10**9), st.integers(2, 4096))
def test_a_window_holds_its_positions(pos, n_pos):
    page = figures.window(pos, n_pos)
    assert pos in page and len(page) == n_pos and page[-1] <= 10**9


def test_a_long_line_keeps_every_extreme():
    y = np.zeros(10_001)
    y[[7777, 9999]] = 1, -1
    line = figures.long_line(y)
    assert (line["y"].min(), line["y"].max()) == (-1, 1)
    assert line["x"][line["y"].argmax()] == pytest.approx(7777, rel=0.011)


def test_plotly_accepts_our_dictionaries():
    table, angles = sinusoidal.encode(range(64), 64), sinusoidal.angles([1, 2], 8)
    marked = figures.encoding_heatmap(table)
    figures.mark_y(marked, 3, "here", series=0)
    figures.mark_cell(marked, 1, 2)
    made = [
        marked,
        figures.heatmap(table[:4, :4], x_title="x", y_title="y", numbers=".2f"),
        figures.curves(figures.bars([1], [2]), x_title="x", y_title="y", y_range=(0, 2)),
        figures.clocks(angles[0], [*"abcd"], then=angles[1]),
    ]
    kinds = [go.Figure(figure).data[0].type for figure in made]
    assert kinds == ["image", "heatmap", "bar", "scatter"]


def test_each_row_of_a_line_is_a_stroke_of_its_own():
    line = figures.line([0, 1], [[2, 3], [4, 5]])
    np.testing.assert_array_equal(line["x"], [0, 1, np.nan, 0, 1, np.nan])
    np.testing.assert_array_equal(line["y"], [2, 3, np.nan, 4, 5, np.nan])


def test_curves_is_a_plot_whose_log_axis_takes_the_datas_own_units():
    short = figures.curves(
        figures.line([1], [2]), x_title="pair", y_title="tokens", y_range=(1, 100), log="y"
    )
    x, y = figures.axis("pair"), figures.log_axis("tokens", (1, 100))
    assert short == figures.plot(figures.line([1], [2]), x=x, y=y)
    assert short["layout"]["yaxis"]["range"] == [0, 2]
    assert "tokens: %{y" in short["data"][0]["hovertemplate"]


def test_a_rectangle_with_one_span_runs_across_the_picture():
    picture = figures.heatmap(np.eye(3))
    figures.marks.rect(picture, y=(1, 2))
    (shape,) = go.Figure(picture).layout.shapes
    assert (shape.xref, shape.x0, shape.x1, shape.y0, shape.y1) == ("paper", 0, 1, 1, 2)
