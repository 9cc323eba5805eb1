"""Lines, dots and bars on a pair of labelled axes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pe_core.arguments import Array
from pe_core.figures import style
from pe_core.figures.style import DASHES, PAPER, SERIES, Axis, Figure, Span, Trace

SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x")
_UNNAMED = "%{x}: %{y:,.4~g}<extra></extra>"  # until `plot` knows what the axes are


def _points(x: ArrayLike, y: ArrayLike) -> Trace:
    """Return a trace's points. Where `x` or `y` has rows, each row is a stroke of its own."""
    x, y = np.atleast_1d(x, y)
    if max(x.ndim, y.ndim) > 1:
        both = np.broadcast_arrays(x, y)
        x, y = (np.column_stack([rows, np.full(len(rows), np.nan)]).ravel() for rows in both)
    return {"x": x, "y": y}


def _trace(x: ArrayLike, y: ArrayLike, name: str, **options: Any) -> Trace:
    legend = {"name": name} if name else {"showlegend": False}
    return {**_points(x, y), "hovertemplate": _UNNAMED, **legend, **options}


def bare(x: ArrayLike, y: ArrayLike, mode: str = "lines", **options: Any) -> Trace:
    """Return a trace with no style of its own, which ignores taps and stays out of the legend."""
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "mode": mode, **_points(x, y), **quiet, **options}


def line(x: ArrayLike, y: ArrayLike, name: str = "", *, series: int = 0, **options: Any) -> Trace:
    """Return a line, or one for each row of `y`. Each `series` has its own colour and dash."""
    stroke = {"color": SERIES[series % 8], "dash": DASHES[series % 6], "width": 2}
    return _trace(x, y, name, **{"type": "scatter", "mode": "lines", "line": stroke, **options})


def long_line(y: Array) -> Trace:
    """Return y[1:] for a log axis. Points that share a pixel keep their lowest and highest."""
    starts = np.unique(np.geomspace(1, len(y) - 1, 900).astype(int))
    sizes = np.diff(starts, append=len(y))
    lowest, highest = (end.reduceat(y, starts).repeat(sizes) for end in (np.minimum, np.maximum))
    x = 1 + np.flatnonzero((y[1:] == lowest) | (y[1:] == highest))
    return line(x, y[x])


def band(x: Array, low: Array, high: Array, *, series: int = 0, **options: Any) -> Trace:
    """Return a faint band between two curves."""
    shade = {"fill": "toself", "fillcolor": SERIES[series], "opacity": 0.2}
    return bare(np.append(x, x[::-1]), np.append(low, high[::-1]), "none") | shade | options


def over_seeds(x: Array, middle: Array, seeds: Array, name: str, series: int) -> list[Trace]:
    """Return a band from the lowest seed to the highest, and a line through it."""
    spread = band(x, seeds.min(axis=0), seeds.max(axis=0), series=series, legendgroup=name)
    return [spread, line(x, middle, name, series=series, legendgroup=name)]


def dots(x: ArrayLike, y: ArrayLike, name: str = "", *, series: int = 0, size: int = 11) -> Trace:
    """Return markers. Each `series` has its own symbol as well as its own colour."""
    marker = {
        "color": SERIES[series % 8],
        "symbol": SYMBOLS[series % 6],
        "size": size,
        "line": {"color": PAPER, "width": 1 if size > 8 else 0},
    }
    return _trace(x, y, name, type="scatter", mode="markers", marker=marker, cliponaxis=False)


def bars(x: ArrayLike, y: ArrayLike, name: str = "", *, series: int = 0, **options: Any) -> Trace:
    """Return bars."""
    return _trace(x, y, name, type="bar", marker={"color": SERIES[series % 8]}, **options)


def plot(*traces: Trace, x: Axis, y: Axis, square: bool = False, **layout: Any) -> Figure:
    """Return `traces` on two of `axis`. `layout` is as for `figure`, and may hold a `title`."""
    if any(trace["type"] == "bar" and len(trace["x"]) <= 8 for trace in traces):
        x = {"dtick": 1} | x  # no ticks between the bars
    if square:
        x, y = x | {"constrain": "domain"}, y | {"constrain": "domain", "scaleanchor": "x"}
    for trace in traces:
        if trace.get("hovertemplate") == _UNNAMED:
            trace["hovertemplate"] = _tap(trace, {"x": x, "y": y})
    return style.figure(traces, xaxis={"zeroline": square} | x, yaxis=y, **layout)


def curves(
    *traces: Trace,
    x_title: str,
    y_title: str,
    y_range: Span,
    x_range: Span | None = None,
    log: str = "",
    **options: Any,
) -> Figure:
    """Return a `plot` on plain axes. `log` names the logarithmic ones: "x", "y" or "xy"."""
    x = (style.log_axis if "x" in log else style.axis)(x_title, x_range)
    y = (style.log_axis if "y" in log else style.axis)(y_title, y_range)
    return plot(*traces, x=x, y=y, **options)


def _tap(trace: Trace, axes: dict[str, Axis]) -> str | None:
    """Return what a tap shows: each value beside its axis's title, which holds the unit."""
    if trace.get("hoverinfo") == "skip":
        return None  # a template would overrule it
    lines = ["<b>%{fullData.name}</b>"] if "name" in trace else []
    for name, digits in [("x", ",.4~f"), ("y", ",.4~g")]:
        title, is_log = axes[name]["title"]["text"], axes[name].get("type") == "log"
        is_float = np.asarray(trace[name]).dtype.kind == "f"
        value = f"%{{{name}:{digits}}}" if is_float or is_log else f"%{{{name}}}"
        lines.append(f"{title}: {value}" if title else value)
    return "<br>".join(lines) + "<extra></extra>"
