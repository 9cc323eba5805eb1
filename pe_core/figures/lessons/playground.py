"""Pictures of a student's own encoding, and of a head that uses one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pe_core import sinusoidal
from pe_core.analysis import anatomy
from pe_core.analysis.designs import Judged
from pe_core.arguments import Array
from pe_core.figures import designs, marks
from pe_core.figures.canvas import faded
from pe_core.figures.dials import BARE, clocks
from pe_core.figures.frames import animate
from pe_core.figures.handles import grab
from pe_core.figures.lines import curves, line
from pe_core.figures.sentences import labels
from pe_core.figures.style import GRID, INK, MUTED, SERIES, Figure, axis, figure
from pe_core.lessons.playground import TRAINED, Moment, Trial

RIGHT, WRONG = 0, 4  # the series of weight on the right word, and on any other


def similarity(judged: Judged, row: int) -> Figure:
    """Return how alike `row` is to each position, with the two that collide if there are any."""
    positions = np.arange(len(judged.table))
    traces = [line(positions, anatomy.cosines(judged.table, row), f"to {row}")]
    failure = designs.evidence(judged.scores)
    if failure and failure.name == "distinct":
        rows = np.array(failure.rows)
        cosines = anatomy.cosines(judged.table, int(rows[0]))
        stroke = {"color": designs.FAIL, "width": 2, "dash": "dot"}
        traces.append(line(positions, cosines, f"to {rows[0]}", line=stroke))
        rings = {"mode": "markers", "marker": designs.RING, "cliponaxis": False}
        traces.append({**BARE, **rings, "x": rows, "y": cosines[rows]})
    return curves(
        *traces,
        x_title="position",
        y_title="cosine",
        x_range=(0, positions[-1]),
        y_range=(-1.1, 1.1),
        title="Similarity" if len(traces) > 1 else f"Similarity to position {row}",
    )


def waves(wavelengths: Sequence[float], n_pos: int) -> Figure:
    """Return a wave for each pair, with a handle where its first turn ends."""
    x, traces = np.linspace(0, 2 * n_pos, 641), []
    for i, wavelength in enumerate(wavelengths):
        y = i - 0.22 * np.sin(2 * np.pi * x / wavelength)
        for part, width, opacity in [(x >= 0, 1.5, 0.45), (x <= wavelength, 3.5, 1)]:
            stroke = {"color": SERIES[i], "width": width}
            traces.append(
                {**BARE, "x": x[part], "y": y[part], "mode": "lines", "line": stroke}
                | {"opacity": opacity}
            )
    pairs = {"tickvals": np.arange(len(wavelengths)), "showgrid": False, "zeroline": False}
    picture = figure(
        traces,
        title="Drag a dot to stretch its wave",
        xaxis=axis("position", (0, 2.06 * n_pos), zeroline=False),
        yaxis=axis("pair", (len(wavelengths) - 0.6, -0.65), **pairs),
    )
    stops = [tokens for tokens in designs.WAVELENGTHS if tokens <= 2 * n_pos]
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
        colour = SERIES[RIGHT if gap == back else WRONG]
        heads = {"symbol": "triangle-down", "size": 7 + 9 * weight, "color": colour}
        arc = {"mode": "lines", "line": {"color": colour, "width": 1 + 6 * weight}}
        shade = {"opacity": 1 if source == query else 0.3}
        traces.append({**BARE, **arc, **shade, "x": x[:-1], "y": y[:-1]})
        tip = {"mode": "markers", "marker": heads, "x": x[-2:-1], "y": y[-2:-1]}
        traces.append({**BARE, **tip, **shade, "hoverinfo": "text", "hovertext": f"{weight:.0%}"})
    names = labels(words)
    ticks = {"tickvals": np.arange(len(words)), "ticktext": names, "tickfont": {"weight": 700}}
    top = max(float(trace["y"].max()) for trace in traces)
    picture = figure(
        traces,
        title="Where each word looks",
        xaxis=axis("", (-0.5, len(words) - 0.5), showgrid=False, zeroline=False, **ticks)
        | {"automargin": True},
        yaxis=axis("", (-0.3 * top, 1.08 * top), visible=False),
        margin={"l": 4, "r": 4, "t": 4, "b": 24},
    )
    places, backs = np.arange(back, len(words)), np.arange(1, query + 1)
    if len(places):
        grab(picture, "word", places, at=query, x=places, y=-0.15 * top, series=0)
        grab(picture, "back", backs, at=back, x=query - backs, y=-0.15 * top, series=1)
    return picture


def recipe(query: int, back: int, d_model: int) -> Figure:
    """Return the first hands of a word's row, and the same hands turned back to make its query."""
    own, turned = sinusoidal.angles([query, query - back], d_model)[:, :4]
    return clocks(
        own,
        [f"pair {i}" for i in range(len(own))],
        then=turned,
        names=[f"row {query}", f"turned back: row {query - back}"],
        title=f"The query of the word at position {query}",
    )


