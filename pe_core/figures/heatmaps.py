"""Tables of numbers as colour."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pe_core.arguments import Array
from pe_core.figures import cells
from pe_core.figures.cells import MAX_SIDE
from pe_core.figures.style import INK, MUTED, NEGATIVE, POSITIVE, Figure, Trace, axis, figure

# Up to here the values themselves are sent. Every chart has a pixel for each cell of such a side.
SMALL_CELLS, SMALL_SIDE = 1024, 64
MOST_INTERLEAVED = 128  # columns; any narrower, and a phone would run a sine into its cosine
# Lighter all the way from -1 to +1, so that it reads the same from a printer with no colours.
GREY_SAFE = ((0.0, "#0b2150"), (0.5, "#8f949c"), (1.0, "#ffeccc"))
# A PNG has no colour bar. Away from the app, whose key is above the picture, this trace draws one.
_KEY = {
    "type": "scatter",
    "x": [None],
    "y": [None],
    "marker": {"color": [0], "coloraxis": "coloraxis"},
    "showlegend": False,
}


def heatmap(
    values: Array,
    *,
    x_title: str = "column",
    y_title: str = "row",
    value_title: str = "value",
    limit: float = 1,
    signed: bool = True,
    title: str = "",
    first_row: int = 0,
    first_column: int = 0,
    x_labels: Sequence[str] = (),
    y_labels: Sequence[str] = (),
    cell_names: Sequence[ArrayLike] = (),
    numbers: str = "",
    square: bool = False,
    max_side: int = MAX_SIDE,
    interleaved: bool = False,
    grey_safe: bool = False,
) -> Figure:
    """Return a heatmap whose colours run from -`limit` (or 0, if not `signed`) to `limit`.

    Row 0 is at the top and NaN is left blank. A tap shows a cell as `value_title`, which should
    give the unit too. `numbers` is a format, such as ".2f", in which to print each cell of a small
    table. `square` keeps the cells square. Pictures that share a scene share its bytes too, by a
    lower `max_side`. `grey_safe` is for a small table that will be printed.

    A tap names the cell by the axes' titles and labels. Where those would not name it, as when its
    ticks are changed afterwards, give `cell_names`: arrays of texts that broadcast to the table.

    `interleaved` says that sines and cosines take turns. They are never averaged together: a wide
    table shows them apart, and marks, handles and picks still go by the table's own columns.
    """
    n_rows, n_columns = values.shape
    xaxis = _cell_axis(x_title, first_column, n_columns, x_labels)
    yaxis = _cell_axis(y_title, first_row, n_rows, y_labels, downwards=True)
    meta: dict[str, Any] = {"key": _KEY, "names": [x_title, y_title, value_title]}
    sides = [(y_title, "y", y_labels), (x_title, "x", x_labels)]
    where = [f"{name} %{{{xy}}}".strip() for name, xy, labels in sides if name or labels]
    layout: dict[str, Any] = {}
    height, width = shape = cells.drawn_shape(values.shape, max_side)
    place = {"x0": first_column, "y0": first_row}
    traces: list[Trace]
    if grey_safe or (values.size <= SMALL_CELLS and max(values.shape) <= SMALL_SIDE):
        hover: Trace = {"hoverongaps": False}
        if cell_names:
            parts = [np.broadcast_to(part, values.shape) for part in cell_names]
            where = ["%{hovertext}"]
            hover["hovertext"] = reduce(lambda a, b: a + ", " + b, parts).tolist()
        lines = [", ".join(where), f"{value_title}: %{{z:.4~g}}<extra></extra>"]
        hover["hovertemplate"] = "<br>".join(filter(None, lines))
        traces, shape = [_small(values, numbers) | place | hover], values.shape
    elif interleaved and n_columns > min(width, MOST_INTERLEAVED):
        columns = np.arange(n_columns) + first_column
        halves = [slice(parity, None, 2) for parity in (first_column % 2, 1 - first_column % 2)]
        sines, cosines = (columns[half] for half in halves)
        traces = []
        for half, x0 in zip(halves, [first_column, first_column + len(sines)], strict=True):
            fit = (height, min(len(columns[half]), (width + 1) // 2))
            part = cells.image(values[:, half], fit, limit=limit, x0=x0, y0=first_row)
            traces.append(part | {"hoverinfo": "y"})
        meta["columns"] = {"first": first_column, "order": np.concatenate([sines, cosines])}
        xaxis |= _apart_axis(sines, cosines, first_column)
        seam = first_column + len(sines) - 0.5
        across = {"x0": seam, "x1": seam, "yref": "paper", "y0": 0, "y1": 1}
        layout["shapes"] = [{"type": "line", **across, "line": {"color": MUTED, "width": 1}}]
    else:
        traces = [cells.image(values, shape, limit=limit, **place)]
        traces[0]["hovertemplate"] = ("" if cell_names else ", ".join(where)) + "<extra></extra>"
        meta["cell_names"] = [np.atleast_2d(part).tolist() for part in cell_names]
        traces[0]["meta"]["interleaved"] = interleaved
    colours = colour_axis(limit, signed=signed, pale=bool(numbers))
    return figure(
        traces,
        title=title if shape == values.shape else f"{title} (averaged to fit)".strip(),
        xaxis=xaxis,
        yaxis=yaxis | {"scaleanchor": "x" if square else False},
        coloraxis=colours | ({"colorscale": GREY_SAFE} if grey_safe else {}),
        meta=meta,
        **layout,
    )


def encoding_heatmap(encoding: Array, *, first: int = 0, **options: Any) -> Figure:
    """Return the heatmap of an encoding whose top row is position `first`.

    Give `interleaved=False` for any layout but the paper's.
    """
    options = {"y_title": "position", "interleaved": True, **options}
    return heatmap(encoding, first_row=first, **options)


def attention_heatmap(weights: Array, **options: Any) -> Figure:
    """Return the heatmap of each query's share of attention on each key."""
    titles = {"x_title": "key", "y_title": "query", "value_title": "share of attention"}
    return heatmap(weights, **{**titles, "signed": False, **options})


