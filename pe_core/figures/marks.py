"""Labelled lines, rings and dots, drawn onto a finished figure."""

import math
from typing import Any

import numpy as np

from pe_core.figures.heatmaps import place_of
from pe_core.figures.style import DASHES, INK, PAPER, SERIES, Figure, Span

Marks = dict[str, list[dict[str, Any]]]  # a layout's "shapes" and "annotations"


def add(figure: Figure, marks: Marks) -> None:
    """Draw `marks` over whatever `figure` has."""
    layout = figure["layout"]
    for kind, parts in marks.items():
        layout[kind] = [*layout.get(kind, ()), *parts]


def rect(figure: Figure, x: Span | None = None, y: Span | None = None, **style: Any) -> None:
    """Draw a rectangle, with no border unless `style` has a `line`. A span left out is whole."""
    shape: dict[str, Any] = {"type": "rect", "line": {"width": 0}}
    for along, span in [("x", x), ("y", y)]:
        if span is None:
            shape[f"{along}ref"], span = "paper", (0, 1)
        shape[f"{along}0"], shape[f"{along}1"] = map(float, span)
    add(figure, {"shapes": [shape | style]})


def outline(
    figure: Figure, row: int, column: int | None = None, *, colour: str = INK, width: float = 2
) -> None:
    """Draw a box round one row of a heatmap, or round one cell of it."""
    reach = np.array([-0.48, 0.48])  # so that the picture's edge does not cut the line
    across = None if column is None else column + reach
    rect(figure, across, row + reach, line={"color": colour, "width": width})


def note(figure: Figure, text: str, **place: Any) -> None:
    """Write `text`, at the `place` of a Plotly annotation."""
    add(figure, {"annotations": [{"text": text, "showarrow": False, **place}]})


def _place(figure: Figure, along: str, value: float) -> float:
    """Return `value` as Plotly wants it in ranges and annotations: a log axis takes its log."""
    return math.log10(value) if figure["layout"][f"{along}axis"].get("type") == "log" else value


def rule(figure: Figure, along: str, value: float, label: str, series: int | None) -> Marks:
    """Return a line across the picture, at `value` on the axis `along`."""
    across = "y" if along == "x" else "x"
    place = _place(figure, along, float(value))
    start, end = figure["layout"][f"{along}axis"].get("range", (place - 1, place + 1))
    fraction = (place - start) / (end - start)
    shapes = []
    if 0 <= fraction <= 1:
        line = {"color": INK, "width": 2, "dash": DASHES[1 if series is None else series % 6]}
        ends = {f"{along}0": value, f"{along}1": value, f"{across}0": 0, f"{across}1": 1}
        shapes.append({"type": "line", f"{across}ref": f"{across} domain", "line": line, **ends})
    else:
        label += " " + {"x": "←→", "y": "↓↑"}[along][fraction > 1]
    low, high = ("left", "right") if along == "x" else ("bottom", "top")
    # Series 0 and 1 keep their labels at opposite ends, so the two never collide.
    far_end = (series != 1) == (along == "x")
    where: dict[str, Any] = {
        "xref": "paper",
        "yref": "paper",
        along: min(max(fraction, 0), 1),
        f"{along}anchor": high if fraction > 0.6 else low,
        across: int(far_end),
    }
    return {"shapes": shapes, "annotations": _tag(label, series, **where)}


def _tag(text: str, series: int | None, **place: Any) -> list[dict[str, Any]]:
    border = {"bordercolor": PAPER if series is None else SERIES[series % 8], "borderwidth": 1.5}
    return [{"text": text, "showarrow": False, "bgcolor": PAPER, **border, **place}] if text else []


def _circle(x: float, y: float, radius: float, **style: Any) -> dict[str, Any]:
    box = {"x0": -radius, "x1": radius, "y0": -radius, "y1": radius}
    anchor = {"xanchor": x, "yanchor": y, "xsizemode": "pixel", "ysizemode": "pixel"}
    return {"type": "circle", **anchor, **box, **style}


def spot(figure: Figure, x: float, y: float, label: str, series: int, *, dot: bool) -> Marks:
    """Return a label at a point, or a dot there with the label above it."""
    style = {"fillcolor": SERIES[series % 8], "line": {"color": PAPER, "width": 1.5}}
    place = {"x": _place(figure, "x", x), "y": _place(figure, "y", y), "yshift": 22 if dot else 0}
    return {
        "shapes": [_circle(x, y, 7, **style)] if dot else [],
        "annotations": _tag(label, series, **place),
    }


def mark_x(figure: Figure, x: float, label: str = "", *, series: int | None = None) -> None:
    """Draw a vertical line. Out of range, its label stays at the edge with an arrow."""
    add(figure, rule(figure, "x", place_of(figure, x), label, series))


def mark_y(figure: Figure, y: float, label: str = "", *, series: int | None = None) -> None:
    """Draw a horizontal line. Out of range, its label stays at the edge with an arrow."""
    add(figure, rule(figure, "y", y, label, series))


def mark_cell(figure: Figure, x: int, y: int) -> None:
    """Ring one cell of a heatmap, at a size that shows however small the cell is."""
    strokes = [{"color": PAPER, "width": 5}, {"color": INK, "width": 2}]
    add(figure, {"shapes": [_circle(place_of(figure, x), y, 8, line=stroke) for stroke in strokes]})
