import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core import figures, sinusoidal


@given(st.integers(0, 10**9), st.integers(2, 4096), st.integers(-300, 300))
def test_a_window_holds_its_positions(pos, n_pos, offset):
    page = figures.window(pos, n_pos)
    assert pos in page and len(page) == n_pos and page[-1] <= 10**9
    grown = figures.window(pos, 128, also=pos + offset)
    assert pos in grown and pos + offset in grown and len(grown) <= 512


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
        figures.turning_hands(angles, np.arange(4)),
    ]
    kinds = [go.Figure(figure).data[0].type for figure in made]
    assert kinds == ["image", "heatmap", "bar", "scatter"]
