"""Pictures of one sentence in two orders, and of the encodings that might tell them apart."""

from collections.abc import Mapping, Sequence

import numpy as np

from pe_core.analysis.criteria import Score
from pe_core.arguments import Array
from pe_core.figures.dials import BARE
from pe_core.figures.heatmaps import encoding_heatmap, heatmap
from pe_core.figures.lines import curves, line
from pe_core.figures.sentences import labels
from pe_core.figures.style import FIRST, INK, MUTED, SECOND, Figure, axis, figure

GAP = 1  # between the two tables, for the ribbons, in cells
VERDICTS = {True: "✓", False: "✗", None: "?"}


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


def design(table: Array, longer: Array, *, title: str) -> Figure:
    """Return a table of positions: a heatmap, or, for one column, its line at two lengths."""
    if table.shape[1] > 1:
        return encoding_heatmap(table, title=title)
    lines = [
        line(np.arange(len(rows)), rows[:, 0], f"{len(rows)} words", series=series)
        for series, rows in [(1, longer), (0, table)]
    ]
    lines[1] |= {"mode": "lines+markers", "marker": {"size": 6, "color": FIRST}}
    span = (1.1 * longer.min(), 1.1 * longer.max())
    return curves(*lines, x_title="position", y_title="value", y_range=span, title=title)


def scorecard(scores: Mapping[str, Sequence[Score]]) -> Figure:
    """Return each design's row of verdicts, with the measurements."""
    rows = list(scores.values())
    colours = ["rgba(224,86,79,0.45)", MUTED, "rgba(18,150,143,0.25)"]
    cells = {
        "type": "heatmap",
        "z": np.array([[{False: 0, None: 1, True: 2}[s.passed] for s in row] for row in rows]),
        "text": [
            [
                VERDICTS[s.passed] + ("" if s.value is None else f" {round(s.value, 2):g}")
                for s in row
            ]
            for row in rows
        ],
        "hovertext": [[s.evidence for s in row] for row in rows],
        "hoverinfo": "text",
        "texttemplate": "%{text}",
        "textfont": {"color": INK},
        "colorscale": [[i / 2, colour] for i, colour in enumerate(colours)],
    } | {"zmin": 0, "zmax": 2, "showscale": False, "xgap": 3, "ygap": 3}

    def named(names: Sequence[str], **options: object) -> dict[str, object]:
        ticks = {"tickvals": np.arange(len(names)), "ticktext": names, "ticks": ""}
        return axis("", None, showgrid=False, zeroline=False, automargin=True, **ticks, **options)

    headings = [s.name.replace("independent", "indep.").replace(" ", "<br>", 1) for s in rows[0]]
    return figure(
        [cells],
        title="Five designs: ✓ or ✗, and the number measured",
        xaxis=named(headings, side="top", tickangle=0),
        yaxis=named([name.replace(" ", "<br>", 1) for name in scores], autorange="reversed"),
        margin={"l": 8, "r": 8, "t": 8, "b": 4},
    )
