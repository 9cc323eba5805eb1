"""Several designs for an encoding, each marked against the five requirements."""

from collections.abc import Mapping

import numpy as np

from pe_core.analysis.designs import Judged
from pe_core.arguments import Array
from pe_core.figures import marks
from pe_core.figures.designs import FAIL, VERDICTS
from pe_core.figures.lines import bare
from pe_core.figures.style import FIRST, INK, MUTED, SERIES, Figure, Trace, axis, figure

PASS = FIRST
_HEADINGS = {"independent of length": "any<br>length", "shift is linear": "shift is<br>linear"}
_LEFT, _RIGHT = -2.3, -0.65  # the ends of a sketch, left of the first requirement


def scorecard(designs: Mapping[str, Judged]) -> Figure:
    """Return a row for each design: a sketch of it, and a tick or a cross for each requirement."""
    rows = list(designs.values())
    n_scores = len(rows[0].scores)
    traces = [_sketch(judged.table, y) for y, judged in enumerate(rows)]
    cells = [(x, y, score) for y, row in enumerate(rows) for x, score in enumerate(row.scores)]
    for passed, colour in [(True, PASS), (False, FAIL), (None, MUTED)]:
        alike = [cell for cell in cells if cell[2].passed is passed]
        disc = {"size": 32, "color": colour, "symbol": "circle" if passed else "circle-open"}
        font = {"size": 19, "color": "white" if passed else colour}
        traces.append(
            bare([x for x, _, _ in alike], [y for _, y, _ in alike], "markers+text")
            | {"marker": disc | {"line": {"width": 0 if passed else 2}}}
            | {"text": VERDICTS[passed], "textfont": font}
            | {"hovertext": [score.finding for _, _, score in alike], "hoverinfo": "text"}
        )
    names = bare(np.full(len(rows), _LEFT), np.arange(len(rows)) - 0.27, "text", text=[*designs])
    traces.append(names | {"textposition": "middle right"})
    headings = [_HEADINGS.get(score.name, score.name) for score in rows[0].scores]
    ticks = {"tickvals": np.arange(n_scores), "ticktext": headings, "tickfont": {"size": 11.5}}
    blank = {"showgrid": False, "zeroline": False}
    picture = figure(
        traces,
        title="Five designs against five requirements",
        xaxis=axis("", (_LEFT - 0.1, n_scores - 0.45), side="top", tickangle=0, **ticks, **blank),
        yaxis=axis("", (len(rows) - 0.5, -0.5), visible=False),
        margin={"l": 0, "r": 0, "t": 40, "b": 2},
        font={"color": INK, "size": 12},
        meta={"drawn_at": [320, 260]},
    )
    for y, row in enumerate(rows):
        if row.n_passed == n_scores:
            marks.rect(picture, y=(y - 0.5, y + 0.5), fillcolor=PASS, opacity=0.16, layer="below")
    return picture


def _sketch(table: Array, y: int) -> Trace:
    """Return the first positions of up to three columns, as small lines one above another."""
    step = 1 if set(np.unique(table)) <= {0, 1} else 2  # of a sine and its cosine, one is enough
    columns = table[: 16 * step, : 3 * step : step].T
    low, size = columns.min(axis=1, keepdims=True), np.ptp(columns, axis=1, keepdims=True)
    lane = 0.5 / len(columns)
    floors = y - 0.08 + lane * np.arange(1, len(columns) + 1)[:, None]
    heights = floors - 0.65 * lane * (columns - low) / np.maximum(size, 1e-9)
    stroke = {"color": SERIES[3], "width": 1.5, "shape": "hv" if step == 1 else "linear"}
    return bare(np.linspace(_LEFT, _RIGHT, columns.shape[1]), heights, line=stroke)
