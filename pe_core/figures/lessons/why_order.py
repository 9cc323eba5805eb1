"""Pictures of one sentence in two orders."""

from collections.abc import Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.dials import BARE
from pe_core.figures.heatmaps import heatmap
from pe_core.figures.sentences import labels
from pe_core.figures.style import FIRST, SECOND, Figure

GAP = 1  # between the two tables, for the ribbons, in cells


def twins(
    before: Array, after: Array, words: Sequence[str], order: Sequence[int], changes: Array
) -> Figure:
    """Return the outputs for two orders side by side, with a ribbon from each word to itself."""
    n_words, width = before.shape
    both = np.hstack([before, np.full((n_words, GAP), np.nan), after])
    picture = heatmap(
        both,
        x_title="",
        y_title="",
        x_labels=[""],
        y_labels=labels(words),
        numbers=".1f",
        limit=3,
        title="Each word's output",
    )
    along = np.linspace(0, 1, 16)
    x = width - 0.45 + along * (GAP - 0.1)
    for row, (old, change) in enumerate(zip(order, changes, strict=True)):
        y = old + (row - old) * (1 - np.cos(np.pi * along)) / 2
        stroke = {"color": SECOND if change else FIRST, "width": 4 if n_words <= 6 else 2}
        stroke["dash"] = "dot" if change else "solid"
        name = "changed" if change else "same"
        first_of_kind = all(trace.get("name") != name for trace in picture["data"])
        picture["data"].append(
            {**BARE, "x": x, "y": y, "mode": "lines", "line": stroke}
            | {"name": name, "showlegend": first_of_kind}
        )
    layout = picture["layout"]
    middles = [(width - 1) / 2, width + GAP + (width - 1) / 2]
    layout["xaxis"] |= {"tickvals": middles, "ticktext": ["as typed", "reordered"], "ticks": ""}
    layout["yaxis"] |= {"ticks": "", "tickfont": {"weight": 700}}
    new_words = labels([words[old] for old in order])
    layout["yaxis2"] = layout["yaxis"] | {"overlaying": "y", "side": "right", "ticktext": new_words}
    picture["data"].append({**BARE, "x": [], "y": [], "yaxis": "y2"})  # or Plotly drops the axis
    layout |= {"showlegend": True, "margin": {"l": 8, "r": 8, "t": 28, "b": 24}}
    layout["legend"] |= {"x": 0.5, "xanchor": "center"}
    return picture
