"""Tables of numbers as colour. Large ones travel as a palette PNG, a twentieth of the bytes."""

import base64
import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from pe_core.arguments import Array
from pe_core.figures.style import INK, NEGATIVE, POSITIVE, Figure, Trace, axis, figure

MAX_SIDE = 512  # drawn cells along an axis
SHARP_SIDE = 200  # every screen has a pixel for each of this many cells; past it, smooth
HOVER_CELLS = 1024  # up to here the values themselves are sent, and show on hover
SHADES = 32  # on each side of zero

_LEVELS = np.linspace(-1, 1, 2 * SHADES + 1)
_PALETTE = np.column_stack(
    [np.where(_LEVELS[:, None] < 0, NEGATIVE, POSITIVE), np.rint(255 * abs(_LEVELS))]
).astype(np.uint8)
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
    x_title: str,
    y_title: str,
    limit: float = 1,
    signed: bool = True,
    title: str = "",
    first_row: int = 0,
    first_column: int = 0,
    x_labels: Sequence[str] = (),
    y_labels: Sequence[str] = (),
    numbers: str = "",
    square: bool = False,
    max_side: int = MAX_SIDE,
) -> Figure:
    """Return a heatmap whose colours run from -`limit` (or 0, if not `signed`) to `limit`.

    Row 0 is at the top and NaN is left blank. `numbers` is a format, such as ".2f", in which
    to print each cell of a small table. `square` keeps the cells square. Pictures that
    share a scene share its bytes too, by a lower `max_side`.
    """
    n_rows, n_columns = values.shape
    place = {"x0": first_column, "y0": first_row}
    where = f"{y_title} %{{y:,.0f}}, {x_title} %{{x:,.0f}}"
    if values.size <= HOVER_CELLS:
        cells: Trace = {"type": "heatmap", "z": values, "coloraxis": "coloraxis", **place}
        cells |= {"hovertemplate": "%{z:.4~g}<extra></extra>", "hoverongaps": False}
        if numbers:
            text = [["" if np.isnan(v) else f"{v:z{numbers}}" for v in row] for row in values]
            cells |= {"text": text, "texttemplate": "%{text}", "xgap": 1, "ygap": 1}
            cells["textfont"] = {"color": INK}
    else:
        cells = _image(values, limit, first_column, first_row, max_side)
        cells["hovertemplate"] = where + "<extra></extra>"
    shades = _PALETTE[:: SHADES // 4] if signed else _PALETTE[SHADES :: SHADES // 4]
    strength = 0.6 if numbers else 1  # so that the digits stay legible
    scale = [
        [i / (len(shades) - 1), f"rgba({r},{g},{b},{a / 255 * strength:.2f})"]
        for i, (r, g, b, a) in enumerate(shades.tolist())
    ]
    return figure(
        [cells],
        title=title + " (averaged to fit)" * (max(values.shape) > max_side),
        xaxis=_cell_axis(x_title, first_column, n_columns, x_labels),
        yaxis=_cell_axis(y_title, first_row, n_rows, y_labels, downwards=True)
        | {"scaleanchor": "x" if square else False},
        coloraxis={"colorscale": scale, "cmin": -limit * signed, "cmax": limit, "showscale": False},
        meta={"sharp": max(values.shape) <= SHARP_SIDE, "key": _KEY},
    )


def encoding_heatmap(encoding: Array, *, first: int = 0, **options: Any) -> Figure:
    """Return the heatmap of an encoding whose top row is position `first`."""
    return heatmap(encoding, x_title="column", y_title="position", first_row=first, **options)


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


def drawn_cells(values: Array, max_side: int = MAX_SIDE) -> Array:
    """Return `values` at no more than `max_side` a side.

    Skipping rows would draw waves that do not exist, and a plain mean leaves faint ones.
    A Lanczos average to 256 cells or fewer fades out whatever is too fast to show.
    """
    values = np.asarray(values, dtype=np.float32)
    height, width = (side if side <= max_side else min(max_side, 256) for side in values.shape)
    if (height, width) == values.shape:
        return values
    image = Image.fromarray(values)
    fewer = np.asarray(image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3))
    if height == len(values):
        return fewer
    # Waves of about two drawn rows would still beat against the screen's pixels. 1-2-1 ends them.
    padded = np.pad(fewer, [(1, 1), (0, 0)], mode="edge")
    return (padded[:-2] + 2 * fewer + padded[2:]) / 4


def _image(values: Array, limit: float, x0: int, y0: int, max_side: int) -> Trace:
    shades = drawn_cells(values, max_side) * np.float32(SHADES / limit)
    shades[np.isnan(shades)] = 0
    shades = shades.clip(-SHADES, SHADES) + (SHADES + 0.5)
    image = Image.fromarray(shades.astype(np.uint8))
    if max(values.shape) > SHARP_SIDE:
        # The browser will smooth this picture. Repeats keep the cells of a short axis crisp.
        size = [side * math.ceil(256 / side) for side in image.size]
        image = image.resize((size[0], size[1]), Image.Resampling.NEAREST)
    image.putpalette(_PALETTE.tobytes(), "RGBA")
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    dx, dy = values.shape[1] / image.width, values.shape[0] / image.height
    return {
        "type": "image",
        "source": "data:image/png;base64," + base64.b64encode(png.getvalue()).decode(),
        "zsmooth": "fast",
        "x0": x0 - 0.5 + dx / 2,
        "y0": y0 - 0.5 + dy / 2,
        "dx": dx,
        "dy": dy,
    }
