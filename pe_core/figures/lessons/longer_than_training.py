"""Pictures of the trained models: curves over seeds, surprise by character, angles seen."""

from collections.abc import Mapping, Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import dials, style
from pe_core.figures.heatmaps import heatmap
from pe_core.figures.lines import bars, curves, line
from pe_core.figures.marks import mark_x, mark_y
from pe_core.figures.style import Figure, Trace
from pe_core.lab import TRAINED_LENGTH, results

# A scheme keeps its colour and dash from picture to picture.
SERIES = {
    "sinusoidal": 0,
    "rope": 1,
    "alibi": 2,
    "t5": 3,
    "shaw": 5,
    "raw": 4,
    "none": 6,
    "learned": 7,
}
PER_ROW = 32  # characters; two rows are the training length
MOST_SURPRISE = 8  # nats at full colour
MOST_ATTENTION = 0.05  # at full colour; a weight spread over hundreds of keys is far below 1

Runs = Mapping[str, tuple[Array, int]]  # legend name: values (n_seeds, n), series


def _over_seeds(x: Array, middle: Array, seeds: Array, name: str, series: int) -> list[Trace]:
    """Return a band from the lowest seed to the highest, and a line through it."""
    edge = np.concatenate([seeds.min(axis=0), seeds.max(axis=0)[::-1]])
    band = {**dials.BARE, "x": np.concatenate([x, x[::-1]]), "y": edge, "mode": "none"}
    band |= {"fill": "toself", "fillcolor": style.SERIES[series], "opacity": 0.2}
    return [band | {"legendgroup": name}, line(x, middle, name, series=series, legendgroup=name)]


def perplexity(runs: Runs, *, title: str, chosen: str = "", hide_past: bool = False) -> Figure:
    """Return perplexity by position, from mean losses. All but a `chosen` curve are faded."""
    traces = []
    for name, (curve, series) in runs.items():
        shown = curve[:, :TRAINED_LENGTH] if hide_past else curve
        x, seeds = results.in_bands(shown)
        middle = results.in_bands(shown.mean(axis=0, keepdims=True))[1][0]
        # Hold the last trained band's level up to the boundary: a line straight to the next
        # band would show the rise beginning inside the training length.
        edge = int(np.searchsorted(x, TRAINED_LENGTH))
        x = np.insert(x, edge, TRAINED_LENGTH)
        middle, seeds = (np.insert(y, edge, y[..., edge - 1], -1) for y in (middle, seeds))
        band, stroke = _over_seeds(x, middle, seeds, name, series)
        if curve.shape[1] == TRAINED_LENGTH and not hide_past:  # a full stop at its last row
            stroke |= {"mode": "lines+markers", "marker": {"opacity": 1, "line": {"width": 0}}}
            stroke["marker"]["size"] = [0] * (len(x) - 1) + [12]
        if name == chosen:
            stroke["line"]["width"] = 3.5
        elif chosen in runs:
            band["opacity"], stroke["opacity"] = 0.05, 0.45
        traces += [band, stroke]
    picture = curves(
        *traces,
        x_title="position",
        y_title="perplexity (lower is better)",
        x_range=(0, results.MEASURED_LENGTH),
        y_range=(4, 160),
        log="y",
        title=title,
    )
    layout = picture["layout"]
    layout["xaxis"] |= {"dtick": TRAINED_LENGTH, "tickangle": 0}
    layout["yaxis"] |= {"tickvals": [5, 10, 20, 50, 100]}
    layout["legend"] |= {"tracegroupgap": 0}
    mark_x(picture, TRAINED_LENGTH, "training ends")
    if hide_past:
        middle_of_plot = {"x": 0.56, "y": 0.5, "xref": "paper", "yref": "paper"}
        query = {"text": "?", "showarrow": False, "font": {"size": 72, "color": style.MUTED}}
        layout["annotations"].append(middle_of_plot | query)
    return picture


