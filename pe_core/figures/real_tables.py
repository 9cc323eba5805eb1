"""Pictures of tables that were learned: where one ends, its spread, its path, its patches."""

from collections.abc import Mapping, Sequence

import numpy as np

from pe_core.analysis.anatomy import Spectrum
from pe_core.arguments import Array
from pe_core.figures.heatmaps import heatmap
from pe_core.figures.lines import curves, dots, line
from pe_core.figures.marks import mark_cell, mark_y
from pe_core.figures.style import FIRST, INK, MUTED, PAPER, SECOND, Figure, Trace

# A few values in each table are far larger than these, and would wash out the rest.
COLOUR_LIMITS = {"gpt2": 0.5, "bert": 0.1, "vit": 0.5}


def ending_table(rows: Array, n_pos: int, *, x_title: str, limit: float, title: str) -> Figure:
    """Return a heatmap with room for `n_pos` rows. Room that `rows` leaves is marked as empty."""
    picture = heatmap(
        rows, x_title=x_title, y_title="position", limit=limit, title=title, max_side=320
    )
    layout = picture["layout"]
    layout["yaxis"]["range"] = [n_pos - 0.5, -0.5]
    if len(rows) < n_pos:
        end = len(rows) - 0.5
        room = {"xref": "paper", "x0": 0, "x1": 1, "y0": end, "y1": n_pos - 0.5}
        layout["shapes"] = [
            {"type": "rect", **room, "fillcolor": MUTED, "opacity": 0.25, "line": {"width": 0}},
            {"type": "line", **room, "y1": end, "line": {"color": INK, "width": 2}},
        ]
        place = {"xref": "paper", "x": 0.5, "y": end, "yanchor": "top"}
        layout["annotations"] = [
            {"text": f"no rows after {len(rows) - 1:,}", "showarrow": False, **place}
        ]
    return picture


def band(x: Array, low: Array, high: Array) -> Trace:
    """Return the shaded region between two curves, in the first series' colour."""
    outline = np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
    return line(*outline, mode="none", fill="toself", fillcolor=FIRST + "33", hoverinfo="skip")


def path(points: Array, reach: float, *, y_title: str, title: str) -> Figure:
    """Return a path through `points` (n_pos, 2), which changes colour from first to last."""
    x, y = points.T
    thread = line(x, y, line={"color": MUTED, "width": 1}, hovertemplate=None, hoverinfo="skip")
    # The thread passes through every position. Beads are slow to draw, so at most 200 get one.
    at = np.linspace(0, len(points) - 1, min(len(points), 200)).round().astype(int)
    beads = {"size": 6, "color": at, "colorscale": [[0, FIRST], [1, SECOND]]}
    trace = line(x[at], y[at], mode="markers", marker=beads)
    trace["hovertemplate"] = "position %{marker.color:,d}<extra></extra>"
    span = (-1.05 * reach, 1.05 * reach)
    picture = curves(
        thread,
        trace,
        x_title="component 1",
        y_title=y_title,
        x_range=span,
        y_range=span,
        square=True,
        title=title,
    )
    arrow = {"arrowcolor": INK, "arrowwidth": 1, "bgcolor": PAPER, "ay": 0}
    picture["layout"]["annotations"] = [
        {"text": f"{pos:,}", "x": x[pos], "y": y[pos], "ax": side, **arrow}
        for pos, side in [(0, -24), (len(points) - 1, 32)]
    ]
    return picture


def spectra(real: Spectrum, formula: Spectrum, name: str) -> Figure:
    """Return the share of the variance at each wavelength, for a table and for the sinusoid."""
    return curves(
        line(real.wavelengths, 100 * real.share, name, mode="lines+markers", marker={"size": 5}),
        line(formula.wavelengths, 100 * formula.share, "Sinusoid", series=1),
        x_title="wavelength, in positions",
        y_title="% of the variance",
        x_range=(2, 1200),
        y_range=(0, 110 * max(real.share.max(), formula.share.max())),
        log="x",
        title="Spectrum",
    )


def misses(offsets: Sequence[int], by_table: Mapping[str, Array]) -> Figure:
    """Return each table's misses by offset, against the miss of a matrix that does nothing."""
    traces = [
        line(offsets, 100 * miss, name, series=series, mode="lines+markers", cliponaxis=False)
        for series, (name, miss) in enumerate(by_table.items())
    ]
    top = 110 * max(1.1, *(miss.max() for miss in by_table.values()))
    picture = curves(
        *traces, x_title="offset", y_title="miss, % of the move", y_range=(0, top), log="x"
    )
    picture["layout"]["xaxis"]["tickvals"] = offsets
    mark_y(picture, 100, "standing still")
    return picture


def periods(seconds: Array, n_turning: int) -> Figure:
    """Return each pair's seconds per turn, with the first `n_turning` set apart from the rest."""
    pair = np.arange(len(seconds))
    picture = curves(
        dots(pair[:n_turning], seconds[:n_turning], "finishes a turn", size=5),
        dots(pair[n_turning:], seconds[n_turning:], "does not", series=1, size=5),
        x_title="pair",
        y_title="time per turn",
        y_range=(0.05, 3000),
        log="y",
    )
    ticks = {0.1: "0.1 s", 1: "1 s", 10: "10 s", 60: "1 min", 600: "10 min"}
    labels = {"tickvals": list(ticks), "ticktext": list(ticks.values()), "automargin": True}
    picture["layout"]["yaxis"] |= labels
    return picture


def on_patches(values: Array, *, title: str, chosen: tuple[int, int] | None = None) -> Figure:
    """Return a number for each patch, (height, width), with a ring at `chosen` (column, row)."""
    picture = heatmap(values, x_title="patch column", y_title="patch row", square=True, title=title)
    if chosen:
        mark_cell(picture, *chosen)
    return picture


def mosaic(cosines: Array, side: int, *, title: str) -> Figure:
    """Return the maps of similarities of 4 x 4 patches, as tiles placed where those patches are."""
    shown = np.linspace(1, side - 2, 4).round().astype(int)
    maps = cosines.reshape(side, side, side, side)[shown][:, shown]
    gap, pitch = (0, 2), side + 2
    tiles = np.pad(maps.transpose(0, 2, 1, 3), [(0, 0), gap, (0, 0), gap], constant_values=np.nan)
    picture = on_patches(tiles.reshape(len(shown) * pitch, -1), title=title)
    corners = np.arange(len(shown)) * pitch
    for name in ("xaxis", "yaxis"):
        picture["layout"][name] |= {"tickvals": corners + shown, "ticktext": list(map(str, shown))}
    picture["data"][0] |= {"hovertemplate": None, "hoverinfo": "skip"}
    edges = [(corner - 0.5, corner + side - 0.5) for corner in corners]
    outline = {"type": "rect", "line": {"color": MUTED, "width": 1}}
    picture["layout"]["shapes"] = [
        {**outline, "x0": x0, "x1": x1, "y0": y0, "y1": y1} for x0, x1 in edges for y0, y1 in edges
    ]
    own_x, own_y = np.meshgrid(corners + shown, corners + shown)
    own = line(own_x.ravel(), own_y.ravel(), mode="markers", marker={"color": INK, "size": 4})
    picture["data"].append(own | {"hovertemplate": None, "hoverinfo": "skip"})
    return picture
