"""Lines, dots and bars on a pair of labelled axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pe_core.arguments import Array
from pe_core.figures.dials import BARE
from pe_core.figures.style import DASHES, PAPER, SERIES, Figure, Trace, axis, figure

SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x")
_UNNAMED = "%{x}: %{y:,.4~g}<extra></extra>"  # until `curves` knows what the axes are


def _trace(x: ArrayLike, y: ArrayLike, name: str, **options: Any) -> Trace:
    return {
        "x": np.atleast_1d(x),
        "y": np.atleast_1d(y),
        "hovertemplate": _UNNAMED,
        **({"name": name} if name else {"showlegend": False}),
        **options,
    }


def line(x: ArrayLike, y: ArrayLike, name: str = "", *, series: int = 0, **options: Any) -> Trace:
    """Return a line. Each `series` has its own dash as well as its own colour."""
    stroke = {"color": SERIES[series % 8], "dash": DASHES[series % 6], "width": 2}
    return _trace(x, y, name, **{"type": "scatter", "mode": "lines", "line": stroke, **options})


def long_line(y: Array) -> Trace:
    """Return y[1:] for a log axis. Points that share a pixel keep their lowest and highest."""
    starts = np.unique(np.geomspace(1, len(y) - 1, 900).astype(int))
    sizes = np.diff(starts, append=len(y))
    lowest, highest = (end.reduceat(y, starts).repeat(sizes) for end in (np.minimum, np.maximum))
    x = 1 + np.flatnonzero((y[1:] == lowest) | (y[1:] == highest))
    return line(x, y[x])


def over_seeds(x: Array, middle: Array, seeds: Array, name: str, series: int) -> list[Trace]:
    """Return a band from the lowest seed to the highest, and a line through it."""
    edge = np.concatenate([seeds.min(axis=0), seeds.max(axis=0)[::-1]])
    band = {**BARE, "x": np.concatenate([x, x[::-1]]), "y": edge, "mode": "none"}
    band |= {"fill": "toself", "fillcolor": SERIES[series], "opacity": 0.2}
    return [band | {"legendgroup": name}, line(x, middle, name, series=series, legendgroup=name)]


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


def curves(
    *traces: Trace,
    x_title: str,
    y_title: str,
    y_range: Sequence[float],
    x_range: Sequence[float] | None = None,
    log: str = "",
    square: bool = False,
    title: str = "",
) -> Figure:
    """Return `traces` on fixed axes. `log` names the logarithmic ones: "x", "y" or "xy"."""

    def scale(name: str, label: str, span: Sequence[float] | None) -> dict[str, Any]:
        if name not in log:
            return axis(label, span)
        ends = None if span is None else np.log10(span).tolist()
        return axis(label, ends, type="log", tickformat="~s", minorloglabels="complete")

    xaxis, yaxis = scale("x", x_title, x_range), scale("y", y_title, y_range)
    xaxis["zeroline"] = square
    if any(trace["type"] == "bar" and len(trace["x"]) <= 8 for trace in traces):
        xaxis["dtick"] = 1  # no ticks between the bars
    if square:
        xaxis |= {"constrain": "domain"}
        yaxis |= {"constrain": "domain", "scaleanchor": "x"}
    named = [_named(trace, x_title, y_title, log) for trace in traces]
    return figure(named, title=title, xaxis=xaxis, yaxis=yaxis)


def _named(trace: Trace, x_title: str, y_title: str, log: str) -> Trace:
    """Have a tap on `trace` show each value beside its axis's title, which holds the unit."""
    if trace.get("hoverinfo") == "skip" and trace.get("hovertemplate") == _UNNAMED:
        trace["hovertemplate"] = None  # which would overrule it
    if trace.get("hovertemplate") == _UNNAMED:
        lines = ["<b>%{fullData.name}</b>"] if "name" in trace else []
        for name, title, digits in [("x", x_title, ",.4~f"), ("y", y_title, ",.4~g")]:
            kind = np.asarray(trace[name]).dtype.kind
            value = f"%{{{name}:{digits}}}" if kind == "f" or name in log else f"%{{{name}}}"
            lines.append(f"{title}: {value}" if title else value)
        trace["hovertemplate"] = "<br>".join(lines) + "<extra></extra>"
    return trace
