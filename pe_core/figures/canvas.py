"""A canvas for free drawings, whose circles stay round.

A point is the complex number x + iy, in a phone's pixels, with y downwards. A larger screen
enlarges the whole drawing. Marks of one style share a trace, since each trace costs time.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pe_core.arguments import Array
from pe_core.figures.handles import Values, grab
from pe_core.figures.heatmaps import colour_axis
from pe_core.figures.style import INK, MUTED, Figure, Trace, axis, figure

WIDTH, HEIGHT = 360, 330  # fits a phone
SMALL = 12  # the least size of text
FACE = "rgba(128,136,148,0.10)"
ANCHORS = {"start": "middle right", "middle": "middle center", "end": "middle left"}


def faded(colour: str, strength: float) -> str:
    """Return a colour such as "#12968f" with the page showing through."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{strength})"


def number(value: float, digits: int = 1) -> str:
    """Write a number with a true minus sign."""
    return f"{value:z.{digits}f}".replace("-", "−")


def around(centre: complex, radius: ArrayLike, angles: ArrayLike) -> Array:
    """Return points of a dial. Angles start at 12 o'clock and run clockwise."""
    return np.asarray(centre - 1j * np.asarray(radius) * np.exp(1j * np.asarray(angles)))


def box(corner: complex, size: complex) -> Array:
    """Return the outline of a rectangle, given its top left corner."""
    return corner + np.array([0, size.real, size, 1j * size.imag, 0])


class Canvas:
    """Collects marks, each style above those used before it, and the handles on them."""

    def __init__(self, width: float = WIDTH, height: float = HEIGHT) -> None:
        self.width, self.height = width, height
        self._styles: dict[str, tuple[Trace, list[Array], list[str]]] = {}
        self._tables: list[Trace] = []
        self._handles: list[tuple[str, Values, dict[str, Any]]] = []
        self._layout: dict[str, Any] = {}
        self.part = ""  # names the marks that follow, so that a script can find them

    def _add(self, points: ArrayLike, text: Sequence[str] = (), **style: Any) -> None:
        if self.part:
            style["uid"] = f"-{self.part}-"
        _, runs, texts = self._styles.setdefault(repr(style), (style, [], []))
        runs.append(np.atleast_1d(np.asarray(points, dtype=complex)))
        texts.extend(text)

    def line(self, points: ArrayLike, colour: str, width: float = 1, dash: str = "solid") -> None:
        """Join `points`, or the points of each of its rows."""
        rows = np.atleast_2d(points)
        lifted = np.column_stack([rows, np.full(len(rows), complex(np.nan, np.nan))])
        self._add(
            lifted.ravel(), mode="lines", line={"color": colour, "width": width, "dash": dash}
        )

    def fill(self, outline: ArrayLike, colour: str) -> None:
        """Paint the inside of `outline`."""
        closed = np.append(outline, complex(np.nan, np.nan))
        self._add(closed, mode="none", fill="toself", fillcolor=colour)

    def dots(self, points: ArrayLike, colour: str, size: float) -> None:
        self._add(points, mode="markers", marker={"color": colour, "size": size})

    def text(
        self,
        points: ArrayLike,
        text: str | Sequence[str],
        colour: str = INK,
        size: float = SMALL,
        anchor: str = "middle",
    ) -> None:
        """Write one text at one point, or one at each."""
        font = {"color": colour, "size": size}
        texts = [text] if isinstance(text, str) else text
        self._add(points, texts, mode="text", textfont=font, textposition=ANCHORS[anchor])

    def arrow(self, path: ArrayLike, colour: str, width: float = 1.5) -> None:
        """Draw a line whose end has an arrowhead."""
        path = np.asarray(path)
        back = np.exp(1j * np.angle(path[-2] - path[-1]))
        self.line(path, colour, width)
        self.line(path[-1] + 5 * back * np.array([1 + 0.7j, 0, 1 - 0.7j]), colour, width)

    def dial(self, centre: complex, radius: float) -> None:
        rim = around(centre, radius, np.linspace(0, 2 * np.pi, 61))
        self.fill(rim, FACE)
        self.line(rim, MUTED, 0.8)

    def sector(
        self, centre: complex, radius: float, start: float, turn: float, colour: str
    ) -> complex:
        """Paint a dial from the angle `start` through `turn`, and return the middle of that rim."""
        rim = around(centre, radius, start + turn * np.linspace(0, 1, 31))
        self.fill(np.append(centre, rim), colour)
        return complex(rim[15])

    def hand(self, centre: complex, tip: ArrayLike, colour: str, width: float = 3) -> None:
        self.line(np.append(centre, tip), colour, width)
        self.dots(tip, colour, 2.4 * width)
        self.dots(centre, MUTED, 1.6 * width)

    def cells(
        self, corner: complex, size: complex, values: Array, digits: int | None, limit: float = 1
    ) -> None:
        """Draw a table of colours with cells of `size`, and its numbers unless `digits` is None."""
        values = np.atleast_2d(values)
        row, column = np.indices(values.shape) + 0.5
        centres = np.asarray(corner + column * size.real + 1j * row * size.imag)
        first = centres[0, 0]
        place = {"x0": first.real, "dx": size.real, "y0": first.imag, "dy": size.imag}
        gaps = {"xgap": 1, "ygap": 0 if digits is None else 1}
        self._tables.append(
            {"type": "heatmap", "z": values, "coloraxis": "coloraxis", **place, **gaps}
        )
        self._layout["coloraxis"] = colour_axis(limit, pale=digits is not None)
        if digits is not None:
            shown = ~np.isnan(values)
            self.text(centres[shown], [number(value, digits) for value in values[shown]])

    def handle(self, name: str, values: Values, track: Array, **options: Any) -> None:
        """Let the reader drag the control `name` along `track`. See `figures.grab`."""
        self._handles.append((name, values, {"x": track.real, "y": track.imag, **options}))

    def figure(self, title: str = "") -> Figure:
        traces = list(self._tables)
        for style, runs, texts in self._styles.values():
            points = np.concatenate(runs).round(1)
            trace = {"type": "scatter", "x": points.real, "y": points.imag, **style}
            if "uid" in trace:
                trace["uid"] += str(len(traces))
            traces.append(trace | ({"text": texts} if texts else {}))
        picture = figure(
            [trace | {"hoverinfo": "skip"} for trace in traces],
            title=title,
            xaxis=axis(span=(0, self.width), visible=False, constrain="domain"),
            yaxis=axis(span=(self.height, 0), visible=False, constrain="domain", scaleanchor="x"),
            margin={"l": 0, "r": 0, "t": 0, "b": 0},
            meta={"drawn_at": [self.width, self.height], "sharp": True},
            **self._layout,
        )
        for name, values, options in self._handles:
            grab(picture, name, values, **options)
        return picture
