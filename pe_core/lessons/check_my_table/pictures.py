"""A checked table: what was measured beside what right code gives, and its cells."""

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Curve, Window
from pe_core.check.measuring.precision import MASKED
from pe_core.figures.heatmaps import heatmap
from pe_core.figures.lines import curves, dots, line
from pe_core.figures.marks import mark_cell
from pe_core.figures.style import Figure

MAX_DOTS = 4096
TITLES = {"column": "Wavelengths", "head": "Slopes", "key minus query": "Buckets"}


def measured_and_expected(curve: Curve) -> Figure:
    """Draw the measurements as dots, on the line of right code."""
    x, measured, expected = (part[:MAX_DOTS] for part in (curve.x, curve.measured, curve.expected))
    both = np.append(measured, expected)
    known = both[np.isfinite(both) & ((both > 0) | (not curve.log))]
    low, high = (known.min(), known.max()) if known.size else (1, 10)
    return curves(
        line(x, expected, "expected"),
        dots(x, measured, "measured", series=1, size=9 if len(x) <= 64 else 5),
        x_title=curve.x_title,
        y_title=curve.y_title,
        x_range=(x[0] - 1, x[-1] + 1),
        y_range=(low / 2, high * 2) if curve.log else (low - 1, high + 1),
        log="y" if curve.log else "",
        title=TITLES[curve.x_title],
    )


def cells(window: Window, title: str = "Yours") -> Figure:
    """Draw the table's own cells, with the first wrong one ringed."""
    return _draw(window, window.yours, title, _limit(window.yours))


def comparison(window: Window, expected: Array) -> dict[str, Figure]:
    """Draw the expected cells, and how far the table is from them."""
    limit = _limit(window.yours)
    parts = {"Expected": expected, "Yours minus expected": window.yours - expected}
    return {title: _draw(window, values, title, limit) for title, values in parts.items()}


def position_ids(ids: Array, mask: Array | None, wrong: tuple[int, int] | None) -> Figure:
    """Draw a batch's ids, with the padding blank and the first doubtful one ringed."""
    shown = ids if mask is None else np.where(mask[:, -ids.shape[1] :], ids, np.nan)
    figure = heatmap(
        shown,
        x_title="token",
        y_title="row",
        value_title="position id",
        limit=max(float(ids.max()), 1),
        signed=False,
        numbers=".0f",
        title="Position ids",
    )
    if wrong:
        mark_cell(figure, *wrong[::-1])
    return figure


def _limit(values: Array) -> float:
    """A learned table's few outliers, or a mask, would leave the rest of it blank."""
    sizes = np.abs(values[values > MASKED])
    typical = np.quantile(sizes, 0.98) if sizes.size else 0
    return float(f"{typical:.2g}") if typical > 1e-6 and abs(typical - 1) > 0.05 else 1


def _draw(window: Window, values: Array, title: str, limit: float) -> Figure:
    figure = heatmap(
        values,
        x_title="column",
        y_title="row",
        limit=limit,
        signed=limit <= 2 or bool(values.min() < 0),
        title=title,
        first_row=window.rows.start,
        first_column=window.columns.start,
    )
    if window.ringed:
        mark_cell(figure, *window.ringed[::-1])
    return figure
