"""Pictures of a student's own encoding, and of the head that is built by hand."""

from collections.abc import Sequence

import numpy as np

from pe_core import sinusoidal
from pe_core.analysis import anatomy
from pe_core.analysis.designs import Judged
from pe_core.arguments import Array
from pe_core.figures import axis, clocks, designs, dots, figure, grab, line, log_axis, plot
from pe_core.figures.canvas import faded
from pe_core.figures.lines import bare
from pe_core.figures.sentences import labels
from pe_core.figures.style import FIRST, MUTED, SERIES, Figure, padded, ticks
from pe_core.lessons.playground.training_pictures import RIGHT

WAVELENGTHS = (*(halves / 2 for halves in range(5, 32)), *range(16, 513))  # where a drag can rest
OTHER = 6  # grey, for any word but the right one: purple is the query that was turned


def similarity(judged: Judged, row: int) -> Figure:
    """Return how alike `row` is to each position, with the two that collide if there are any."""
    positions = np.arange(len(judged.table))
    traces = [line(positions, anatomy.cosines(judged.table, row), f"to {row}")]
    failure = designs.evidence(judged.scores)
    has_angle = anatomy.lengths(judged.table) > 0  # a row of zeros points nowhere
    if failure and failure.name == "distinct" and has_angle[list(failure.rows)].all():
        rows = np.array(failure.rows)
        cosines = anatomy.cosines(judged.table, int(rows[0]))
        stroke = {"color": designs.FAIL, "width": 2, "dash": "dot"}
        traces.append(line(positions, cosines, f"to {rows[0]}", line=stroke))
        traces.append(bare(rows, cosines[rows], "markers", marker=designs.RING, cliponaxis=False))
    title = "Similarity" if len(traces) > 1 else f"Similarity to position {row}"
    return plot(
        *traces,
        x=axis("position", positions[[0, -1]]),
        y=axis("cosine", (-1.1, 1.1), dtick=1),
        title=title if has_angle[row] else f"Position {row} is all zeros",
    )


def waves(wavelengths: Sequence[float], n_pos: int) -> Figure:
    """Return a wave for each pair, with a handle where its first turn ends."""
    x, traces = np.linspace(0, 2 * n_pos, 641), []
    for i, wavelength in enumerate(wavelengths):
        y = i - 0.22 * np.sin(2 * np.pi * x / wavelength)
        for part, width, opacity in [(x >= 0, 1.5, 0.45), (x <= wavelength, 3.5, 1)]:
            stroke = {"color": SERIES[i], "width": width}
            traces.append(bare(x[part], y[part], line=stroke, opacity=opacity))
    pairs = {"tickvals": np.arange(len(wavelengths)), "showgrid": False, "zeroline": False}
    picture = figure(
        traces,
        title="Drag a dot to stretch its wave",
        xaxis=axis("position", (0, 2.06 * n_pos), zeroline=False),
        yaxis=axis("pair", (len(wavelengths) - 0.6, -0.65), **pairs),
    )
    stops = [tokens for tokens in WAVELENGTHS if tokens <= 2 * n_pos]
    for i, tokens in enumerate(wavelengths):
        grab(picture, f"wave{i}", stops, at=tokens, x=stops, y=i, label=f"{tokens:g}", series=i)
    return picture


def arcs(weights: Array, words: Sequence[str], *, query: int, back: int) -> Figure:
    """Return an arc from each word to the earlier ones, as thick as the weight that it gives them.

    Those of `query` stand out, and it and the word that it seeks have handles.
    """
    along, traces = np.linspace(0, np.pi, 25), []
    for source, key in np.argwhere(weights > 0.02).tolist():
        if source < back and source != query:
            continue  # it has no word that far back
        gap, weight = source - key, float(weights[source, key])
        # A word's weight on itself is a small loop.
        x = key + gap / 2 * (1 + np.cos(along)) if gap else key + 0.13 * np.sin(2 * along)
        y = np.sin(along) * (0.2 + 0.8 * (gap / max(len(words) - 1, 1)) ** 0.5)
        colour = SERIES[RIGHT if gap == back else OTHER]
        heads = {"symbol": "triangle-down", "size": 7 + 9 * weight, "color": colour}
        stroke = {"color": colour, "width": 1 + 6 * weight}
        opacity = 1 if source == query else 0.35
        traces.append(bare(x[:-1], y[:-1], line=stroke, opacity=opacity))
        tip = bare(x[-2], y[-2], "markers", marker=heads, opacity=opacity)
        traces.append(tip | {"hoverinfo": "text", "hovertext": f"{weight:.0%}"})
    names = ticks(range(len(words)), labels(words), tickfont={"weight": 700})
    top = max(float(trace["y"].max()) for trace in traces)
    picture = figure(
        traces,
        title="Where each word looks",
        xaxis=axis("", (-0.5, len(words) - 0.5), showgrid=False, zeroline=False, **names),
        yaxis=axis("", (-0.3 * top, 1.08 * top), visible=False),
        margin={"l": 4, "r": 4, "t": 4, "b": 24},
    )
    places, backs = np.arange(back, len(words)), np.arange(1, query + 1)
    if len(places):
        y = -0.15 * top
        asking = [f"“{word}” looks back" for word in words[back:]]
        grab(picture, "word", places, at=query, x=places, y=y, spoken=asking)
        sought = [f"{n} back, at “{words[query - n]}”" for n in backs.tolist()]
        grab(picture, "back", backs, at=back, x=query - backs, y=y, series=1, spoken=sought)
    return picture


def turned_query(query: int, back: int, d_model: int) -> Figure:
    """Return the first hands of a word's row, and the same hands turned back to make its query."""
    own, turned = sinusoidal.angles([query, query - back], d_model)[:, :4]
    return clocks(
        own,
        [f"pair {i}" for i in range(len(own))],
        then=turned,
        names=[f"row {query}", f"query: row {query - back}"],
        title=f"1. Turn the query back by {back}",
    )


def dot_products(n_words: int, query: int, back: int, d_model: int) -> Figure:
    """Return the query's dot product with the key of each word up to its own."""
    keys = np.arange(query + 1)
    values = sinusoidal.similarity(keys - (query - back), d_model)
    reach = sinusoidal.similarity(np.arange(max(n_words, 2)), d_model)
    right = keys == query - back
    return plot(
        line(keys, values, line={"color": MUTED, "width": 1}),
        dots(keys[~right], values[~right], series=OTHER, size=9),
        dots(keys[right], values[right], series=RIGHT, size=14),
        x=axis("position of the key", (-0.5, n_words - 0.5), dtick=1),
        y=axis("dot product", padded(reach, 0.12)),
        title="2. Compare it with each key",
    )


def any_length(on_target: Array, back: int) -> Figure:
    """Return the weight on the right word at each position, far past the sentence."""
    positions = back - 1 + np.unique(np.geomspace(1, len(on_target), 200).astype(int))
    return plot(
        line(positions, on_target[positions - back], fill="tozeroy", fillcolor=faded(FIRST, 0.18)),
        x=log_axis("position", (back, positions[-1])),
        y=axis("weight", (0, 1.05)),
        title="3. The right word's weight, in a long text",
    )
