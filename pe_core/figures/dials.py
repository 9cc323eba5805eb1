"""Pairs of columns as clock hands. A tip is at (sin, cos): it starts at 12 and turns clockwise."""

from collections.abc import Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.style import FIRST, MUTED, SECOND, Figure, Trace, axis, figure

PITCH_X, PITCH_Y = 2.5, 3.2  # between dials of radius 1
BARE = {"type": "scatter", "hoverinfo": "skip", "showlegend": False}
_ANGLE = "angle: %{customdata:.2f} radians past 12 o'clock<extra></extra>"


def dial_centres(n_dials: int, per_row: int = 4) -> Array:
    """Return where each dial stands, as x + iy."""
    row, column = np.divmod(np.arange(n_dials), per_row)
    return column * PITCH_X - 1j * row * PITCH_Y


def strokes(centres: Array, angles: Array, radius: Array | float = 1) -> dict[str, Array]:
    """Return one stroke a dial, through `angles` (n_dials, n_points), with gaps between."""
    points = centres[:, None] + radius * (np.sin(angles) + 1j * np.cos(angles))
    path = np.column_stack([points, np.full(len(centres), complex(np.nan, np.nan))]).ravel()
    return {"x": path.real, "y": path.imag}


def _hands(centres: Array, angles: Array) -> dict[str, Array]:
    """Return a stroke for each hand. Its points carry its angle past 12 o'clock, for a tap."""
    stroke = strokes(centres, angles[:, None], np.array([0, 1]))
    return stroke | {"customdata": (angles % (2 * np.pi)).repeat(3)}


def _labels(places: Array, text: Sequence[str], position: str) -> Trace:
    where = {"x": places.real, "y": places.imag, "textposition": position}
    return {**BARE, **where, "mode": "text", "text": list(text), "cliponaxis": False}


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
    rim = {"mode": "lines", "line": {"color": MUTED, "width": 1}}
    traces = [{**BARE, **rim, **strokes(centres, np.linspace(0, 2 * np.pi, 41))}]
    hands = [(angles, FIRST, "solid", "circle")]
    if then is not None:
        hands.append((then, SECOND, "4px,3px", "diamond"))
        sweep = np.fmod(then - angles, 2 * np.pi)  # whole turns leave no trace
        arc = angles[:, None] + sweep[:, None] * np.linspace(0, 1, 25)
        stroke = {"mode": "lines", "line": {"color": SECOND, "width": 5}, "opacity": 0.45}
        traces.append({**BARE, **stroke, **strokes(centres, arc, 0.55)})
    traces.append(_labels(centres - 1.22j, labels, "bottom center"))
    for i, (hand, colour, dash, symbol) in enumerate(hands):
        tips = {"symbol": symbol, "size": [0, 9, 0] * len(hand), "opacity": 1, "line": {"width": 0}}
        traces.append(
            {**BARE, **_hands(centres, hand), "mode": "lines+markers", "marker": tips}
            | {"line": {"color": colour, "width": 3, "dash": dash}}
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
    tenths = np.arange(63) / 10

    for marks, size in [(tenths, 3), (radians, 7)]:
        notch = {"mode": "markers", "marker": {"color": MUTED, "size": size}}
        dials["data"].insert(1, {**BARE, **notch, **strokes(centres, marks)})
    places = centres[:, None] + 0.8 * (np.sin(radians) + 1j * np.cos(radians))
    scale = [f"{tokens:.0f}" for tokens in np.outer(tokens_per_radian, radians).ravel()]
    dials["data"].append(_labels(places.ravel(), scale, "middle center"))
    return dials
