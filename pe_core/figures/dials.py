"""Pairs of columns as clock hands. A tip is at (sin, cos): it starts at 12 and turns clockwise."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.lines import bare
from pe_core.figures.style import FIRST, MUTED, SECOND, Figure, Trace, axis, figure

PITCH_X, PITCH_Y = 2.5, 3.2  # between dials of radius 1
_ANGLE = "angle: %{customdata:.2f} radians past 12 o'clock<extra></extra>"


def dial_centres(n_dials: int, per_row: int = 4) -> Array:
    """Return where each dial stands, as x + iy."""
    row, column = np.divmod(np.arange(n_dials), per_row)
    return column * PITCH_X - 1j * row * PITCH_Y


def tips(centres: Array, angles: Array, radius: Array | float = 1) -> Array:
    """Return each dial's points at `angles`, as x + iy: (n_dials, n_points)."""
    return centres[:, None] + radius * (np.sin(angles) + 1j * np.cos(angles))


def _trace(points: Array, mode: str = "lines", **options: Any) -> Trace:
    return bare(points.real, points.imag, mode, **options)


def _labels(places: Array, text: Sequence[str], position: str) -> Trace:
    return _trace(places, "text", text=list(text), textposition=position, cliponaxis=False)


def clocks(
    angles: Array,
    labels: Sequence[str],
    *,
    then: Array | None = None,
    names: Sequence[str] = (),
    per_row: int = 4,
    title: str = "",
) -> Figure:
    """Return a dial for each angle. `then` adds a second, dashed hand and the arc up to it."""
    centres = dial_centres(len(angles), per_row)
    rims = tips(centres, np.linspace(0, 2 * np.pi, 41))
    traces = [_trace(rims, line={"color": MUTED, "width": 1})]
    hands = [(angles, FIRST, "solid", "circle")]
    if then is not None:
        hands.append((then, SECOND, "4px,3px", "diamond"))
        sweep = np.fmod(then - angles, 2 * np.pi)  # whole turns leave no trace
        arcs = tips(centres, angles[:, None] + sweep[:, None] * np.linspace(0, 1, 25), 0.55)
        traces.append(_trace(arcs, line={"color": SECOND, "width": 5}, opacity=0.45))
    traces.append(_labels(centres - 1.22j, labels, "bottom center"))
    for i, (hand, colour, dash, symbol) in enumerate(hands):
        ends = {"symbol": symbol, "size": [0, 9, 0] * len(hand), "opacity": 1, "line": {"width": 0}}
        traces.append(
            _trace(tips(centres, hand[:, None], np.array([0, 1])), "lines+markers", marker=ends)
            | {"line": {"color": colour, "width": 3, "dash": dash}}
            | {"customdata": (hand % (2 * np.pi)).repeat(3)}  # for a tap
            | {"hoverinfo": None, "hovertemplate": _ANGLE}
            | ({"name": names[i], "showlegend": True} if names else {})
        )
    below = 2.05 if "<br>" in labels[0] else 1.75
    x_span, y_span = [-1.25, centres.real.max() + 1.25], [centres.imag.min() - below, 1.15]
    return figure(
        traces,
        title=title,
        xaxis=axis(span=x_span, visible=False, constrain="domain"),
        yaxis=axis(span=y_span, visible=False, constrain="domain", scaleanchor="x"),
        margin={"l": 0, "r": 0, "t": 4, "b": 4},
    )


def numbered(
    angles: Array, labels: Sequence[str], tokens_per_radian: Array, *, title: str = ""
) -> Figure:
    """Return dials with a scale in tokens, marked at every radian."""
    dials = clocks(angles, labels, title=title)
    centres, radians = dial_centres(len(angles)), np.arange(7)
    for notches, size in [(np.arange(63) / 10, 3), (radians, 7)]:
        marker = {"color": MUTED, "size": size}
        dials["data"].insert(1, _trace(tips(centres, notches), "markers", marker=marker))
    scale = [f"{tokens:.0f}" for tokens in np.outer(tokens_per_radian, radians).ravel()]
    dials["data"].append(_labels(tips(centres, radians, 0.8).ravel(), scale, "middle center"))
    return dials
