"""A Plotly chart that is updated in place, so it never goes blank."""

import base64
from collections.abc import Sequence
from string.templatelib import Template
from typing import Any

import numpy as np
import orjson

from pe_core.figures import Figure
from pe_core.ui import blocks, page, text


def chart(
    figure: Figure,
    *,
    alt: str,
    caption: str | Template = "",
    height: float = 1,
    picks: dict[str, int] | None = None,
) -> None:
    """Draw a figure, with the sentence that says what to notice under it.

    `alt` says what it shows, with its current numbers. `height` is a share of the room that
    the screen has for a picture. `picks` holds the names and values of two sliders, which a
    click or an arrow key sets to a cell's x and y.
    """
    this = page.current.get()
    data = {
        "figure": figure,
        "name": f"{this.name or 'Explorer'}-{this.scene}".strip("-"),  # of a saved picture
        "alt": alt,
        "height": height,
        "picks": picks,
        "projector": this.presenting,
    }
    payload = orjson.dumps(data, _for_plotly).decode()
    this.add(blocks.Chart(figure, alt, payload))
    if caption:
        text.caption(caption)


class Column(page.Place):
    def chart(self, figure: Figure, **options: Any) -> None:
        """Draw a figure in this column, with the options of `ui.chart`."""
        with self:
            chart(figure, **options)


def columns(widths: int | Sequence[float], *, center: bool = False) -> list[Column]:
    """Return places side by side, to fill by `with` or with one `chart`. They stack on a phone."""
    shares = [1] * widths if isinstance(widths, int) else widths
    row = blocks.Columns(shares, center, [[] for _ in shares])
    page.current.get().add(row)
    return [Column(side) for side in row.sides]


def _for_plotly(value: Any) -> Any:
    """Return NumPy values as JSON, and arrays of numbers in plotly.js's binary form."""
    if hasattr(value, "to_plotly_json"):
        return value.to_plotly_json()
    if value.ndim == 0 or value.dtype.kind not in "fiu" or value.size == 0:
        return value.tolist()
    # float32 halves the bytes, but would merge neighbouring positions past 16 million.
    largest = np.fmax.reduce(abs(value), axis=None)
    dtype = "i1" if value.dtype == np.int8 else "f8" if largest > 1e6 else "f4"
    packed = base64.b64encode(value.astype("<" + dtype).tobytes()).decode()
    return {"dtype": dtype, "bdata": packed, "shape": ",".join(map(str, value.shape))}
