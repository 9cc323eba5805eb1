"""A checked table, the expected one and their difference, around the first wrong cell."""

from typing import NamedTuple

import numpy as np

from pe_core.arguments import Array
from pe_core.check import Diagnosis
from pe_core.figures.heatmaps import MAX_SIDE, encoding_heatmap
from pe_core.figures.marks import mark_cell
from pe_core.figures.style import Figure

MAX_ROWS = 96  # few enough to tell apart, and for three pictures to share one update


class Pictures(NamedTuple):
    figures: dict[str, Figure]  # by title
    rows: range
    columns: range
    largest_difference: float | None  # None if no valid table is near


def pictures(table: Array, found: Diagnosis) -> Pictures:
    """Draw the part of the table that holds the first wrong cell, with positions downwards."""
    row, column = found.first_wrong or (0, 0)
    if found.expected and found.expected.transposed:
        table, row, column = table.T, column, row
    columns = _around(column, found.d_model, MAX_SIDE)
    rows = _around(row, found.n_pos, MAX_ROWS)
    yours = table[np.ix_(rows, columns)].astype(float).clip(-1e30, 1e30)  # drawn in float32

    def draw(title: str, values: Array, limit: float) -> Figure:
        figure = encoding_heatmap(
            values, first=rows.start, first_column=columns.start, limit=limit, title=title
        )
        figure["layout"]["yaxis"]["title"]["text"] = "row"  # row 0 need not be position 0
        if found.first_wrong:
            mark_cell(figure, column, row)
        return figure

    if not found.expected:
        # A learned table's few outliers would leave the rest of it blank.
        typical = np.quantile(np.abs(yours), 0.98)
        limit = float(f"{typical:.2g}") if typical > 1e-6 else 1
        return Pictures({"Yours": draw("Yours", yours, limit)}, rows, columns, None)
    expected = found.expected.values(np.array(rows), np.array(columns))
    parts = [("Yours", yours, 1), ("Expected", expected, 1), ("Difference", yours - expected, 2)]
    figures = {title: draw(title, values, limit) for title, values, limit in parts}
    if found.ok:
        middle = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}
        figures["Difference"]["layout"]["annotations"] = [
            {"text": "None beyond rounding", **middle}
        ]
    return Pictures(figures, rows, columns, float(np.abs(yours - expected).max()))


def _around(index: int, total: int, count: int) -> range:
    start = max(0, min(index - count // 2, total - count))
    return range(start, min(start + count, total))