def any_length(on_target: Array, back: int) -> Figure:
    """Return the weight on the right word at each position, far past the sentence."""
    positions = back - 1 + np.unique(np.geomspace(1, len(on_target), 200).astype(int))
    fill: dict[str, Any] = {"fill": "tozeroy", "fillcolor": "rgba(18,150,143,0.18)"}
    return curves(
        line(positions, on_target[positions - back], **fill),
        x_title="position in a long text",
        y_title="weight",
        x_range=(back, positions[-1]),
        y_range=(0, 1.05),
        log="x",
        title="Weight on the right word",
    )


def film(trial: Trial, *, start: int = 0) -> Figure:
    """Return a trial that plays: the head learns, and then reads ever longer sequences."""
    moments = [_moment(moment, trial.losses) for moment in trial.moments]
    return animate(moments, seconds=0.15, start=start, loop=False)


def _shades() -> list[list[Any]]:
    """Return colours for weights from -1 (on a wrong word) to 1. Small weights show strongly."""
    stops = np.array([-1, -0.5, -0.2, -0.05, -0.01, 0, 0.01, 0.05, 0.2, 0.5, 1])
    colours = [SERIES[RIGHT if stop > 0 else WRONG] for stop in stops]
    return [
        [(stop + 1) / 2, faded(colour, abs(stop) ** 0.55)]
        for stop, colour in zip(stops.tolist(), colours, strict=True)
    ]


_CELLS = {"type": "heatmap", "colorscale": _shades(), "zmin": -100, "zmax": 100, "showscale": False}
_CELLS["hovertemplate"] = "word %{y} on word %{x}<extra></extra>"


def _moment(moment: Moment, losses: Array) -> Figure:
    """Return the attention map. The loss stands in the corner that a causal head leaves empty."""
    step, n_pos = moment.step, len(moment.weights)
    signed = np.rint(-100 * moment.weights).astype(np.int8)
    signed[np.arange(n_pos), moment.targets] *= -1
    inset = {**BARE, "xaxis": "x2", "yaxis": "y2", "cliponaxis": False}
    loss = {**inset, "mode": "lines", "line": {"color": INK, "width": 2}}
    head = {**inset, "mode": "markers", "marker": {"color": INK, "size": 7}}
    small = {"tickfont": {"size": 11}, "showgrid": False, "showline": True, "linecolor": MUTED}
    bare = {"showgrid": False, "zeroline": False, "showline": True, "linecolor": GRID}
    stage = f"Step {step}" if n_pos == TRAINED else f"Trained, on {n_pos} words"
    picture = figure(
        [
            {**_CELLS, "z": signed},
            {**loss, "y": losses[: step + 1]},
            {**head, "x": [step], "y": [round(float(losses[step]), 3)]},
        ],
        title=f"{stage}: {moment.right.sum()} of {n_pos} right",
        xaxis=axis("looks at the word at position", (-0.5, n_pos - 0.5), **bare),
        yaxis=axis("the word at position", (n_pos - 0.5, -0.5), **bare),
        xaxis2=axis("", (0, len(losses) - 1), domain=(0.68, 0.98), anchor="y2", **small)
        | {"tickvals": [0, len(losses) - 1], "ticktext": ["0", f"step {len(losses) - 1}"]},
        yaxis2=axis("", (0, 1.05 * losses.max()), domain=(0.7, 0.93), anchor="x2", **small)
        | {"tickformat": ".2~g", "nticks": 4},
    )
    name = {"xref": "paper", "yref": "paper", "x": 0.98, "y": 1, "xanchor": "right"}
    notes = [{"text": f"loss {losses[step]:.2g}", "showarrow": False, **name}]
    path = "L".join(f"{moment.targets[pos]},{pos}" for pos in (0, 1, 3, n_pos - 1))
    dotted = {"color": MUTED, "width": 1, "dash": "dot"}
    shapes = [{"type": "path", "path": f"M{path}", "layer": "below", "line": dotted}]
    if n_pos > TRAINED:
        edge = TRAINED - 0.5
        dashed = {"color": INK, "width": 1.5, "dash": "dash"}
        shapes.append({"type": "path", "path": f"M-0.5,{edge}H{edge}", "line": dashed})
        place = {"x": edge, "y": edge, "xanchor": "left", "yanchor": "bottom", "xshift": 6}
        notes.append({"text": "training<br>length", "showarrow": False, "align": "left", **place})
    marks.add(picture, {"shapes": shapes, "annotations": notes})
    return picture