def by_layer(runs: Runs, *, title: str, y_title: str, top: float, tick_format: str) -> Figure:
    """Return a measurement at the input and after each layer."""
    traces = []
    for name, (seeds, series) in runs.items():
        layers = np.arange(seeds.shape[1])
        band, stroke = _over_seeds(layers, seeds.mean(axis=0), seeds, name, series)
        traces += [band, stroke | {"mode": "lines+markers", "marker": {"size": 8}}]
    y_range = (-0.05 * top, 1.05 * top)
    picture = curves(*traces, x_title="after layer", y_title=y_title, y_range=y_range, title=title)
    picture["layout"]["xaxis"] |= {"tickvals": layers, "ticktext": ["input", *map(str, layers[1:])]}
    picture["layout"]["yaxis"] |= {"tickformat": tick_format}
    return picture


def surprise(text: str, losses: Array, unknown: Array) -> Figure:
    """Return the text, each character on the colour of its loss, at the position that guessed it.

    The first is never guessed, and stands in the margin. `unknown` characters are grey, and any
    past the model's reach get no colour.
    """
    glyphs = ["↵" if c == "\n" else style.plain(c) if c.isprintable() else "�" for c in text]
    row, column = np.divmod(np.arange(len(text)) - 1, PER_ROW)
    row[0], column[0] = 0, -1
    cells = np.full((max(row[-1] + 1, 8), PER_ROW), np.nan)
    cells.flat[: len(losses)] = np.where(unknown[1 : len(losses) + 1], np.nan, losses)
    picture = heatmap(
        cells, x_title="", y_title="position", limit=MOST_SURPRISE, signed=False, numbers=".1f"
    )
    picture["data"][0] |= {"text": None, "texttemplate": None, "xgap": 0}
    font = {"family": "monospace", "size": 14}
    grey = np.full((len(cells), PER_ROW + 1), np.nan)
    grey[row[unknown], column[unknown] + 1] = 1
    flat = {"colorscale": [[0, style.MUTED], [1, style.MUTED]], "showscale": False, "opacity": 0.5}
    picture["data"] += [
        {"type": "heatmap", "z": grey, "x0": -1, "hoverinfo": "skip", "zmin": 0, "zmax": 1, **flat},
        {**dials.BARE, "x": column, "y": row, "mode": "text", "text": glyphs, "textfont": font},
    ]
    layout, rows = picture["layout"], np.arange(0, len(cells), 2)
    layout["title"] = {"text": "Surprise, in nats"}
    layout["xaxis"] |= {"visible": False, "range": [-1.8, PER_ROW - 0.2]}
    layout["yaxis"] |= {"tickvals": rows, "ticktext": [str(r * PER_ROW) for r in rows]}
    layout["margin"] = {"l": 52, "r": 0, "t": 4, "b": 4}
    mark_y(picture, TRAINED_LENGTH / PER_ROW - 0.5)
    return picture


def attention_map(weights: Array) -> Figure:
    """Return one attention map, with a line where its queries leave the training length."""
    picture = heatmap(
        weights,
        x_title="key",
        y_title="query",
        limit=MOST_ATTENTION,
        signed=False,
        title="Attention",
    )
    if len(weights) > TRAINED_LENGTH:
        mark_y(picture, TRAINED_LENGTH - 0.5, "training ends")
        # The corner above the diagonal is masked, so the label hides nothing there.
        picture["layout"]["annotations"][0] |= {"x": 1, "xanchor": "right", "yanchor": "bottom"}
    return picture


def seen_angles(angles: Array, swept: Array, labels: Sequence[str], *, title: str) -> Figure:
    """Return a dial for each hand, shaded where it pointed during training."""
    picture = dials.clocks(angles, labels, title=title)
    centres = dials.dial_centres(len(angles))
    rim = swept[:, None] * np.linspace(0, 1, 41)
    # An unfinished turn starts and ends at the centre, which makes it a wedge.
    radius = np.pad(np.ones_like(rim), [(0, 0), (1, 1)])
    wedges = dials.strokes(centres, np.pad(rim, [(0, 0), (1, 1)], "edge"), radius)
    shade = {"mode": "none", "fill": "toself", "fillcolor": style.MUTED, "opacity": 0.4}
    picture["data"].insert(0, {**dials.BARE, **wedges, **shade})
    return picture


def slowing(times: Array, *, series: int, title: str) -> Figure:
    """Return how many times slower each hand has been made."""
    return curves(
        bars(np.arange(len(times)), times, series=series),
        x_title="pair, fastest first",
        y_title="times slower (1 = untouched)",
        y_range=(0, max(results.FACTORS) + 0.3),
        title=title,
    )
