"""Which columns RoPE pairs, and what stretching does to its hands."""

from collections.abc import Mapping

import numpy as np

from pe_core import rope
from pe_core.arguments import Array
from pe_core.figures.dials import BARE
from pe_core.figures.lines import curves, line
from pe_core.figures.marks import mark_y
from pe_core.figures.style import INK, MUTED, PAPER, SERIES, Figure, Trace, axis, figure


def pairings(query: str, key: str, columns: Array) -> Figure:
    """Return a row of `columns`, with arcs for the query's pairs above and the key's below."""
    places = np.arange(len(columns))
    sweep = np.linspace(0, np.pi, 25)
    traces: list[Trace] = []
    for side, pairing in [(1, query), (-1, key)]:
        first, second = (places[half] for half in rope.columns(len(places), pairing=pairing))
        for pair, (a, b) in enumerate(zip(first, second, strict=True)):
            x = (a + b + (b - a) * np.cos(sweep)) / 2
            y = side * np.sin(sweep) * (0.7 + 0.2 * (b - a))
            stroke = {"color": SERIES[pair], "width": 3}
            traces.append({**BARE, "x": x, "y": y, "mode": "lines", "line": stroke})
    box = {"symbol": "square", "size": 26, "color": PAPER, "line": {"color": MUTED, "width": 1}}
    traces += [
        {**BARE, "x": places, "y": 0 * places, "mode": "markers+text", "marker": box}
        | {"text": [str(column) for column in columns], "textfont": {"color": INK}},
        {**BARE, "x": [places.mean()] * 2, "y": [1.8, -1.8], "mode": "text"}
        | {"text": [f"query: {query}", f"key: {key}"], "cliponaxis": False},
    ]
    return figure(
        traces,
        title="Which columns turn together",
        xaxis=axis(span=(-0.6, len(places) - 0.4), visible=False),
        yaxis=axis(span=(-2.1, 2.1), visible=False),
        margin={"l": 0, "r": 0, "t": 4, "b": 4},
    )


def stretched_ladder(
    before: Array, after: Array, *, series: int, trained_length: int, most: float
) -> Figure:
    """Return the wavelengths before and after, on an axis with room to slow by `most`."""
    pairs = np.arange(len(before))
    picture = curves(
        line(pairs, before, "as trained", series=6),
        line(pairs, after, "stretched")
        | {"mode": "markers", "marker": {"color": SERIES[series], "size": 6}},
        x_title="pair",
        y_title="tokens per turn",
        y_range=(3, max(before[-1] * most, trained_length) * 1.5),
        log="y",
        title="The ladder of wavelengths",
    )
    picture["layout"]["yaxis"]["dtick"] = 1
    mark_y(picture, trained_length, f"trained on {trained_length:,}")
    return picture


def slowings(by_method: Mapping[str, Array], chosen: str, *, factor: float) -> Figure:
    """Return how many times slower each method makes each pair, the chosen one in bold."""
    traces = []
    for series, (name, slowing) in enumerate(by_method.items()):
        traces.append(line(np.arange(len(slowing)), slowing, name, series=series))
        traces[-1]["line"]["width"] = 4 if name == chosen else 1.5
    return curves(
        *traces,
        x_title="pair",
        y_title="times slower",
        y_range=(0, 1.1 * factor),
        title="All four methods",
    )
