"""Pictures of tables that were learned: where one ends, its spread, its path, its waves."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from pe_core.analysis import anatomy
from pe_core.arguments import Array
from pe_core.figures import axis, encoding_heatmap, grab, grab_curve, heatmap, log_axis, marks
from pe_core.figures.lines import band, dots, line, plot
from pe_core.figures.style import FIRST, INK, MUTED, PAPER, SECOND, Figure
from pe_core.lessons.learned_tables.maths import table

# A few values in each table are far larger than these, and would wash out the rest.
COLOUR_LIMITS = {"gpt2": 0.5, "bert": 0.1, "vit": 0.5}


def ending_table(rows: Array, n_pos: int, first: int | None, *, title: str, model: str) -> Figure:
    """Return a model's `maths.first_rows`. What it leaves of `n_pos` rows is marked as empty."""
    picture = heatmap(
        rows,
        x_title="column, busiest first" if first is None else "column",
        y_title="position",
        limit=COLOUR_LIMITS[model],
        title=title,
        first_column=first or 0,
    )
    picture["layout"]["yaxis"]["range"] = [n_pos - 0.5, -0.5]
    if len(rows) < n_pos:
        end, last = len(rows) - 0.5, len(rows) - 1
        marks.rect(picture, y=(end, n_pos - 0.5), fillcolor=MUTED, opacity=0.25)
        marks.rect(picture, y=(end, end), type="line", line={"color": INK, "width": 2})
        marks.note(picture, f"no rows after {last:,}", xref="paper", x=0.5, y=end, yanchor="top")
    return picture


def endless_table(rows: Array, first: int | None) -> Figure:
    """Return the sinusoid's `maths.first_rows`."""
    if first is None:
        some = f"{rows.shape[1]} of its sines"
        return encoding_heatmap(rows, title="Sinusoid", x_title=some, interleaved=False)
    return encoding_heatmap(rows, title="Sinusoid", first_column=first)


def lengths(of_rows: Array) -> Figure:
    """Return the length of each row."""
    return plot(
        line(np.arange(len(of_rows)), of_rows),
        dots([0, len(of_rows) - 1], of_rows[[0, -1]], size=8),
        x=axis("position"),
        y=axis("length of the row", (0, 1.1 * of_rows.max())),
    )


def by_offset(real: anatomy.ByOffset, formula: anatomy.ByOffset, name: str, *, at: int) -> Figure:
    """Return the mean cosine by offset, with the table's band, and a dot that sets `apart`."""
    x = np.arange(len(real.mean))
    mean = line(x, real.mean, name)
    picture = plot(
        band(x, real.low, real.high),
        mean,
        line(x, formula.mean, "Sinusoid", series=1),
        x=axis("offset", (0, len(x))),
        y=axis("mean cosine", (-1.05, 1.05)),
    )
    grab_curve(picture, "apart", mean, at=at)
    return picture


@cache  # no control changes it, and it averages a million cells
def every_pair(model: str, version: str, name: str) -> Figure:
    """Return the cosine between every two rows of a model's table, or of a control."""
    return heatmap(
        anatomy.cosines(table(model, version)),
        x_title="position",
        y_title="position",
        square=True,
        title=f"{name}: cosine",
        value_title="cosine",
        max_side=256,
    )


def path(points: Array, angles: range, *, at: int, title: str) -> Figure:
    """Return a 3D path, which changes colour from first to last. One point on it sets `angle`."""
    x, y = anatomy.view(points, at).T
    reach = anatomy.lengths(points).max()
    thread = line(x, y, line={"color": MUTED, "width": 1}, hoverinfo="skip")
    # The thread passes through every position. Beads are slow to draw, so at most 200 get one.
    marked = np.linspace(0, len(points) - 1, min(len(points), 200)).round().astype(int)
    beads = {"size": 6, "color": marked, "colorscale": [[0, FIRST], [1, SECOND]]}
    trace = line(x[marked], y[marked], mode="markers", marker=beads)
    trace["hovertemplate"] = "position %{marker.color:,d}<extra></extra>"
    span = (-1.05 * reach, 1.05 * reach)
    picture = plot(
        thread,
        trace,
        x=axis("direction 1", span),
        y=axis("directions 2 and 3, tilted", span),
        square=True,
        title=title,
    )
    arrow = {"arrowcolor": INK, "arrowwidth": 1, "bgcolor": PAPER, "ay": 0}
    picture["layout"]["annotations"] = [
        {"text": f"{pos:,}", "x": x[pos], "y": y[pos], "ax": side, **arrow}
        for pos, side in [(0, -24), (len(points) - 1, 32)]
    ]
    # A point far out on direction 2, and near 0 on direction 3, moves one way as the path tilts.
    held = points[np.argmax(abs(points[:, 1]) - 5 * abs(points[:, 2]))]
    height = held[1] * np.cos(np.radians(angles)) + held[2] * np.sin(np.radians(angles))
    grab(picture, "angle", angles, at=at, x=held[0], y=height, series=2, label="tilt", follow="y")
    return picture


def main_directions(points: Array, name: str) -> Figure:
    """Return where each row lies along the first two components."""
    positions, reach = np.arange(len(points)), 1.1 * np.abs(points).max()
    return plot(
        *(line(positions, points[:, i], f"direction {i + 1}", series=3 * i) for i in range(2)),
        x=axis("position"),
        y=axis("value", (-reach, reach)),
        title=f"{name}'s two main directions",
    )


def spectra(by_table: Mapping[str, anatomy.Spectrum]) -> Figure:
    """Return each table's share of the variance at each wavelength. The first has markers."""
    traces = [
        line(spectrum.wavelengths, 100 * spectrum.share, name, series=series)
        for series, (name, spectrum) in enumerate(by_table.items())
    ]
    traces[0] |= {"mode": "lines+markers", "marker": {"size": 5}}
    top = 110 * max(spectrum.share.max() for spectrum in by_table.values())
    return plot(
        *traces,
        x=log_axis("wavelength, in positions", (2, 1200), dtick="D2"),
        y=axis("% of the variance", (0, top)),
        title="Spectrum",
    )


def misses(offsets: Sequence[int], by_table: Mapping[str, Array]) -> Figure:
    """Return each table's misses by offset, against the miss of a matrix that does nothing."""
    traces = [
        line(offsets, 100 * miss, name, series=series, mode="lines+markers", cliponaxis=False)
        for series, (name, miss) in enumerate(by_table.items())
    ]
    top = 110 * max(1.1, *(miss.max() for miss in by_table.values()))
    picture = plot(
        *traces,
        x=log_axis("offset", tickvals=offsets),
        y=axis("miss, % of the move", (0, top)),
    )
    marks.mark_y(picture, 100, "standing still")
    return picture
