"""A page with each kind of chart and handle, which no change to a lesson can disturb."""

import numpy as np
import plotly.graph_objects as go

from pe_core import figures, sinusoidal, ui
from pe_core.figures.canvas import Canvas

X = np.arange(41)
WAVE = {"x_title": "position", "y_title": "height (m)", "x_range": (0, 40), "y_range": (-50, 50)}


def number(default=10):
    return ui.slider("n", "Number", range(41), default)


def row():
    picture = figures.encoding_heatmap(sinusoidal.encode(X, 64), title="Rows")
    figures.grab_row(picture, "n", at=(n := number()), label=f"position {n}")
    return picture


def growing():
    picture = figures.encoding_heatmap(np.zeros((25 if (n := number()) < 20 else 41, 2)))
    figures.grab_row(picture, "n", at=n)
    return picture


def column():
    picture = figures.encoding_heatmap(sinusoidal.encode(range(100), 41))
    figures.grab_column(picture, "n", at=(n := number()), label=f"column {n}")
    return picture


def dot():
    curve = figures.line(X, 40 * np.sin(X))
    picture = figures.curves(curve, **WAVE)
    figures.grab_curve(picture, "n", curve, at=(n := number()), label=f"position {n}")
    return picture


def hand():
    picture = figures.clocks(np.array([n := number()]), ["fast"])
    figures.grab_hand(picture, "n", X, X, at=n)
    return picture


def word():
    words = ui.sentence("sentence", "Sentence", "the dog bit the man").split()
    picture = figures.curves(x_title="", y_title="", x_range=(-1, 5), y_range=(-1, 1))
    for place in range(len(words)):
        figures.grab_word(picture, "sentence", words, place)
    return picture


def moving():
    """Points alone change up to 20, then marks and colours too, then the axes."""
    n = number()
    picture = figures.curves(
        figures.line(X[: n + 2], n * np.sin(X[: n + 2]), "wave", mode="lines+markers"),
        figures.line([0, n, n], [0, 0, n], fill="toself"),
        figures.line([n], [n], mode="text", text=[f"n = {n}"]),
        figures.bars([5, 15], [10, max(n, 20)], series=n // 25),
        figures.dots(n, -n, "dot"),
        **WAVE | {"y_range": (-50, max(50, 20 + n))},
    )
    figures.mark_x(picture, max(n, 20), "here")
    return picture


def rescaled():
    n = number()
    return figures.curves(figures.line(X, n**3 * np.sin(X)), **WAVE | {"y_range": (-n, n**3)})


def labelled():
    """At 0 the axis has no place for a point, and past 30 a label takes two lines."""
    n = number()
    text = ["fixed", f"n = {n}" + "<br>large" * (n > 30), "<b>end</b>"]
    path = figures.line([0, n, 40], [9, n, 1], mode="lines+markers+text", text=text)
    return figures.curves(path, **WAVE | {"y_range": (0.5, 50)}, log="y")


def recoloured():
    canvas = Canvas()
    for corner, n in [(0j, 1), (100j, number())]:
        canvas.cells(corner, 40 + 40j, np.sin([[n, 2, np.nan], [3, 2 * n, 4]]), 1)
    picture = canvas.figure("Cells")
    picture["data"].append({"type": "heatmap", "z": np.eye(2), "visible": False})
    return picture


def legend():
    lines = [figures.line(X, X + i, f"The curve numbered {i}", series=i) for i in range(4)]
    return figures.curves(*lines, **WAVE)


def bars():
    return figures.curves(figures.bars(X[::10], X[::10] / 8), **WAVE)


def digits():
    values = np.full((2, number()), -0.25)
    titles = {"x_title": "key", "y_title": "query", "value_title": "surprise (nats)"}
    return figures.heatmap(values, **titles, numbers=".2f")


def wide():
    encoding = sinusoidal.encode(range(8), 768)
    picks = {"column": ui.slider("column", "Column", (0, 767), 0, shown=False), "n": number(0)}
    ui.chart(figures.encoding_heatmap(encoding), alt="A wide table", picks=picks)


def lone_rows():
    """One row in each 16 is lit, so any row that a screen skips would show."""
    values = np.tile((np.arange(512) % 16 == number())[:, None], 4).astype(float)
    return figures.heatmap(values, x_title="column", y_title="row")


def film():
    tables = [np.full((100, 4), step / 4) for step in range(5)]
    maps = [
        figures.heatmap(t, x_title="", y_title="", title=f"Step {4 * t[0, 0]:g}") for t in tables
    ]
    lines = [figures.curves(figures.line(X[:n], X[:n]), **WAVE) for n in range(2, 7)]
    autoplay = ui.choice("play", "Play", ["later", "now"]) == "now"
    ui.chart(figures.animate(maps, loop=False, autoplay=autoplay), alt="A table", height=0.5)
    ui.chart(figures.animate(lines, loop=False), alt="A line", height=0.5)


def pie():
    return go.Figure(go.Pie(values=[1, number()]))


def blank():
    return None


def add_scene(make):
    def scene():
        if (picture := make()) is not None:
            ui.chart(picture, alt="A picture")
        ui.prose("Room to scroll.\n\n" * 30)

    scene.__name__ = make.__name__
    ui.scene(make.__name__)(scene)


if __name__ == "__main__":
    ui.start_page("Gallery")
    handles = (row, growing, column, dot, hand, word)
    for make in (
        *handles,
        moving,
        rescaled,
        labelled,
        recoloured,
        legend,
        bars,
        digits,
        wide,
        lone_rows,
        film,
        pie,
        blank,
    ):
        add_scene(make)
    ui.end_page()