def place_of(figure: Figure, columns: Any) -> Any:
    """Return where on the x axis `columns` are drawn."""
    apart = figure["layout"].get("meta", {}).get("columns")
    if apart is None:
        return columns
    places = np.argsort(apart["order"]) + apart["first"]
    index = np.subtract(columns, apart["first"]).astype(int)
    inside = (index >= 0) & (index < len(places))
    return np.where(inside, places.take(index, mode="clip"), columns).tolist()


def _small(values: Array, numbers: str) -> Trace:
    trace: Trace = {"type": "heatmap", "z": values, "coloraxis": "coloraxis"}
    if numbers:
        text = [["" if v != v else f"{v:z{numbers}}" for v in row] for row in values.tolist()]
        trace |= {"text": text, "texttemplate": "%{text}", "xgap": 1, "ygap": 1}
        trace["textfont"] = {"color": INK}
    return trace


def colour_axis(limit: float, *, signed: bool = True, pale: bool = False) -> dict[str, Any]:
    """Return colours up to `limit`, `pale` if text goes on them. Each side of zero has one hue."""
    sides = [(NEGATIVE, np.linspace(-1, 0, 5)), (POSITIVE, np.linspace(0, 1, 5))]
    strength = 0.6 if pale else 1
    scale = [
        [(level + 1) / 2 if signed else level, f"rgba({r},{g},{b},{abs(level) * strength:.2f})"]
        for (r, g, b), levels in (sides if signed else sides[1:])
        for level in levels.tolist()
    ]
    return {"colorscale": scale, "cmin": -limit * signed, "cmax": limit, "showscale": False}


def _cell_axis(
    title: str, first: int, count: int, labels: Sequence[str], *, downwards: bool = False
) -> dict[str, Any]:
    span = [first - 0.5, first + count - 0.5]
    ticks: dict[str, Any] = {"tickformat": ",d", "tickangle": 0, "automargin": first + count > 1000}
    if labels:
        ticks = {"tickvals": np.arange(count) + first, "ticktext": list(labels), "automargin": True}
    elif count <= 8:
        ticks["dtick"] = 1
    frame = {"showgrid": False, "zeroline": False, "constrain": "domain"}
    return axis(title, span[::-1] if downwards else span, **frame, **ticks)


def _apart_axis(sines: Array, cosines: Array, first: int) -> dict[str, Any]:
    """Return ticks that give the table's own numbers at the start and middle of each half."""
    order = np.concatenate([sines, cosines])
    at = [0, len(sines) // 2, len(sines), len(sines) + len(cosines) // 2, len(order) - 1]
    return {
        "title": {"text": "sine columns | cosine columns", "standoff": 6},
        "tickvals": [first + place for place in at],
        "ticktext": [f"{order[place]:,}" for place in at],
    }
